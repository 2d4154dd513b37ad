#include "src/post/report/parts.hpp"

#include <fmt/format.h>

#include <functional>
#include <set>

#include "io/summary.hpp"
#include "src/post/averages.hpp"
#include "src/post/report/report.hpp"
#include "src/post/report/views.hpp"

namespace bladerow::report {
namespace {

using plot::element;
using plot::Html;

/// A table with a column for each of several things. A line that applies to none of them is left out.
template <class Thing>
class Columns {
 public:
  using Value = std::function<double(const Thing&)>;

  explicit Columns(const std::string& heading) : lines_{{heading}} {}
  void column(const std::string& name, const Thing& thing) {
    lines_.front().emplace_back(name);
    things_.push_back(thing);
  }
  void decimals(const std::string& label, const Value& value, int count, double scale = 1) {
    line(label, value, [&](double number) { return fixed(scale * number, count, Signs::typeset); });
  }
  void digits(const std::string& label, const Value& value, int count, double scale = 1) {
    line(label, value, [&](double number) { return significant(scale * number, count, Signs::typeset); });
  }
  Html html() const { return lines_.size() > 1 ? plot::table(lines_) : Html(); }

 private:
  void line(const std::string& label, const Value& value, const std::function<std::string(double)>& write) {
    if (std::ranges::none_of(things_, [&](const Thing& thing) { return std::isfinite(value(thing)); }))
      return;
    lines_.push_back({label});
    for (const Thing& thing : things_) lines_.back().emplace_back(write(value(thing)));
  }

  std::vector<std::vector<Html>> lines_;
  std::vector<Thing> things_;
};

Html status_line(const RunRecord& record) {
  static constexpr std::array<std::pair<const char*, const char*>, 6> words = {{
      {"good", "Converged."},
      {"caution", "Took the steps asked for; convergence was not judged."},
      {"bad", "Not converged: do not rely on these figures."},
      {"bad", "Choked: the mass flow asked for was not reached."},
      {"bad", "Diverged: this is not a solution."},
      {"bad", "Interrupted before convergence: do not rely on these figures."},
  }};
  const auto [style, headline] = words.at(static_cast<std::size_t>(record.status));
  Html line = element("b", headline) + fmt::format(" {} steps, {:.0f} work units and {} s of solving.",
                                                   record.steps, record.work_units,
                                                   significant(record.solve_seconds, 3, Signs::typeset));
  if (!record.message.empty()) line += Html::trusted("<br>") + record.message;
  return element("p", line, style);
}

Html cards(const Solution& solution, const Figures& figures) {
  Html all;
  const auto add = [&](const std::string& label, double value, const std::string& text) {
    if (std::isfinite(value)) all += element("div", Html(label) + element("b", text));
  };
  const auto add_fixed = [&](const std::string& label, double value, int decimals) {
    add(label, value, fixed(value, decimals, Signs::typeset));
  };
  add("Mass flow (" + mass_flow_unit(solution.mesh) + ")", figures.inlet.mass_flow,
      significant(figures.inlet.mass_flow, 4, Signs::typeset));
  if (any_row_moves(solution.mesh)) {
    add_fixed("Total pressure ratio", figures.total_pressure_ratio, 4);
    add_fixed("Total temperature ratio", figures.total_temperature_ratio, 4);
    add_fixed("Isentropic efficiency (%)", 100 * figures.isentropic_efficiency, 2);
    add(solution.mesh.front().two_dimensional() ? "Power into flow (kW per m)" : "Power into flow (kW)",
        figures.power, significant(figures.power / 1000, 4, Signs::typeset));
  } else {
    add_fixed("Exit flow angle (deg)", figures.outlet.flow_angle, 2);
    add_fixed("Exit isentropic Mach", figures.exit_isentropic_mach, 3);
    if (figures.pressure_rises()) {
      add_fixed("Compressor loss coefficient", figures.compressor_loss_coefficient, 4);
    } else {
      add_fixed("Loss coefficient", figures.loss_coefficient, 4);
    }
    if (figures.rows.size() == 1)
      add_fixed("Peak surface Mach", figures.rows.front().peak_isentropic_mach, 3);
  }
  if (const double reynolds = figures.rows.front().viscous.reynolds; figures.rows.size() == 1)
    add("Reynolds number (10⁶)", reynolds, significant(reynolds / 1e6, 3, Signs::typeset));
  add_fixed("Mass imbalance (%)", 100 * figures.mass_imbalance, 4);
  return element("div", all, "cards");
}

Html state_table(const std::string& heading, const std::vector<std::pair<std::string, MeanState>>& states) {
  Columns<MeanState> table(heading);
  for (const auto& [name, state] : states) table.column(name, state);
  table.decimals("Total pressure (kPa)", &MeanState::total_pressure, 3, 1e-3);
  table.decimals("Static pressure (kPa)", &MeanState::static_pressure, 3, 1e-3);
  table.decimals("Total temperature (K)", &MeanState::total_temperature, 2);
  table.decimals("Static temperature (K)", &MeanState::static_temperature, 2);
  table.decimals("Mach number", &MeanState::mach, 4);
  table.decimals("Velocity (m/s)", &MeanState::velocity, 2);
  table.decimals("Flow angle (deg)", &MeanState::flow_angle, 2);
  return table.html();
}

Html row_tables(const Mesh& mesh, const Figures& figures) {
  using Row = RowFigures;
  Columns<Row> flow("Performance");
  Columns<Row> blade(mesh.front().two_dimensional() ? "Blade" : "Blade, at 50 % span");
  for (const Row& row : figures.rows) {
    for (auto* table : {&flow, &blade}) table->column(plot::shortened(row.name, 14, 200), row);
  }
  const std::string per_span = mesh.front().two_dimensional() ? " per m" : "";
  const auto either = [](double Row::*compressor, double Row::*turbine, bool wanted) {
    return [=](const Row& row) {
      return row.pressure_rises() == wanted ? row.*(wanted ? compressor : turbine) : no_figure;
    };
  };
  for (const bool rises : {false, true}) {
    const std::string name = rises ? "Compressor loss coefficient" : "Loss coefficient";
    flow.decimals(name, either(&Row::compressor_loss_coefficient, &Row::loss_coefficient, rises), 4);
    flow.decimals(
        name + ", mixed out",
        either(&Row::mixed_out_compressor_loss_coefficient, &Row::mixed_out_loss_coefficient, rises), 4);
  }
  flow.decimals("Total pressure ratio", &Row::total_pressure_ratio, 5);
  flow.decimals("Static pressure ratio", &Row::static_pressure_ratio, 4);
  flow.decimals(
      "Turning (deg)", [](const Row& row) { return std::abs(row.turning); }, 2);
  flow.digits("Axial force on a blade (N" + per_span + ")", &Row::axial_force, 4);
  flow.digits("Tangential force on a blade (N" + per_span + ")", &Row::tangential_force, 4);
  flow.digits("Torque (N m)", &Row::torque, 4);
  flow.decimals(
      "Zweifel coefficient",
      [](const Row& row) { return row.pressure_rises() ? no_figure : row.zweifel_coefficient; }, 3);
  flow.digits((figures.rows.front().viscous.y_plus_limit > 0 ? "Power from wall forces (kW"
                                                             : "Power from blade force (kW") +
                  per_span + ")",
              &Row::power, 5, 1e-3);
  flow.digits(
      "Of which from endwalls (kW)", [](const Row& row) { return row.viscous.endwall_power; }, 3, 1e-3);
  flow.digits("Power from enthalpy (kW" + per_span + ")", &Row::power_from_enthalpy, 5, 1e-3);
  flow.decimals("Isentropic efficiency (%)", &Row::isentropic_efficiency, 2, 100);
  flow.decimals("Pressure recovery", &Row::pressure_recovery, 3);
  flow.decimals("Slip factor", &Row::slip_factor, 3);
  flow.decimals("Recovery in the vaneless space", &Row::vaneless_recovery, 3);
  flow.decimals("Reaction", &Row::reaction, 3);
  flow.decimals("Flow coefficient", &Row::flow_coefficient, 3);
  flow.decimals("Loading coefficient", &Row::loading_coefficient, 3);

  const LengthUnit unit(mesh);
  blade.digits(unit.label("Chord"), &Row::chord, 4, unit.per_metre);
  blade.digits(unit.label(mesh.front().bent() ? "Meridional chord" : "Axial chord"), &Row::axial_chord, 4,
               unit.per_metre);
  blade.digits(unit.label("Pitch"), &Row::pitch, 4, unit.per_metre);
  blade.digits(unit.label("Throat"), &Row::throat, 4, unit.per_metre);
  blade.decimals("Incidence (deg)", &Row::incidence, 2);
  blade.decimals("Deviation (deg)", &Row::deviation, 2);
  blade.decimals("Peak isentropic Mach", &Row::peak_isentropic_mach, 3);
  blade.decimals("Peak at " + chord_axis(mesh.front()), &Row::peak_x_over_cx, 3);
  blade.decimals("Surface diffusion", &Row::surface_diffusion, 3);
  blade.decimals(
      "Diffusion factor",
      [](const Row& row) { return row.pressure_rises() ? row.diffusion_factor : no_figure; }, 3);
  blade.decimals(
      "De Haller number",
      [](const Row& row) { return row.pressure_rises() ? row.de_haller_number : no_figure; }, 3);
  return flow.html() + blade.html();
}

Html boundary_layer_table(const Mesh& mesh, const Figures& figures) {
  using Row = const RowFigures&;
  Columns<RowFigures> table(mesh.front().two_dimensional() ? "Boundary layers"
                                                           : "Boundary layers, at 50 % span");
  for (const RowFigures& row : figures.rows) table.column(plot::shortened(row.name, 14, 200), row);
  table.digits(
      "Reynolds number (10⁶)", [](Row row) { return row.viscous.reynolds; }, 4, 1e-6);
  for (const bool suction : {true, false}) {
    const std::string side = suction ? "Suction side: " : "Pressure side: ";
    const auto figure = [suction](double LayerFigures::*part) {
      return [=](Row row) {
        return (suction == (row.suction_side == "upper") ? row.viscous.upper : row.viscous.lower).*part;
      };
    };
    table.decimals(side + "transition at " + chord_axis(mesh.front()),
                   figure(&LayerFigures::transition_x_over_cx), 3);
    table.decimals(side + "separation at " + chord_axis(mesh.front()),
                   figure(&LayerFigures::separation_x_over_cx), 3);
    table.decimals(side + "length separated (%)", figure(&LayerFigures::separated_fraction), 1, 100);
  }
  if (!mesh.front().two_dimensional())
    table.decimals(
        "Part of the span stalled (%)", [](Row row) { return row.viscous.stalled_span_fraction; }, 0, 100);
  table.decimals(
      "Mean y+, whole blade", [](Row row) { return row.viscous.blade.mean; }, 1);
  table.decimals(
      "Mean y+, endwalls", [](Row row) { return row.viscous.endwalls.mean; }, 1);
  return table.html();
}

Html stage_table(const Figures& figures) {
  using Stage = StageFigures;
  if (figures.stages.size() < 2) return {};
  Columns<Stage> table("Stage");
  for (std::size_t n = 0; n < figures.stages.size(); ++n)
    table.column(std::to_string(n + 1), figures.stages[n]);
  table.decimals("Total pressure ratio", &Stage::total_pressure_ratio, 4);
  table.decimals("Total temperature ratio", &Stage::total_temperature_ratio, 4);
  table.decimals("Isentropic efficiency (%)", &Stage::isentropic_efficiency, 2, 100);
  table.decimals("Total-to-static efficiency (%)", &Stage::total_to_static_efficiency, 2, 100);
  table.decimals("Reaction", &Stage::reaction, 3);
  return table.html();
}

Html mixing_plane_table(const Figures& figures) {
  using Plane = MixingPlaneFigures;
  Columns<Plane> table("Mixing-plane mismatch (%)");
  for (std::size_t n = 0; n < figures.mixing_planes.size(); ++n) {
    table.column("After " + plot::shortened(figures.rows[n].name, 14, 200), figures.mixing_planes[n]);
  }
  table.decimals("Mass", &Plane::mass_mismatch, 4, 100);
  table.decimals("Axial momentum", &Plane::axial_momentum_mismatch, 4, 100);
  table.decimals("Tangential momentum", &Plane::tangential_momentum_mismatch, 4, 100);
  table.decimals("Energy", &Plane::energy_mismatch, 4, 100);
  return table.html();
}

}  // namespace

Html verdict(const Solution& solution, const Figures& figures,
             const std::vector<std::string>& more_warnings) {
  Html html = status_line(solution.record);
  std::set<std::string> said;
  for (const auto* warnings : {&figures.warnings, &more_warnings}) {
    for (const std::string& warning : *warnings) {
      if (said.insert(warning).second) html += element("p", element("b", "Warning: ") + warning, "caution");
    }
  }
  html += cards(solution, figures);
  if (!solution.setup.viscous()) html += element("p", inviscid_note, "note");
  if (solution.record.oscillations.empty()) return html;
  std::vector<std::vector<Html>> lines{{"Still moving", "Mean", "Amplitude"}};
  for (const auto& [figure, mean, amplitude] : solution.record.oscillations) {
    lines.push_back(
        {figure, significant(mean, 5, Signs::typeset), significant(amplitude, 2, Signs::typeset)});
  }
  return html + plot::table(lines);
}

Html figure_tables(const Solution& solution, const Figures& figures) {
  Html tables = state_table(
      "Absolute state",
      {{"Inlet", figures.inlet}, {"Outlet", figures.outlet}, {"Mixed out", figures.outlet.mixed_out}});

  for (const RowFigures& row : figures.rows) {
    if (figures.rows.size() == 1 && !row.moving) continue;
    tables += state_table(plot::shortened(row.name, 14, 200) + (row.moving ? ", relative frame" : ""),
                          {{"Inlet", row.inlet.relative}, {"Outlet", row.outlet.relative}});
  }
  return element("div",
                 tables + stage_table(figures) + row_tables(solution.mesh, figures) +
                     boundary_layer_table(solution.mesh, figures) + mixing_plane_table(figures),
                 "row");
}

Html run_table(const Solution& solution) {
  const RunRecord& record = solution.record;
  std::vector<std::vector<Html>> lines{
      {"Run", ""},
      {"Backend", record.backend},
      {"Device", record.device},
      {"Precision", record.precision},
      {"Flow", flow_name(solution.setup.flow)},
      {"Scheme", solution.setup.solver.scheme == Scheme::classic ? "classic" : "accurate"}};
  for (std::size_t row = 0; row < solution.mesh.size(); ++row) {
    // A run on several ranks draws its pictures from fewer nodes than it solved on.
    const auto [ni, nj, nk] = std::max(solution.mesh[row].shape, solution.setup.rows[row].nodes,
                                       [](const Shape& a, const Shape& b) { return a.nodes() < b.nodes(); });
    lines.push_back({"Nodes in " + solution.setup.rows[row].name,
                     fmt::format("{} × {}{}", ni, nj, nk > 1 ? fmt::format(" × {}", nk) : "")});
  }
  std::vector<std::vector<Html>> settings{{"Chosen by the solver", ""}};
  for (const auto& [name, value] : record.settings) settings.push_back({name, fmt::format("{:.5g}", value)});
  return element("div", plot::table(lines) + (settings.size() > 1 ? plot::table(settings) : Html()), "row");
}

}  // namespace bladerow::report
