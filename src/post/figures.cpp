#include "src/post/figures.hpp"

#include <algorithm>

#include "src/post/row_reference.hpp"
#include "src/post/span_station.hpp"
#include "src/post/traverse.hpp"
#include "src/post/viscous_figures.hpp"

namespace bladerow {
namespace {

struct RowEnds {
  PlaneAverage inlet;
  PlaneAverage outlet;
};

/// The four loss coefficients of a row or of the whole. With no row moving, relative states are absolute.
template <class Target>
void set_losses(const PlaneAverage& inlet, const PlaneAverage& outlet, Target& target) {
  const double ideal = ideal_exit_total_pressure(inlet, outlet);
  const double inlet_head = inlet.figures.relative.total_pressure - inlet.figures.static_pressure;
  const MeanState& mean = outlet.figures.relative;
  const MeanState& mixed = outlet.figures.relative_mixed_out;
  target.loss_coefficient = (ideal - mean.total_pressure) / (ideal - mean.static_pressure);
  target.compressor_loss_coefficient = (ideal - mean.total_pressure) / inlet_head;
  target.mixed_out_loss_coefficient = (ideal - mixed.total_pressure) / (ideal - mixed.static_pressure);
  target.mixed_out_compressor_loss_coefficient = (ideal - mixed.total_pressure) / inlet_head;
}

/// Ideal over actual work for a compressor, and the inverse for a turbine.
double efficiency(const GasInput& gas, double pressure_ratio, double temperature_ratio) {
  const double ideal = std::pow(pressure_ratio, 1 - 1 / gas.gamma) - 1;
  const double actual = temperature_ratio - 1;
  return actual > 0 ? ideal / actual : actual / ideal;
}

bool does_work(const RowFigures& row) { return row.moving || !std::isnan(row.viscous.endwall_power); }

void add_work(const GasInput& gas, const RowEnds& ends, RowFigures& row) {
  const double heating = row.outlet.total_temperature - row.inlet.total_temperature;
  const double work = NodeState{gas}.specific_heat() * heating;
  const double blade_speed = std::abs(ends.inlet.frame_speed + ends.outlet.frame_speed) / 2;
  row.power = 0;  // until a blade is found
  row.isentropic_efficiency = efficiency(gas, row.total_pressure_ratio, row.total_temperature_ratio);
  row.rothalpy_change =
      (ends.outlet.rotary_temperature - ends.inlet.rotary_temperature) / row.inlet.total_temperature;
  row.reaction = (row.outlet.static_temperature - row.inlet.static_temperature) / heating;
  row.flow_coefficient = ends.inlet.axial_velocity / blade_speed;
  row.loading_coefficient = std::abs(work) / (blade_speed * blade_speed);
}

double recovery(const MeanState& from, const MeanState& to) {
  return (to.static_pressure - from.static_pressure) / (from.total_pressure - from.static_pressure);
}

/// A radial rotor's coefficients are on the speed of its outer edge. An impeller's swirl is that which its
/// work shows, so it does not depend on where it is taken.
void add_radial_work(const Skin& skin, std::size_t index, const RowEnds& ends, RowFigures& row) {
  const Block& block = skin.walls.mesh[index];
  const SpanStation middle(block, 0.5);
  const auto radius = [&](int i) {
    return middle([&](int k) { return meridional_point(block, block.at(i, 0, k)).y; });
  };
  const double inner = radius(block.blade.leading);
  const double outer = radius(block.blade.trailing);
  const double speed = block.speed * std::max(inner, outer);
  const double work = NodeState{skin.ends.setup.gas}.specific_heat() *
                      (row.outlet.total_temperature - row.inlet.total_temperature);
  row.flow_coefficient = ends.inlet.axial_velocity / std::abs(speed);
  row.loading_coefficient = std::abs(work) / (speed * speed);
  if (outer < 1.2 * inner) return;
  const PlaneAverage edge = average_plane(skin.ends, index, skin.ends.mesh[index].blade.trailing);
  const double swirl = (ends.inlet.fluxes.moment / ends.inlet.fluxes.mass + work / block.speed) / outer;
  const double metal = middle([&](int k) { return block.sections[k].exit_metal_angle; });
  row.slip_factor = (swirl - edge.mean_through_velocity * std::tan(metal)) / speed;
  row.vaneless_recovery = recovery(edge.figures, row.outlet);
}

RowFigures row_figures(const Skin& skin, std::size_t index, const RowEnds& ends) {
  const Solution& solution = skin.ends;
  RowFigures row{solution.setup.rows[index].name, solution.mesh[index].speed != 0, ends.inlet.figures,
                 ends.outlet.figures};
  set_losses(ends.inlet, ends.outlet, row);
  row.total_pressure_ratio = row.outlet.total_pressure / row.inlet.total_pressure;
  row.total_temperature_ratio = row.outlet.total_temperature / row.inlet.total_temperature;
  row.static_pressure_ratio = row.outlet.static_pressure / row.inlet.static_pressure;
  row.turning = row.outlet.relative.flow_angle - row.inlet.relative.flow_angle;
  if (row.moving) add_work(solution.setup.gas, ends, row);
  if (!row.moving && row.pressure_rises()) row.pressure_recovery = recovery(row.inlet, row.outlet);
  add_blade_figures(skin, index, row);
  if (row.moving && solution.mesh[index].bent() && !solution.mesh[index].sections.empty())
    add_radial_work(skin, index, ends, row);
  if (!solution.extra.empty()) add_viscous_figures(skin, index, row);
  if (does_work(row)) {
    row.power_from_enthalpy = NodeState{solution.setup.gas}.specific_heat() *
                              (row.outlet.total_temperature - row.inlet.total_temperature) *
                              (row.inlet.mass_flow + row.outlet.mass_flow) / 2;
  }
  return row;
}

/// `scale` is the number of downstream passages to each upstream one.
MixingPlaneFigures mismatch(const PlaneFluxes& up, const PlaneFluxes& down, double scale, double radius) {
  const double momentum = norm(up.momentum);
  return {scale * down.mass / up.mass - 1, (scale * down.momentum.x - up.momentum.x) / momentum,
          (scale * down.moment - up.moment) / (radius * momentum),
          (scale * down.momentum.z - up.momentum.z) / momentum, scale * down.energy / up.energy - 1};
}

double mean_inlet_radius(const Block& block) {
  const Vec3 middle = 0.5 * (block.at(0, 0, 0) + block.at(0, 0, block.shape.nk - 1));
  return block.annular ? std::hypot(middle.y, middle.z) : 1;
}

/// What turns a row's mass flow or power into the overall one.
double overall_scale(const Mesh& mesh, std::size_t row) {
  return mesh[row].annular ? 1 : mesh.front().pitch / mesh[row].pitch;
}

void add_power(const Solution& solution, Figures& figures) {
  figures.power = 0;
  figures.power_from_enthalpy = 0;
  for (std::size_t row = 0; row < figures.rows.size(); ++row) {
    if (!does_work(figures.rows[row])) continue;
    figures.power += overall_scale(solution.mesh, row) * figures.rows[row].power;
    figures.power_from_enthalpy += overall_scale(solution.mesh, row) * figures.rows[row].power_from_enthalpy;
  }
}

void add_efficiencies(const GasInput& gas, Figures& figures) {
  figures.isentropic_efficiency =
      efficiency(gas, figures.total_pressure_ratio, figures.total_temperature_ratio);
  figures.total_to_static_efficiency = efficiency(
      gas, figures.outlet.static_pressure / figures.inlet.total_pressure, figures.total_temperature_ratio);
}

/// A row at rest belongs with a turbine's rotor behind it, and else with the rotor before it.
void add_stages(const Solution& solution, Figures& figures) {
  const std::vector<RowFigures>& rows = figures.rows;
  const auto next_rotor = [&](std::size_t n) {
    while (n < rows.size() && !rows[n].moving) ++n;
    return n;
  };
  for (std::size_t first = 0, rotor = next_rotor(0); rotor < rows.size();) {
    const std::size_t next = next_rotor(rotor + 1);
    const std::size_t end = next < rows.size() && rows[next].total_temperature_ratio < 1 ? rotor + 1 : next;
    const PlaneFigures& in = rows[first].inlet;
    const PlaneFigures& out = rows[end - 1].outlet;
    StageFigures stage{
        {}, out.total_pressure / in.total_pressure, out.total_temperature / in.total_temperature};
    for (std::size_t n = first; n < end; ++n) stage.rows.push_back(rows[n].name);
    stage.isentropic_efficiency =
        efficiency(solution.setup.gas, stage.total_pressure_ratio, stage.total_temperature_ratio);
    stage.total_to_static_efficiency = efficiency(solution.setup.gas, out.static_pressure / in.total_pressure,
                                                  stage.total_temperature_ratio);
    stage.power = overall_scale(solution.mesh, rotor) * rows[rotor].power;
    stage.reaction = rows[rotor].reaction;
    figures.stages.push_back(std::move(stage));
    first = end;
    rotor = next;
  }
}

void add_back_pressure(const Solution& solution, Figures& figures) {
  const Case& setup = solution.setup;
  const Block& last = solution.mesh.back();
  figures.back_pressure =
      last.annular || !setup.outlet.profile.empty()
          ? average_line(solution, solution.mesh.size() - 1, last.shape.ni - 1, 0).figures.static_pressure
          : figures.outlet.static_pressure;
  if (setup.outlet.kind == OutletInput::Kind::static_pressure) {
    figures.requested_back_pressure = setup.outlet.value;
  } else if (setup.outlet.kind == OutletInput::Kind::isentropic_mach) {
    const double gamma = setup.gas.gamma;
    const double temperature_ratio = 1 + (gamma - 1) / 2 * setup.outlet.value * setup.outlet.value;
    figures.requested_back_pressure =
        setup.inlet.total_pressure * std::pow(temperature_ratio, gamma / (1 - gamma));
  }
}

TraverseFigures traverse_figures(const Solution& solution, const TraversePlace& place,
                                 const PlaneFigures& inlet) {
  const Solution cut = traverse_plane(solution, place);
  const Block& plane = cut.mesh[0];
  const RowReference reference(solution, place.row);
  const bool worked =
      std::any_of(solution.mesh.begin(), solution.mesh.begin() + static_cast<long>(place.row) + 1,
                  [](const Block& block) { return block.speed != 0; });
  const auto state_of = [&](const PlaneAverage& average) {
    TraverseState state{average.figures, average.figures.total_pressure / inlet.total_pressure,
                        average.figures.total_temperature / inlet.total_temperature};
    state.mass_flow *= overall_scale(solution.mesh, place.row);
    state.loss_coefficient = reference.loss_coefficient(average);
    if (worked) {
      state.isentropic_efficiency =
          efficiency(solution.setup.gas, state.total_pressure_ratio, state.total_temperature_ratio);
    }
    return state;
  };
  TraverseFigures traverse{state_of(average_plane(cut, 0, 0)), "", place.row};
  if (plane.two_dimensional()) {
    for (int j = 0; j < plane.shape.nj; ++j) {
      const Vec3& point = plane.points[j];
      traverse.points.push_back({state_of(average_node(cut, 0, 0, j)),
                                 (point.y - plane.points[0].y) / plane.pitch, point.x, point.y});
    }
    return traverse;
  }
  const std::vector<double> spans = span_fractions(plane, 0);
  for (int k = 0; k < plane.shape.nk; ++k) {
    const Vec3& point = plane.at(0, 0, k);
    traverse.points.push_back({state_of(average_line(cut, 0, 0, k)), spans[k], point.x,
                               plane.annular ? std::hypot(point.y, point.z) : point.z});
  }
  return traverse;
}

void add_traverses(const Solution& solution, Figures& figures) {
  const auto point = [&](std::size_t row, int i, int k) { return solution.mesh[row].at(i, 0, k); };
  for (const TraversePlace& place : place_traverses(solution.setup, solution.mesh, point)) {
    figures.traverses.push_back(traverse_figures(solution, place, figures.inlet));
    figures.traverses.back().name = solution.setup.output.traverses[figures.traverses.size() - 1].name;
  }
}

}  // namespace

Figures compute_figures(const Skin& skin) {
  const Solution& solution = skin.ends;
  const Mesh& mesh = solution.mesh;
  Figures figures;
  std::vector<RowEnds> ends;
  for (std::size_t row = 0; row < mesh.size(); ++row) {
    ends.push_back({average_plane(solution, row, 0), average_plane(solution, row, mesh[row].shape.ni - 1)});
    figures.rows.push_back(row_figures(skin, row, ends[row]));
    if (row == 0) continue;
    figures.mixing_planes.push_back(mismatch(ends[row - 1].outlet.fluxes, ends[row].inlet.fluxes,
                                             mesh[row - 1].pitch / mesh[row].pitch,
                                             mean_inlet_radius(mesh[row])));
  }
  figures.inlet = figures.rows.front().inlet;
  figures.outlet = figures.rows.back().outlet;
  figures.outlet.mass_flow *= overall_scale(mesh, mesh.size() - 1);
  figures.mass_imbalance = figures.outlet.mass_flow / figures.inlet.mass_flow - 1;
  figures.total_pressure_ratio = figures.outlet.total_pressure / figures.inlet.total_pressure;
  figures.total_temperature_ratio = figures.outlet.total_temperature / figures.inlet.total_temperature;
  add_back_pressure(solution, figures);
  add_traverses(solution, figures);
  if (std::ranges::any_of(figures.rows, does_work)) add_power(solution, figures);
  if (any_row_moves(mesh)) {
    add_efficiencies(solution.setup.gas, figures);
    add_stages(solution, figures);
  } else {
    set_losses(ends.front().inlet, ends.back().outlet, figures);
    figures.exit_isentropic_mach =
        isentropic_mach(solution.setup.gas, solution.setup.inlet.total_pressure, figures.back_pressure);
  }
  figures.warnings = result_warnings(solution, figures);
  return figures;
}

std::vector<SpanPoint> span_profile(const Solution& solution, std::size_t row, int i) {
  const RowReference reference(solution, row);
  std::vector<SpanPoint> points;
  for (const double span : span_fractions(solution.mesh[row], i)) {
    const PlaneAverage line = average_line(solution, row, i, static_cast<int>(points.size()));
    points.push_back({line.figures, span, reference.loss_coefficient(line)});
  }
  return points;
}

}  // namespace bladerow
