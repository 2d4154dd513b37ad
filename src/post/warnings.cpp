#include "src/post/figures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/number_text.hpp"
#include "src/post/viscous_figures.hpp"

namespace bladerow {
namespace {

using Warnings = std::vector<std::string>;

// The usual limits of a compressor blade. They are not applied to a row that hardly slows the flow, since an
// impulse turbine's turning alone gives it a large diffusion factor.
constexpr double diffusing_de_haller_number = 0.9;
constexpr double stalling_diffusion_factor = 0.6;
constexpr double stalling_incidence = 10;
constexpr double extreme_incidence = 35;

void check_back_pressure(Status status, const Figures& figures, Warnings& warnings) {
  const double exit_head = figures.outlet.total_pressure - figures.outlet.static_pressure;
  const double allowed = 0.02 * std::min(exit_head, figures.back_pressure);
  if (std::abs(figures.back_pressure - figures.requested_back_pressure) > allowed) {
    warnings.push_back(
        fmt::format("the back pressure achieved is {:.6g} Pa, not the {:.6g} Pa asked for; {}",
                    figures.back_pressure, figures.requested_back_pressure,
                    status == Status::not_converged
                        ? "the flow has not settled"
                        : "an outlet at which the axial flow is sonic or faster cannot feel it"));
  }
}

void check_reverse_flow(const char* name, const PlaneFigures& plane, Warnings& warnings) {
  constexpr double telling = 1e-3;  // less is the foot of a swirling boundary layer
  if (plane.reverse_flow_area > telling) {
    warnings.push_back(fmt::format(
        "the flow runs backwards through {:.3g} % of the {}'s area, so its averages are unreliable",
        100 * plane.reverse_flow_area, name));
  }
}

void check_y_plus(Flow flow, const std::string& nodes_key, const RowFigures& row, Warnings& warnings) {
  constexpr double real_share = 0.15;
  for (const auto& [name, wall] :
       {std::pair{"blade", row.viscous.blade}, {"endwalls", row.viscous.endwalls}}) {
    if (!(wall.area_over_limit > real_share)) continue;
    warnings.push_back(fmt::format(
        "{}: y+ is above {:.3g} on {:.0f} % of the {}, and reaches {}. That is too coarse for {}, so "
        "friction and loss are "
        "unreliable. Lower mesh.y_plus, or raise the {} count of {}",
        row.name, row.viscous.y_plus_limit, 100 * wall.area_over_limit, name, significant(wall.max, 3),
        flow == Flow::turbulent ? "the wall law"
        : flow == Flow::laminar ? "a laminar boundary layer"
                                : "the transition model",
        std::string_view(name) == "blade" ? "pitchwise" : "spanwise", nodes_key));
  }
}

void check_reynolds(const Case& setup, const RowFigures& first_row, Warnings& warnings) {
  const double reached = first_row.viscous.reynolds;
  if (!setup.reynolds || !(std::abs(reached / *setup.reynolds - 1) > 0.02)) return;
  warnings.push_back(
      fmt::format("the Reynolds number achieved is {:.4g}, not the {:.4g} asked for, since the viscosity was "
                  "set from an estimate of "
                  "the flow. Ask for {:.4g} to come closer",
                  reached, *setup.reynolds, *setup.reynolds * *setup.reynolds / reached));
}

/// Returns whether the blade has stalled.
bool check_separation(const RowFigures& row, Warnings& warnings) {
  constexpr double much_of_span = 0.25;
  const ViscousFigures& viscous = row.viscous;
  const bool upper = viscous.upper.separated_fraction > viscous.lower.separated_fraction;
  const LayerFigures& worse = upper ? viscous.upper : viscous.lower;
  std::string where;
  if (worse.separated_fraction > stalling_separation) {
    where = fmt::format(
        "over {:.0f} % of the {} side at mid-span, from x/cx = {:.2f}", 100 * worse.separated_fraction,
        upper == (row.suction_side == "upper") ? "suction" : "pressure", worse.separation_x_over_cx);
  } else if (viscous.stalled_span_fraction > much_of_span) {
    where = fmt::format("from more than {:.0f} % of the chord over {:.0f} % of the span",
                        100 * stalling_separation, 100 * viscous.stalled_span_fraction);
  } else {
    return false;
  }
  warnings.push_back(
      fmt::format("{}: the flow has separated {}. The blade is in or near stall, where a steady solution "
                  "gives only a rough loss and turning",
                  row.name, where));
  return true;
}

/// An inviscid blade stays attached whatever is asked of it, and a turbulence model tends to stall late.
void check_blade(const RowFigures& row, bool viscous, bool incidence_known, Warnings& warnings) {
  if (viscous && check_separation(row, warnings)) return;
  const bool diffuses = row.pressure_rises() && row.de_haller_number < diffusing_de_haller_number;
  const double incidence = std::abs(row.incidence);
  if (diffuses && (row.diffusion_factor > stalling_diffusion_factor || incidence > stalling_incidence)) {
    const bool radial = std::isnan(row.diffusion_factor);
    warnings.push_back(fmt::format(
        "{}: at mid-span the {} {:.1f} degrees. Beyond about {}{:g} degrees a real blade is likely to stall, "
        "{}",
        row.name,
        radial ? "incidence is"
               : fmt::format("diffusion factor is {:.2f} and the incidence", row.diffusion_factor),
        row.incidence, radial ? "" : fmt::format("{:g} or ", stalling_diffusion_factor), stalling_incidence,
        viscous ? "though this solution has not" : "which an inviscid solution does not show"));
  } else if (!incidence_known && incidence > extreme_incidence) {
    warnings.push_back(
        fmt::format("{}: extreme incidence, of {:.0f} degrees at mid-span, at which a real blade is likely "
                    "to separate. If "
                    "that is not meant, check the signs of the metal angles and the rows' speeds",
                    row.name, row.incidence));
  }
}

/// No adiabatic flow loses entropy. The margins leave out rounding and the error of a sound mesh.
template <class Source>
void check_physical(const std::string& name, const Source& source, Warnings& warnings) {
  constexpr double margin = 0.002;
  constexpr double least_work = 1e-4;  // below which an efficiency is a ratio of rounding errors
  const double loss = source.pressure_rises() ? source.compressor_loss_coefficient : source.loss_coefficient;
  std::string fault;
  if (source.isentropic_efficiency > 1 + margin &&
      std::abs(source.total_temperature_ratio - 1) > least_work) {
    fault = fmt::format("an efficiency of {:.2f} %", 100 * source.isentropic_efficiency);
  } else if (loss < -margin) {
    fault = fmt::format("a negative loss, of {:.4f},", loss);
  }
  if (fault.empty()) return;
  warnings.push_back(
      fmt::format("{}: {} is unphysical. It is numerical error, and the other figures have some too. "
                  "Raise mesh.nodes, and see that the run converges",
                  name, fault));
}

}  // namespace

Warnings result_warnings(const Solution& solution, const Figures& figures) {
  Warnings warnings;
  for (const auto* source : {&solution.setup.warnings, &solution.record.warnings}) {
    for (const std::string& warning : *source) {
      if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(warning);
    }
  }
  // A run that was cut short on purpose is not expected to have met its boundary conditions.
  const Status status = solution.record.status;
  if (status == Status::completed || status == Status::interrupted) return warnings;

  check_back_pressure(status, figures, warnings);
  check_reverse_flow("inlet", figures.inlet, warnings);
  check_reverse_flow("outlet", figures.outlet, warnings);
  // The first row's incidence was estimated when the case was read.
  const bool known = std::ranges::any_of(warnings, [](const std::string& warning) {
    return warning.find("extreme incidence") != std::string::npos;
  });
  for (const RowFigures& row : figures.rows) {
    check_blade(row, solution.setup.viscous(), known && &row == &figures.rows.front(), warnings);
    check_y_plus(solution.setup.flow, solution.setup.nodes_key(&row - figures.rows.data()), row, warnings);
    if (row.chokes_on_cusp) {
      warnings.push_back(row.name +
                         ": the flow goes supersonic round the trailing edge although the exit is subsonic. "
                         "The edge is too thick for its cusp, so the passage chokes early and the shock's "
                         "loss is false. The choked flow is still right; for the rest, thin the edge");
    }
  }
  if (status == Status::converged) check_reynolds(solution.setup, figures.rows.front(), warnings);
  const std::size_t before = warnings.size();
  for (const RowFigures& row : figures.rows) check_physical(row.name, row, warnings);
  if (warnings.size() == before && figures.rows.size() > 1)
    check_physical("inlet to outlet", figures, warnings);
  return warnings;
}

}  // namespace bladerow
