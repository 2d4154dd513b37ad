#include "src/solver/first_guess.hpp"

#include <algorithm>

#include "mesh/metrics.hpp"
#include "src/solver/inlet_lines.hpp"
#include "src/solver/scales.hpp"

namespace bladerow {
namespace {

using Crossing = FirstGuess::Crossing;

double height_of(const Block& block, const Vec3& point) {
  return block.annular ? std::hypot(point.y, point.z) : point.z;
}

/// The direction from one point to the next, as an angle from the meridional one.
double swirl_angle(const Block& block, const Vec3& from, const Vec3& to) {
  const double meridional = std::hypot(to.x - from.x, height_of(block, to) - height_of(block, from));
  return std::atan2(dot(to - from, pitchwise_direction(block, 0.5 * (from + to))), meridional);
}

/// Where a tube meets a row's inlet or outlet.
struct Station {
  double area = 0;  ///< of the whole plane, per metre of pitch in a linear cascade
  double radius = 1;
  double frame = 0;
  double mesh_angle = 0;
};

Station station(const RowMesh& row, int end, double span, double speed) {
  const Block& block = row.frame;
  const auto [ni, nj, nk] = block.shape;
  const int i = end * (ni - 1);
  const double hub = height_of(block, row.point(i, 0, 0));
  const double casing = height_of(block, row.point(i, 0, nk - 1));
  const double height = std::lerp(hub, casing, span);
  int k = 0;
  while (k < nk - 1 && height_of(block, row.point(i, 0, k)) < height) ++k;
  const double radius = block.annular ? height : 1;
  const double width = nk == 1 ? block.tube.depth(row.point(i, 0, 0).x) : casing - hub;
  return {width * (block.annular ? (hub + casing) / 2 : 1), radius, block.speed * radius / speed,
          swirl_angle(block, row.point(i - end, nj / 2, k), row.point(i + 1 - end, nj / 2, k))};
}

/// Isentropic flow whose pitchwise velocity is `swirl` plus `tangent` times the axial one.
struct Stream {
  double gamma;
  double total_enthalpy;
  double swirl;
  double tangent;

  double enthalpy(double u) const { return total_enthalpy - (u * u + std::pow(swirl + tangent * u, 2)) / 2; }
  double flux(double u) const {
    return u * std::pow(std::max((gamma - 1) * enthalpy(u), 0.0), 1 / (gamma - 1));
  }
  double available(double left) const { return std::max(total_enthalpy - swirl * swirl / 2 - left, 1e-8); }
  double choking_speed() const {
    return std::sqrt(2 * (gamma - 1) / (gamma + 1) * available(0) / (1 + tangent * tangent));
  }
  double speed_at(double left) const { return std::sqrt(2 * available(left) / (1 + tangent * tangent)); }

  /// The slower of the two that pass this flux, or the choking speed if none does.
  double speed_for(double wanted) const {
    double low = 0;
    double high = choking_speed();
    for (int n = 0; n < 16; ++n) (flux((low + high) / 2) < wanted ? low : high) = (low + high) / 2;
    return high;
  }
};

struct Tube {
  const std::vector<RowMesh>& rows;
  std::vector<std::array<Station, 2>> stations;
  Stream inflow;
  std::optional<double> supersonic_speed;
  std::optional<double> exit_enthalpy;
  std::vector<Crossing> crossings;

  /// Fills the crossings, and tells whether every row can pass this flow.
  bool passes(double flow) {
    crossings.clear();
    bool fits = true;
    double u = supersonic_speed ? *supersonic_speed : inflow.speed_for(flow / stations[0][0].area);
    double v = inflow.swirl + inflow.tangent * u;
    double enthalpy = inflow.enthalpy(u);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto& [in, out] = stations[row];
      Crossing& crossing = crossings.emplace_back();
      const auto record = [&](int end, double relative) {
        crossing.enthalpy[end] = enthalpy;
        crossing.speed[end] = std::hypot(u, relative);
        crossing.angle[end] = std::atan2(relative, u);
        crossing.mach =
            std::max(crossing.mach, std::hypot(u, relative) / std::sqrt((inflow.gamma - 1) * enthalpy));
      };
      record(0, v - in.frame);
      crossing.rothalpy = enthalpy + (u * u + v * v) / 2 - in.frame * v;
      const BladeRange& blade = rows[row].frame.blade;
      Stream leaving{inflow.gamma, crossing.rothalpy + out.frame * out.frame / 2, 0,
                     std::tan(out.mesh_angle)};
      if (blade.leading == blade.trailing) {
        leaving.swirl = v * in.radius / out.radius - out.frame;
        leaving.tangent = 0;
      }
      const bool set_by_pressure = exit_enthalpy && row + 1 == rows.size();
      u = set_by_pressure ? leaving.speed_at(*exit_enthalpy) : leaving.speed_for(flow / out.area);
      fits = fits && flow / out.area <= leaving.flux(std::min(u, leaving.choking_speed()));
      enthalpy = std::max(leaving.enthalpy(u), 0.2 * leaving.total_enthalpy);
      v = leaving.swirl + leaving.tangent * u + out.frame;
      record(1, v - out.frame);
    }
    return fits;
  }

  /// Gives the flow.
  double solve(double wanted_flow) {
    // Close to the inlet's own limit the speed is too sensitive to guess.
    double high = 0.9 * inflow.flux(inflow.choking_speed()) * stations[0][0].area;
    double low = 1e-3 * high;
    if (wanted_flow > 0) high = std::min(high, wanted_flow);
    for (int n = 0; n < 14; ++n) (passes((low + high) / 2) ? low : high) = (low + high) / 2;
    passes(low);
    return low;
  }
};

/// The mass flow into one passage whose free stream has this Mach number, and so one static pressure.
double inlet_flow(const Case& setup, const RowMesh& row, double mach) {
  const double gamma = setup.gas.gamma;
  const double cooling = 1 / (1 + (gamma - 1) / 2 * mach * mach);
  const double pressure = std::pow(cooling, gamma / (gamma - 1));
  const Block ends = make_levels({row}, 1)[0][0].block(0, 2);
  const std::vector<InletLine> lines = inlet_lines(setup, span_fractions(ends, 0));
  double flow = 0;
  for (int k = 0; k < ends.shape.nk; ++k) {
    const InletLine& line = lines[k];
    const double drop = line.holds_speed ? line.speed_ratio * line.speed_ratio * (1 - cooling)
                                         : line.total_temperature *
                                               (1 - std::pow(pressure / line.total_pressure, 1 - 1 / gamma));
    const double squared = std::max(2 * drop / (gamma - 1) - line.swirl * line.swirl, 0.0);
    const double slope = (height_of(ends, ends.at(1, 0, k)) - height_of(ends, ends.at(0, 0, k))) /
                         (ends.at(1, 0, k).x - ends.at(0, 0, k).x);
    const double axial = std::sqrt(squared / ((1 + line.tangent * line.tangent) * (1 + slope * slope)));
    for (int j = 0; j < ends.shape.nj; ++j)
      flow += node_area(ends, Axis::i, 0, j, k).x * axial * pressure / (line.total_temperature - drop);
  }
  return flow;
}

double mid_span_chord(const RowMesh& row) {
  const Block& frame = row.frame;
  if (frame.sections.empty()) return row.point(frame.shape.ni - 1, 0, 0).x - row.point(0, 0, 0).x;
  Polyline chords;
  for (int k = 0; k < frame.shape.nk; ++k) {
    chords.push_back({height_of(frame, row.point((frame.blade.leading + frame.blade.trailing) / 2, 0, k)),
                      frame.sections[k].chord});
  }
  return ordinate(chords, (chords.front().x + chords.back().x) / 2);
}

}  // namespace

OutletRule outlet_rule(const Case& setup, const RowMesh& first_row, const Block& last_row) {
  const double gamma = setup.gas.gamma;
  const double value = setup.outlet.value;
  const Scales scales(setup);
  if (setup.outlet.kind == OutletInput::Kind::mass_flow) {
    return {0, value / (scales.density * scales.speed * passages(last_row))};
  }
  if (setup.outlet.kind == OutletInput::Kind::inlet_mach) {
    return {0, inlet_flow(setup, first_row, value) * last_row.pitch / first_row.frame.pitch};
  }
  const double ratio = setup.outlet.kind == OutletInput::Kind::static_pressure
                           ? value / setup.inlet.total_pressure
                           : std::pow(1 + (gamma - 1) / 2 * value * value, gamma / (1 - gamma));
  return {(ratio - 1) / gamma, 0};
}

FirstGuess::FirstGuess(const Case& setup, const std::vector<RowMesh>& rows)
    : gamma_(setup.gas.gamma), speed_(Scales(setup).speed) {
  const OutletRule outlet = outlet_rule(setup, rows.front(), rows.back().frame);
  const int count = rows[0].frame.two_dimensional() ? 1 : 7;
  double exit_enthalpy = std::pow(1 + gamma_ * outlet.pressure, 1 - 1 / gamma_) / (gamma_ - 1);
  for (int n = 0; n < count; ++n) {
    const double span = count == 1 ? 0.5 : n / (count - 1.0);
    InletLine inlet = inlet_line(setup, span - 0.01, span + 0.01);
    inlet.total_pressure = inlet.total_temperature = 1;
    Tube tube{rows, {}, {gamma_, 1 / (gamma_ - 1), inlet.swirl, inlet.tangent}};
    for (const RowMesh& row : rows)
      tube.stations.push_back({station(row, 0, span, speed_), station(row, 1, span, speed_)});
    if (inlet.mach > 0) tube.supersonic_speed = supersonic_inflow({gamma_}, inlet, 0).u;
    if (!setup.outlet.profile.empty()) {
      const double pressure = (1 + gamma_ * outlet.pressure) * ordinate(setup.outlet.profile, span);
      exit_enthalpy = std::pow(pressure, 1 - 1 / gamma_) / (gamma_ - 1);
    }
    if (outlet.mass_flow == 0) tube.exit_enthalpy = exit_enthalpy;
    const double flow = tube.solve(outlet.mass_flow / rows.back().frame.pitch);
    mass_flow_ +=
        flow / count * rows[0].frame.pitch * passages(rows[0].frame) * Scales(setup).density * speed_;
    tubes_.push_back(tube.crossings);

    // Radial equilibrium, dh = v^2 dr / r, gives the next tube's.
    const Crossing& last = tube.crossings.back();
    const Station& out = tube.stations.back()[1];
    const double relative =
        std::sqrt(std::max(2 * (last.rothalpy - last.enthalpy[1]) + out.frame * out.frame, 0.0));
    const double next_radius = station(rows.back(), 1, span + 1 / std::max(count - 1.0, 1.0), speed_).radius;
    const double swirl = out.frame + relative * std::sin(last.angle[1]);
    exit_enthalpy += swirl * swirl * std::log(next_radius / out.radius);
    if (n == count / 2) compresses_ = (gamma_ - 1) * (last.rothalpy + out.frame * swirl) > 1 + 1e-6;
  }
  for (const RowMesh& row : rows) {
    const auto [ni, nj, nk] = row.frame.shape;
    const BladeRange& blade = row.frame.blade;
    const bool empty = blade.leading == blade.trailing;
    chords_.push_back(mid_span_chord(row));
    blade_x_.push_back({row.point(empty ? 0 : std::max(blade.leading, 0), 0, nk / 2).x,
                        row.point(empty ? ni - 1 : std::min(blade.trailing, ni - 1), 0, nk / 2).x});
  }
}

BlockFlow FirstGuess::flow(std::size_t row, const Block& slab) const {
  const Shape shape = slab.shape;
  BlockFlow flow = zero_flow(shape.nodes());
#pragma omp parallel for if (shape.nodes() > 50000)
  for (int i = 0; i < shape.ni; ++i) {
    const std::vector<double> spans = span_fractions(slab, i);
    const int before = std::max(i - 1, 0);
    const int after = std::min(i + 1, shape.ni - 1);
    const double along = std::clamp(
        (slab.at(i, 0, shape.nk / 2).x - blade_x_[row].x) / (blade_x_[row].y - blade_x_[row].x), 0.0, 1.0);
    for (int k = 0; k < shape.nk; ++k) {
      const double place = spans[k] * static_cast<double>(tubes_.size() - 1);
      const auto lower = static_cast<std::size_t>(place);
      const Crossing& a = tubes_[lower][row];
      const Crossing& b = tubes_[std::min(lower + 1, tubes_.size() - 1)][row];
      const auto across = [&](double first, double second) {
        return std::lerp(first, second, place - std::floor(place));
      };
      const auto between = [&](const double* first, const double* second) {
        return std::lerp(across(first[0], second[0]), across(first[1], second[1]), along);
      };
      const Vec3& from = slab.at(before, shape.nj / 2, k);
      const Vec3& to = slab.at(after, shape.nj / 2, k);
      const bool bladed = i > slab.blade.leading && i < slab.blade.trailing;
      const double angle = std::lerp(between(a.angle, b.angle), swirl_angle(slab, from, to),
                                     bladed ? std::min({1.0, 5 * along, 5 * (1 - along)}) : 0);
      const double pitch_angle = std::atan2(height_of(slab, to) - height_of(slab, from), to.x - from.x);
      const double frame = norm(frame_velocity(slab, slab.at(i, 0, k))) / speed_;
      const double enthalpy = between(a.enthalpy, b.enthalpy);
      const double speed =
          std::sqrt(std::max(2 * (across(a.rothalpy, b.rothalpy) - enthalpy) + frame * frame, 1e-8));
      const double density = std::pow((gamma_ - 1) * enthalpy, 1 / (gamma_ - 1));
      const double pressure = (density * (gamma_ - 1) * enthalpy - 1) / gamma_;
      const Vec3 relative = speed * Vec3{std::cos(angle) * std::cos(pitch_angle), std::sin(angle),
                                         std::cos(angle) * std::sin(pitch_angle)};
      for (int j = 0; j < shape.nj; ++j) {
        const Vec3& point = slab.at(i, j, k);
        const Vec3 velocity = Vec3{relative.x, 0, 0} + relative.y * pitchwise_direction(slab, point) +
                              relative.z * spanwise_direction(slab, point) +
                              (1 / speed_) * frame_velocity(slab, point);
        put_state(flow, shape.index(i, j, k),
                  to_conserved(Gas<double>{gamma_}, density - 1, velocity, pressure));
      }
    }
  }
  return flow;
}

double FirstGuess::largest_mach() const {
  double mach = 0;
  for (const std::vector<Crossing>& tube : tubes_) {
    for (const Crossing& crossing : tube) mach = std::max(mach, crossing.mach);
  }
  return mach;
}

double FirstGuess::speed_ratio(std::size_t row) const {
  return mid_span(row).speed[1] / mid_span(row).speed[0];
}

double FirstGuess::back_pressure_ratio() const {
  return std::pow((gamma_ - 1) * tubes_.front().back().enthalpy[1], gamma_ / (gamma_ - 1));
}

double FirstGuess::inlet_pressure_ratio() const {
  return std::pow((gamma_ - 1) * mid_span(0).enthalpy[0], gamma_ / (gamma_ - 1));
}

}  // namespace bladerow
