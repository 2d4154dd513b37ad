#include "src/solver/first_guess.hpp"

#include <algorithm>

#include "mesh/metrics.hpp"
#include "mesh/node_pick.hpp"
#include "src/solver/block_metrics.hpp"
#include "src/solver/inlet_lines.hpp"
#include "src/solver/scales.hpp"
#include "src/solver/stream.hpp"

namespace bladerow {
namespace {

using Crossing = FirstGuess::Crossing;

using guess::Stream;
using guess::swirl_angle;

double height_of(const Block& block, const Vec3& point) { return meridional_point(block, point).y; }

/// The mesh line up the span at j = 0.
Block span_line(const RowMesh& row, int i) {
  const NodePick pick = NodePick::all(row.frame.shape).with(0, i, i + 1).with(1, 0, 1);
  return LevelRow{&row, pick.along}.block(0, 1);
}

/// Where a tube meets a plane of a row.
struct Station {
  double area = 0;  ///< of the whole plane, per metre of pitch in a linear cascade
  double radius = 1;
  double frame = 0;
  double mesh_angle = 0;
  double opening = 1;  ///< the blade's throat over the pitch here
};

Station station(const RowMesh& row, int i, double span, double speed) {
  const Block& block = row.frame;
  const auto [ni, nj, nk] = block.shape;
  const Block line = span_line(row, i);
  const std::vector<double> heights = span_heights(line, 0);
  const double hub = heights.front();
  const double casing = heights.back();
  const double height = std::lerp(hub, casing, span);
  int k = 0;
  while (k < nk - 1 && heights[k] < height) ++k;
  const double radius = block.bent()    ? std::lerp(height_of(block, line.points.front()),
                                                    height_of(block, line.points.back()), span)
                        : block.annular ? height
                                        : 1;
  const double width = nk == 1 ? block.tube.depth(line.points[0].x) : casing - hub;
  const int from = std::min(i, ni - 2);
  return {block.bent() ? guess::ring_area(line, 0) : width * (block.annular ? (hub + casing) / 2 : 1), radius,
          block.speed * radius / speed,
          swirl_angle(block, row.point(from, nj / 2, k), row.point(from + 1, nj / 2, k)),
          block.sections.empty() ? 1 : block.sections[k].throat / (block.pitch * radius)};
}

/// A row's inlet and outlet, and then its leading and trailing edges.
using Stations = std::array<Station, 4>;

Stations stations_of(const RowMesh& row, double span, double speed) {
  const int last = row.frame.shape.ni - 1;
  const auto at = [&](int i) { return station(row, std::clamp(i, 0, last), span, speed); };
  return {at(0), at(last), at(row.frame.blade.leading), at(row.frame.blade.trailing)};
}

/// The pitchwise velocity by which the flow lags behind an impeller's blades, by Wiesner's rule.
double slip(const Block& row, const Station& leading, const Station& trailing) {
  if (trailing.radius < 1.2 * leading.radius) return 0;
  const double blades = passages(row) * row.channels();
  return -trailing.frame * std::sqrt(std::cos(trailing.mesh_angle)) / std::pow(blades, 0.7);
}

struct Tube {
  const std::vector<RowMesh>& rows;
  std::vector<Stations> stations;
  Stream inflow;
  std::optional<double> supersonic_speed;
  std::optional<double> exit_enthalpy;
  std::vector<Crossing> crossings;
  bool viscous = false;

  /// Fills the crossings, and tells whether every row can pass this flow.
  bool passes(double flow) {
    crossings.clear();
    bool fits = true;
    double u = supersonic_speed ? *supersonic_speed : inflow.speed_for(flow / stations[0][0].area);
    double v = inflow.swirl + inflow.tangent * u;
    double enthalpy = inflow.enthalpy(u);
    double kept = 1;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto& [in, out, nose, tail] = stations[row];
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
      const bool bent = rows[row].frame.bent();
      crossing.flow = flow;
      crossing.moment[0] = crossing.moment[1] = v * in.radius;
      crossing.kept = {kept, kept};
      if (bent && blade.trailing > blade.leading) {
        if (viscous) add_loss(rows[row].frame, nose, tail, crossing);
        fits = cross_blade(rows[row].frame, nose, tail, crossing) && fits;
        kept = crossing.kept[1];
      }
      const double flux = flow / out.area / kept;
      if (bent || blade.leading == blade.trailing) {
        leaving.swirl = crossing.moment[1] / out.radius - out.frame;
        leaving.tangent = 0;
      }
      // Where the radius changes, the swirl sets the pressure more than the speed does.
      const bool set_by_pressure = exit_enthalpy && row + 1 == rows.size() && !bent;
      u = set_by_pressure ? leaving.speed_at(*exit_enthalpy) : leaving.speed_for(flux);
      fits = fits && flux <= leaving.flux(std::min(u, leaving.choking_speed()));
      enthalpy = std::max(leaving.enthalpy(u), 0.2 * leaving.total_enthalpy);
      v = leaving.swirl + leaving.tangent * u + out.frame;
      record(1, v - out.frame);
    }
    return fits && !(exit_enthalpy && rows[0].frame.bent() &&
                     enthalpy * std::pow(kept, 1 - 1 / inflow.gamma) < *exit_enthalpy);
  }

  /// Finds what a blade in a bent passage does to the flow, and tells whether it can pass it.
  bool cross_blade(const Block& row, const Station& nose, const Station& tail, Crossing& crossing) const {
    const auto stream = [&](const Station& at, double swirl, double tangent) {
      return Stream{inflow.gamma, crossing.rothalpy + at.frame * at.frame / 2, swirl, tangent};
    };
    const Stream edges[2] = {stream(nose, crossing.moment[0] / nose.radius - nose.frame, 0),
                             stream(tail, slip(row, nose, tail), std::tan(tail.mesh_angle))};
    bool fits = true;
    for (int end = 0; end < 2; ++end) {
      const Stream& edge = edges[end];
      const double flux = crossing.flow / (end == 0 ? nose : tail).area / crossing.kept[end];
      const double u = edge.speed_for(flux);
      const double v = edge.swirl + edge.tangent * u;
      fits = fits && flux <= edge.flux(edge.choking_speed());
      // Against a given pressure, the throat behind the nose of an impeller or a diffuser limits the flow.
      if (const Stream throat = stream(nose, 0, 0); end == 0 && exit_enthalpy && tail.radius > nose.radius)
        fits = fits && flux <= nose.opening * throat.flux(throat.choking_speed());
      crossing.edge_speed[end] = std::hypot(u, v);
      crossing.edge_angle[end] = std::atan2(v, u);
      crossing.mach = std::max(
          crossing.mach, std::hypot(u, v) / std::sqrt((inflow.gamma - 1) *
                                                      std::max(edge.enthalpy(u), 0.2 * edge.total_enthalpy)));
      crossing.moment[1] = (v + tail.frame) * tail.radius;
    }
    return fits;
  }

  /// A designer's first estimate: an impeller loses a tenth of its work, and a diffuser a fifth of the energy
  /// that enters it. From the pressure with no loss, a radial compressor would surge.
  void add_loss(const Block& row, const Station& nose, const Station& tail, Crossing& crossing) const {
    Crossing ideal = crossing;
    cross_blade(row, nose, tail, ideal);
    const double entering = ideal.edge_speed[0];
    const double leaving = ideal.edge_speed[1];
    const double work = tail.frame / tail.radius * (ideal.moment[1] - ideal.moment[0]);
    const double lost =
        0.1 * (row.speed == 0 && leaving < entering ? entering * entering : std::max(work, 0.0));
    const double total = crossing.rothalpy + tail.frame * tail.frame / 2;
    const double enthalpy = std::max(total - leaving * leaving / 2, 0.2 * total);
    crossing.kept[1] *= std::exp(-inflow.gamma / (inflow.gamma - 1) * lost / enthalpy);
  }

  /// Gives the flow.
  double solve(double wanted_flow) {
    // Close to the inlet's own limit the speed is too sensitive to guess.
    double high = 0.9 * inflow.flux(inflow.choking_speed()) * stations[0][0].area;
    double low = 1e-3 * high;
    if (wanted_flow > 0) high = std::min(high, wanted_flow);
    const double least = low;
    for (int n = 0; n < 14; ++n) (passes((low + high) / 2) ? low : high) = (low + high) / 2;
    if (low == least && exit_enthalpy && rows[0].frame.bent()) {  // no flow reaches that pressure
      exit_enthalpy.reset();
      low = 0.6 * solve(wanted_flow);
    }
    passes(low);
    return low;
  }
};

/// The mass flow into one passage whose free stream has this Mach number, and so one static pressure.
double inlet_flow(const Case& setup, const RowMesh& row, double mach) {
  const double gamma = setup.gas.gamma;
  const double cooling = 1 / (1 + (gamma - 1) / 2 * mach * mach);
  const double pressure = std::pow(cooling, gamma / (gamma - 1));
  const EndGeometry ends = end_geometry(make_levels({row}, 1)[0][0], 1, {});
  const std::vector<InletLine> lines = inlet_lines(setup, ends.inlet_spans);
  const auto [ni, nj, nk] = row.frame.shape;
  double flow = 0;
  for (int k = 0; k < nk; ++k) {
    const InletLine& line = lines[k];
    const double drop = line.holds_speed ? line.speed_ratio * line.speed_ratio * (1 - cooling)
                                         : line.total_temperature *
                                               (1 - std::pow(pressure / line.total_pressure, 1 - 1 / gamma));
    const double squared = std::max(2 * drop / (gamma - 1) - line.swirl * line.swirl, 0.0);
    const double slope = ends.places[k].slope;
    const double axial = std::sqrt(squared / ((1 + line.tangent * line.tangent) * (1 + slope * slope)));
    for (int j = 0; j < nj; ++j)
      flow += ends.area[k * nj + j] * axial * pressure / (line.total_temperature - drop);
  }
  return flow;
}

double mid_span_chord(const RowMesh& row) {
  const Block& frame = row.frame;
  if (frame.sections.empty()) return row.along(frame.shape.ni - 1, 0) - row.along(0, 0);
  Polyline chords;
  for (const double height :
       span_heights(span_line(row, (frame.blade.leading + frame.blade.trailing) / 2), 0))
    chords.push_back({height, frame.sections[chords.size()].chord});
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
    tube.viscous = setup.viscous();
    for (const RowMesh& row : rows) tube.stations.push_back(stations_of(row, span, speed_));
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
    const double next_radius =
        station(rows.back(), rows.back().frame.shape.ni - 1, span + 1 / std::max(count - 1.0, 1.0), speed_)
            .radius;
    const double swirl = out.frame + relative * std::sin(last.angle[1]);
    exit_enthalpy += swirl * swirl * std::log(next_radius / out.radius);
    if (n == count / 2) compresses_ = (gamma_ - 1) * (last.rothalpy + out.frame * swirl) > 1 + 1e-6;
  }
  for (const RowMesh& row : rows) {
    const auto [ni, nj, nk] = row.frame.shape;
    const BladeRange& blade = row.frame.blade;
    const bool empty = blade.leading == blade.trailing;
    chords_.push_back(mid_span_chord(row));
    blade_x_.push_back({row.along(empty ? 0 : std::max(blade.leading, 0), nk / 2),
                        row.along(empty ? ni - 1 : std::min(blade.trailing, ni - 1), nk / 2)});
  }
}

double FirstGuess::largest_mach() const {
  double mach = 0;
  for (const std::vector<Crossing>& tube : tubes_) {
    for (const Crossing& crossing : tube) mach = std::max(mach, crossing.mach);
  }
  return mach;
}

double FirstGuess::speed_ratio(std::size_t row) const {
  const Crossing& at = mid_span(row);
  return at.edge_speed[0] > 0 ? at.edge_speed[1] / at.edge_speed[0] : at.speed[1] / at.speed[0];
}

double FirstGuess::back_pressure_ratio() const {
  const Crossing& last = tubes_.front().back();
  return last.kept[1] * std::pow((gamma_ - 1) * last.enthalpy[1], gamma_ / (gamma_ - 1));
}

double FirstGuess::inlet_pressure_ratio() const {
  return std::pow((gamma_ - 1) * mid_span(0).enthalpy[0], gamma_ / (gamma_ - 1));
}

}  // namespace bladerow
