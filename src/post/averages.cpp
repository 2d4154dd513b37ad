#include "src/post/averages.hpp"

#include <algorithm>

namespace bladerow {
namespace {

/// A state that crosses a piece of a plane. Vectors are in local components.
struct Sample {
  NodeState state;
  Vec3 area;
  double radius = 1;  ///< 1 in a linear cascade
  double frame_speed = 0;
  double centrifugal = 0;

  double mass() const { return state.density * dot(state.velocity, area); }
  NodeState relative() const { return state.seen_from({0, frame_speed, 0}); }
};

using Samples = std::vector<Sample>;

Samples line_samples(const Solution& solution, std::size_t row, int i, int k) {
  const Block& block = solution.mesh[row];
  Samples samples;
  for (int j = 0; j < block.shape.nj; ++j) {
    const Vec3& point = block.at(i, j, k);
    NodeState state = node_state(solution, row, block.shape.index(i, j, k));
    state.velocity = local_components(block, point, state.velocity);
    const double radius = block.annular ? std::hypot(point.y, point.z) : 1;
    samples.push_back({state, local_components(block, point, node_area(block, Axis::i, i, j, k)), radius,
                       block.speed * radius, centrifugal_temperature(block, point, state.specific_heat())});
  }
  return samples;
}

/// Each sample's share of the mass flow. Where much of the flow runs backwards the signed shares would give a
/// mean outside the samples' range, so their sizes are used; with no flow at all, the areas.
std::vector<double> mass_shares(const Samples& samples) {
  double net = 0;
  double gross = 0;
  double area = 0;
  for (const Sample& sample : samples) {
    net += sample.mass();
    gross += std::abs(sample.mass());
    area += norm(sample.area);
  }
  std::vector<double> shares;
  for (const Sample& sample : samples) {
    if (gross == 0) {
      shares.push_back(norm(sample.area) / area);
    } else {
      shares.push_back(net > gross / 2 ? sample.mass() / net : std::abs(sample.mass()) / gross);
    }
  }
  return shares;
}

MeanState mean_state(const Samples& samples, bool relative) {
  const std::vector<double> shares = mass_shares(samples);
  MeanState mean{0, 0, 0, 0, 0};
  Vec3 velocity;
  double area = 0;
  for (std::size_t n = 0; n < samples.size(); ++n) {
    const NodeState state = relative ? samples[n].relative() : samples[n].state;
    mean.total_pressure += shares[n] * state.total_pressure();
    mean.total_temperature += shares[n] * state.total_temperature();
    mean.static_temperature += shares[n] * state.temperature();
    mean.mach += shares[n] * state.mach();
    velocity = velocity + shares[n] * state.velocity;
    mean.static_pressure += norm(samples[n].area) * state.pressure;
    area += norm(samples[n].area);
  }
  mean.static_pressure /= area;
  mean.flow_angle = flow_angle(velocity);
  mean.velocity = norm(velocity);
  mean.tangential_velocity = velocity.y;
  return mean;
}

PlaneFluxes sum_fluxes(const Samples& samples) {
  PlaneFluxes sum;
  for (const Sample& sample : samples) {
    const NodeState& state = sample.state;
    const Vec3 momentum = sample.mass() * state.velocity + state.pressure * sample.area;
    sum.area = sum.area + sample.area;
    sum.mass += sample.mass();
    sum.momentum = sum.momentum + momentum;
    sum.moment += sample.radius * momentum.y;
    sum.energy += sample.mass() * state.specific_heat() * state.total_temperature();
  }
  return sum;
}

/// The uniform state that carries the same fluxes, for samples at one radius. NaN if there is none.
Sample mix(const Samples& samples) {
  const PlaneFluxes fluxes = sum_fluxes(samples);
  const double gamma = samples.front().state.gas.gamma;
  const double area = norm(fluxes.area);
  const Vec3 normal = (1 / area) * fluxes.area;
  const double impulse = dot(fluxes.momentum, normal) / fluxes.mass;
  const Vec3 along_plane = (1 / fluxes.mass) * fluxes.momentum - impulse * normal;

  // With u the normal velocity, p / rho = u (impulse - u), and the energy equation is a quadratic in u. Its
  // roots are the two sides of a normal shock: take the side that the unmixed flow is on.
  const double ratio = gamma / (gamma - 1);
  const double enthalpy = fluxes.energy / fluxes.mass - dot(along_plane, along_plane) / 2;
  const double root = std::sqrt(std::max(0.0, std::pow(ratio * impulse, 2) - (4 * ratio - 2) * enthalpy));
  double pressure_force = 0;
  for (const Sample& sample : samples) pressure_force += sample.state.pressure * dot(sample.area, normal);
  const bool supersonic = impulse * fluxes.mass > (1 + gamma) * pressure_force;
  const double speed = (ratio * impulse + (supersonic ? root : -root)) / (2 * ratio - 1);

  Sample mixed = samples.front();
  mixed.area = fluxes.area;
  mixed.state.density = fluxes.mass / (area * speed);
  mixed.state.velocity = along_plane + speed * normal;
  mixed.state.pressure = fluxes.mass * (impulse - speed) / area;
  return mixed;
}

PlaneAverage average_samples(const Solution& solution, const Block& block, const Samples& samples,
                             const Samples& mixed) {
  PlaneAverage average;
  average.fluxes = sum_fluxes(samples);
  PlaneFigures& figures = average.figures;
  static_cast<MeanState&>(figures) = mean_state(samples, false);
  figures.relative = mean_state(samples, true);
  figures.mixed_out = mean_state(mixed, false);
  figures.relative_mixed_out = mean_state(mixed, true);
  figures.mass_flow = quoted_passages(block) * average.fluxes.mass;

  const std::vector<double> shares = mass_shares(samples);
  double area = 0;
  for (std::size_t n = 0; n < samples.size(); ++n) {
    const Sample& sample = samples[n];
    const double rotary_temperature = sample.relative().total_temperature() - sample.centrifugal;
    average.rotary_temperature += shares[n] * rotary_temperature;
    average.rotary_pressure += shares[n] * sample.state.isentropic_pressure(rotary_temperature);
    average.entropy += shares[n] * entropy_rise(solution.setup.inlet, sample.state);
    average.axial_velocity +=
        shares[n] * (block.bent() ? dot(sample.state.velocity, sample.area) / norm(sample.area)
                                  : sample.state.velocity.x);
    average.frame_speed += shares[n] * sample.frame_speed;
    average.mean_through_velocity += dot(sample.state.velocity, sample.area);
    area += norm(sample.area);
    if (sample.mass() < 0) figures.reverse_flow_area += norm(sample.area);
  }
  figures.reverse_flow_area /= area;
  average.mean_through_velocity /= area;
  if (block.bent()) average.rothalpy_exponent = solution.setup.gas.gamma / (solution.setup.gas.gamma - 1);
  return average;
}

PlaneAverage average_lines(const Solution& solution, std::size_t row, int i, int first_k, int end_k) {
  const Block& block = solution.mesh[row];
  Samples samples;
  Samples mixed;
  for (int k = first_k; k < end_k; ++k) {
    const Samples line = line_samples(solution, row, i, k);
    samples.insert(samples.end(), line.begin(), line.end());
    // Swirl needs a radial pressure gradient, so an annulus has no uniform state to mix out to.
    if (block.annular) mixed.push_back(mix(line));
  }
  if (!block.annular) mixed.push_back(mix(samples));
  return average_samples(solution, block, samples, mixed);
}

}  // namespace

Vec3 local_components(const Block& block, const Vec3& point, const Vec3& vector) {
  if (!block.annular) return vector;
  return {vector.x, dot(vector, pitchwise_direction(block, point)),
          dot(vector, spanwise_direction(block, point))};
}

double flow_angle(const Vec3& local_velocity) {
  return std::atan2(local_velocity.y, std::hypot(local_velocity.x, local_velocity.z)) / degree;
}

double quoted_passages(const Block& block) { return block.annular ? 2 * std::numbers::pi / block.pitch : 1; }

double centrifugal_temperature(const Block& block, const Vec3& point, double specific_heat) {
  const Vec3 frame = frame_velocity(block, point);
  return block.annular ? dot(frame, frame) / (2 * specific_heat) : 0;
}

double entropy_rise(const InletInput& inlet, const NodeState& state) {
  return state.specific_heat() * std::log(state.temperature() / inlet.total_temperature) -
         state.gas.gas_constant * std::log(state.pressure / inlet.total_pressure);
}

PlaneAverage average_plane(const Solution& solution, std::size_t row, int i) {
  return average_lines(solution, row, i, 0, solution.mesh[row].shape.nk);
}

PlaneAverage average_line(const Solution& solution, std::size_t row, int i, int k) {
  return average_lines(solution, row, i, k, k + 1);
}

PlaneAverage average_node(const Solution& solution, std::size_t row, int i, int j) {
  const Samples node = {line_samples(solution, row, i, 0)[j]};
  return average_samples(solution, solution.mesh[row], node, node);
}

bool any_row_moves(const Mesh& mesh) {
  return std::any_of(mesh.begin(), mesh.end(), [](const Block& block) { return block.speed != 0; });
}

}  // namespace bladerow
