#include "src/post/boundary_layer.hpp"

#include <algorithm>
#include <optional>

namespace bladerow {
namespace {

/// The gas at a point, in the row's frame.
struct Probe {
  Vec3 velocity;  ///< in local components
  double density = 0;
  double pressure = 0;
  double centrifugal = 0;  ///< as centrifugal_temperature()
  double eddy_ratio = 0;

  void add(double weight, const Probe& other) {
    velocity = velocity + weight * other.velocity;
    density += weight * other.density;
    pressure += weight * other.pressure;
    centrifugal += weight * other.centrifugal;
    eddy_ratio += weight * other.eddy_ratio;
  }
};

/// A spanwise mesh surface. Its coordinates are meridional distance, which depends only on i, and y or theta.
class StreamSurface {
 public:
  StreamSurface(const Solution& solution, std::size_t row, int k);

  /// In metres along the meridian and the pitch, from node (i, j) to node (to_i, to_j).
  Vec2 step(int i, int j, int to_i, int to_j) const {
    return {along_[to_i] - along_[i], arm_[i] * (across(to_i, to_j) - across(i, j))};
  }

  /// The gas at this offset from a node; none inside a blade or beyond the row's ends.
  std::optional<Probe> probe(int i, int j, Vec2 offset) const;

  double pitch(int i) const { return block_.pitch * arm_[i]; }

 private:
  double across(int i, int j) const { return across_[shape_.index(i, j, 0)]; }

  const Block& block_;
  Shape shape_;
  std::vector<double> along_;
  std::vector<double> arm_;  ///< the radius, or 1 in a linear cascade
  std::vector<double> across_;
  std::vector<Probe> nodes_;
};

StreamSurface::StreamSurface(const Solution& solution, std::size_t row, int k)
    : block_(solution.mesh[row]),
      shape_{block_.shape.ni, block_.shape.nj, 1},
      across_(shape_.nodes()),
      nodes_(shape_.nodes()) {
  const auto meridional = [&](int i) {
    const Vec3& point = block_.at(i, 0, k);
    return Vec2{point.x, block_.annular ? std::hypot(point.y, point.z) : point.z};
  };
  for (int i = 0; i < shape_.ni; ++i) {
    along_.push_back(i == 0 ? 0 : along_.back() + norm(meridional(i) - meridional(i - 1)));
    arm_.push_back(block_.annular ? meridional(i).y : 1);
    for (int j = 0; j < shape_.nj; ++j) {
      const std::size_t node = block_.shape.index(i, j, k);
      const Vec3& point = block_.points[node];
      const double near = j > 0 ? across(i, j - 1) : across(std::max(i - 1, 0), 0);
      across_[shape_.index(i, j, 0)] =
          block_.annular ? near + std::remainder(std::atan2(point.z, point.y) - near, 2 * std::numbers::pi)
                         : point.y;
      const NodeState state = relative_node_state(solution, row, node);
      nodes_[shape_.index(i, j, 0)] = {
          local_components(block_, point, state.velocity), state.density, state.pressure,
          centrifugal_temperature(block_, point, state.specific_heat()),
          eddy_viscosity(solution, row, node) / viscosity_at(solution, state.temperature())};
    }
  }
}

std::optional<Probe> StreamSurface::probe(int i, int j, Vec2 offset) const {
  const double along = along_[i] + offset.x;
  if (!(along >= along_.front() && along < along_.back())) return std::nullopt;
  const int a = static_cast<int>(std::ranges::upper_bound(along_, along) - along_.begin()) - 1;
  const double s = (along - along_[a]) / (along_[a + 1] - along_[a]);
  const auto line = [&](int b) { return std::lerp(across(a, b), across(a + 1, b), s); };
  double wanted = across(i, j) + offset.y / arm_[i];
  const int last = shape_.nj - 1;
  if (a < block_.blade.leading || a >= block_.blade.trailing) {
    wanted -= block_.pitch * std::floor((wanted - line(0)) / block_.pitch);
  } else if (wanted < line(0) || wanted > line(last)) {
    return std::nullopt;
  }
  int b = 0;
  while (b + 1 < last && line(b + 1) < wanted) ++b;
  if (block_.splitters.after(b)) return std::nullopt;
  const double t = (wanted - line(b)) / (line(b + 1) - line(b));
  Probe gas;
  for (int corner = 0; corner < 4; ++corner) {
    gas.add((corner % 2 == 0 ? 1 - s : s) * (corner < 2 ? 1 - t : t),
            nodes_[shape_.index(a + corner % 2, b + corner / 2, 0)]);
  }
  return gas;
}

struct LayerPoint {
  double height = 0;
  Probe gas;
  double total_pressure = 0;  ///< rotary, so that only loss changes it
};

NodeState state_of(const GasInput& gas, const Probe& probe) {
  return {gas, probe.density, probe.velocity, probe.pressure};
}

/// Samples from the wall to the layer's edge, which is where the total pressure has stopped rising. It is
/// level in the dead air under a separated layer too, so most of the free stream's head must have been
/// regained. A layer that has no such edge, as in an endwall's vortex, ends where the total pressure is
/// highest.
std::vector<LayerPoint> profile(const StreamSurface& surface, const GasInput& gas, int i, int j, Vec2 normal,
                                double free_pressure) {
  constexpr double growth = 1.07;
  constexpr std::size_t window = 4;  // samples: a rise of 30 % in height
  constexpr double level = 0.005;    // of the head, over that window
  const Vec2 first_edge = surface.step(i, j, i, j == 0 ? 1 : j - 1);
  const double first_cell = std::max(dot(first_edge, normal), 0.01 * norm(first_edge));
  std::vector<LayerPoint> samples;
  double height = 0;
  while (height < surface.pitch(i) / 2) {
    const std::optional<Probe> probe = surface.probe(i, j, std::max(height, 1e-6 * first_cell) * normal);
    if (!probe) break;
    const NodeState state = state_of(gas, *probe);
    const double total = state.isentropic_pressure(state.total_temperature() - probe->centrifugal);
    samples.push_back({height, *probe, total});
    if (height > 1.5 * first_cell && samples.size() > window) {
      const double at_rest = state.isentropic_pressure(state.temperature() - probe->centrifugal);
      const double rise = total - samples[samples.size() - 1 - window].total_pressure;
      if (rise < level * (total - at_rest) && total - at_rest > (free_pressure - at_rest) / 2) return samples;
    }
    height = height < 0.9 * first_cell ? height + first_cell / 4 : growth * height;
  }
  if (!samples.empty())
    samples.erase(std::ranges::max_element(samples, {}, &LayerPoint::total_pressure) + 1, samples.end());
  return samples;
}

LayerIntegrals integrate(const GasInput& gas, const std::vector<LayerPoint>& samples) {
  LayerIntegrals sums;
  if (samples.size() < 2) return sums;
  const NodeState edge = state_of(gas, samples.back().gas);
  const double rotary_temperature = edge.total_temperature() - samples.back().gas.centrifugal;
  const Vec3 direction = (1 / (norm(edge.velocity) + 1e-100)) * edge.velocity;
  for (std::size_t n = 0; n < samples.size(); ++n) {
    const Probe& here = samples[n].gas;
    const double temperature =
        edge.temperature() * std::pow(here.pressure / edge.pressure, 1 - 1 / gas.gamma);
    const double squared = 2 * edge.specific_heat() * (rotary_temperature + here.centrifugal - temperature);
    // Beside a stagnation point the loss-free speed is lost in the error of the pressure.
    const double free_speed = std::sqrt(std::max({squared, dot(here.velocity, here.velocity), 1e-100}));
    const double speed = dot(here.velocity, direction) / free_speed;
    const double flux = speed * temperature / state_of(gas, here).temperature();
    const double width =
        (samples[std::min(n + 1, samples.size() - 1)].height - samples[n == 0 ? 0 : n - 1].height) / 2;
    sums.displacement_thickness += width * (1 - flux);
    sums.momentum_thickness += width * flux * (1 - speed);
    sums.eddy_ratio = std::max(sums.eddy_ratio, here.eddy_ratio);
  }
  return sums;
}

Vec3 unit(const Vec3& vector) { return (1 / norm(vector)) * vector; }

/// Turns the sign of the shear between the leading edge and the stagnation point, where the outer flow runs
/// towards the edge. The flow parts at that point, but also where a bubble reattaches, which is far faster.
void measure_from_stagnation(const OnBothSides<double>& mach, OnBothSides<double>& shear) {
  const std::size_t nose = shear[0].size() / 10;
  double slowest = mach[0][0];
  std::pair<int, std::size_t> stagnation{0, 0};
  for (int side = 0; side < 2; ++side) {
    std::size_t end = 0;
    while (end < shear[side].size() / 2 && (shear[side][end] < 0 || end == 0)) ++end;
    if (end == 1 && shear[side][0] >= 0) continue;
    // Round a blunt nose the flow arrives on one side as it leaves on the other.
    const double here = end <= nose && shear[1 - side][1] > 0 && shear[side][0] < 0
                            ? 0
                            : std::min(mach[side][end - 1], mach[side][end]);
    if (here > slowest) continue;
    slowest = here;
    stagnation = {side, end};
  }
  const auto [side, end] = stagnation;
  for (std::size_t n = 0; n < end; ++n) shear[side][n] = std::abs(shear[side][n]);
}

}  // namespace

OnBothSides<double> streamwise_shear(const Solution& solution, std::size_t row, const RowReference& reference,
                                     int k) {
  const Block& block = solution.mesh[row];
  const auto [leading, trailing, tip, root] = block.blade;
  OnBothSides<double> shear;
  OnBothSides<double> mach;
  for (int side = 0; side < 2; ++side) {
    const int j = side * (block.shape.nj - 1);
    for (int i = leading; i <= trailing; ++i) {
      const Vec3 tangent =
          unit(block.at(std::min(i + 1, trailing), j, k) - block.at(std::max(i - 1, leading), j, k));
      shear[side].push_back(dot(wall_stress(solution, row, block.shape.index(i, j, k)), tangent));
      mach[side].push_back(reference.isentropic_mach(block.shape.index(i, j, k)));
    }
  }
  measure_from_stagnation(mach, shear);
  return shear;
}

OnBothSides<LayerIntegrals> layer_integrals(const Solution& solution, std::size_t row, int k,
                                            double free_pressure) {
  const Block& block = solution.mesh[row];
  const StreamSurface surface(solution, row, k);
  const int leading = block.blade.leading;
  const int trailing = block.blade.trailing;
  OnBothSides<LayerIntegrals> layers;
  for (int side = 0; side < 2; ++side) {
    const int j = side * (block.shape.nj - 1);
    for (int i = leading; i <= trailing; ++i) {
      const Vec2 tangent =
          surface.step(i, j, std::min(i + 1, trailing), j) - surface.step(i, j, std::max(i - 1, leading), j);
      const Vec2 normal = ((side == 0 ? 1 : -1) / norm(tangent)) * Vec2{-tangent.y, tangent.x};
      layers[side].push_back(
          integrate(solution.setup.gas, profile(surface, solution.setup.gas, i, j, normal, free_pressure)));
    }
  }
  return layers;
}

}  // namespace bladerow
