#include "src/cli/run_display.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "src/cli/console.hpp"
#include "src/driver/restart.hpp"
#include "src/driver/solve_case.hpp"
#include "src/post/report/report.hpp"

namespace bladerow::cli {
namespace {

using Table = std::vector<std::vector<std::string>>;

/// Adds a line of figures, unless none of them applies.
void add_line(Table& table, const std::string& label, const std::string& unit, int decimals,
              const std::vector<double>& values) {
  if (std::ranges::none_of(values, [](double value) { return std::isfinite(value); })) return;
  table.push_back({label, unit});
  for (const double value : values) table.back().push_back(fixed(value, decimals));
}

void say_planes(const Case& setup, const Figures& figures) {
  const bool flat = !setup.passage.annular() && !setup.passage.span;
  const std::string label = setup.passage.annular() ? "mass flow, whole annulus" : "mass flow, one passage";
  Table table = {{"Absolute frame", "", "inlet", "outlet", "mixed out"},
                 {label, flat ? "kg/s/m" : "kg/s", significant(figures.inlet.mass_flow),
                  significant(figures.outlet.mass_flow)}};
  const auto add = [&](const char* name, const char* unit, int decimals, double MeanState::*figure) {
    add_line(table, name, unit, decimals,
             {figures.inlet.*figure, figures.outlet.*figure, figures.outlet.mixed_out.*figure});
  };
  add("total pressure", "Pa", 1, &MeanState::total_pressure);
  add("total temperature", "K", 2, &MeanState::total_temperature);
  add("static pressure", "Pa", 1, &MeanState::static_pressure);
  add("Mach number", "", 4, &MeanState::mach);
  add("flow angle", "deg", 2, &MeanState::flow_angle);
  say_table(table, 2);
  say("  Static pressure is area-averaged and the rest mass-averaged.");
}

void say_rows(const Case& setup, const std::vector<RowFigures>& rows) {
  Table table = {{"Each row in its own frame", ""}};
  for (const RowFigures& row : rows) table[0].push_back(row.name);
  const auto add = [&](const char* name, const char* unit, int decimals,
                       const std::function<double(const RowFigures&)>& figure) {
    std::vector<double> values(rows.size());
    std::ranges::transform(rows, values.begin(), figure);
    add_line(table, name, unit, decimals, values);
  };
  using Row = const RowFigures&;
  if (rows.size() > 1 || rows.front().moving) {
    add("inlet flow angle", "deg", 2, [](Row row) { return row.inlet.relative.flow_angle; });
    add("exit flow angle", "deg", 2, [](Row row) { return row.outlet.relative.flow_angle; });
    add("inlet Mach number", "", 3, [](Row row) { return row.inlet.relative.mach; });
    add("exit Mach number", "", 3, [](Row row) { return row.outlet.relative.mach; });
  }
  add("incidence", "deg", 2, &RowFigures::incidence);
  add("deviation", "deg", 2, &RowFigures::deviation);
  add("turning", "deg", 2, [](Row row) { return std::abs(row.turning); });
  add("peak isentropic Mach number", "", 3, &RowFigures::peak_isentropic_mach);
  add("Zweifel coefficient", "", 3,
      [](Row row) { return row.pressure_rises() ? no_figure : row.zweifel_coefficient; });
  add("diffusion factor", "", 3,
      [](Row row) { return row.pressure_rises() ? row.diffusion_factor : no_figure; });
  add("loss, (p01-p02)/(p01-p2)", "", 5,
      [](Row row) { return row.pressure_rises() ? no_figure : row.loss_coefficient; });
  add("loss, (p01-p02)/(p01-p1)", "", 5,
      [](Row row) { return row.pressure_rises() ? row.compressor_loss_coefficient : no_figure; });
  add("loss, mixed out", "", 5, [](Row row) {
    return row.pressure_rises() ? row.mixed_out_compressor_loss_coefficient : row.mixed_out_loss_coefficient;
  });
  add("reaction", "", 3, &RowFigures::reaction);
  add("slip factor", "", 3, &RowFigures::slip_factor);
  add("pressure recovery", "", 3, &RowFigures::pressure_recovery);
  add("Reynolds number", "", 0, [](Row row) { return row.viscous.reynolds; });
  add("mean y+ on the blade", "", 1, [](Row row) { return row.viscous.blade.mean; });
  add("mean y+ on the endwalls", "", 1, [](Row row) { return row.viscous.endwalls.mean; });
  const auto add_places = [&](const char* event, double LayerFigures::*place) {
    for (const bool suction : {true, false}) {
      table.push_back({fmt::format("{}, {} side", event, suction ? "suction" : "pressure"), "x/cx"});
      for (Row row : rows) {
        const double x =
            (suction == (row.suction_side == "upper") ? row.viscous.upper : row.viscous.lower).*place;
        table.back().push_back(std::isnan(x) ? "none" : fixed(x, 3));
      }
    }
  };
  const bool tripped = std::ranges::any_of(
      setup.rows, [](const RowInput& row) { return row.transition[0] || row.transition[1]; });
  if (setup.flow == Flow::transitional || tripped)
    add_places("transition", &LayerFigures::transition_x_over_cx);
  if (setup.viscous()) add_places("separation", &LayerFigures::separation_x_over_cx);
  say_table(table, 2);
}

void say_overall(const Figures& figures) {
  Table table = {{"Inlet to outlet"}};
  add_line(table, "total pressure ratio", "", 5, {figures.total_pressure_ratio});
  add_line(table, "exit isentropic Mach number", "", 4, {figures.exit_isentropic_mach});
  if (figures.rows.size() > 1 && figures.pressure_rises()) {
    add_line(table, "loss, (p01-p02)/(p01-p1)", "", 5, {figures.compressor_loss_coefficient});
  } else if (figures.rows.size() > 1) {
    add_line(table, "loss, (p01-p02)/(p01-p2)", "", 5, {figures.loss_coefficient});
  }
  add_line(table, "power into the flow", "kW", 3, {figures.power / 1000});
  add_line(table, "isentropic efficiency, total", "%", 2, {100 * figures.isentropic_efficiency});
  add_line(table, "mass imbalance", "%", 4, {100 * figures.mass_imbalance});
  say_table(table, 2);
}

}  // namespace

void say_case(const Case& setup, const BuiltMesh& built) {
  const char* kind = setup.passage.annular() ? "annulus"
                     : setup.passage.span    ? "linear cascade"
                                             : "2D cascade";
  say(fmt::format("{}: {}, {} = {} nodes", setup.name, kind, node_counts_text(built.mesh),
                  node_count(setup)));
  for (const std::string& note : built.notes) say(note);
  for (const std::string& warning : setup.warnings) warn(warning);
  for (const std::string& warning : built.warnings) warn(warning);
}

void say_backend(const BackendChoice& choice) {
  say(fmt::format("Backend {}, {} precision, on {}{}", backend_name(choice.kind),
                  precision_name(choice.precision), choice.device,
                  choice.reason.empty() ? "" : " (" + choice.reason + ")"));
}

void show_sample(const HistorySample& sample) {
  if (!progress_due()) return;
  const std::string last = std::isfinite(sample.loss_coefficient)
                               ? "loss " + fixed(sample.loss_coefficient, 5)
                               : "p0 ratio " + fixed(sample.total_pressure_ratio, 4);
  show_progress(fmt::format("step {:>5}  residual {:.2e}  flow {} > {}  angle {}  {}", sample.step,
                            sample.residual, significant(sample.mass_flow_in),
                            significant(sample.mass_flow_out), fixed(sample.exit_angle, 2), last));
}

void say_figures(const Case& setup, const Figures& figures) {
  say();
  say_planes(setup, figures);
  say();
  say_rows(setup, figures.rows);
  say();
  say_overall(figures);
  if (!setup.viscous()) say('\n' + wrapped(inviscid_note));
  say();
}

void say_written(const WrittenResults& written, const std::filesystem::path& folder) {
  for (const std::string& note : written.notes) say(note);
  say(fmt::format("Wrote {}: {}", folder.string(), fmt::join(written.files, ", ")));
}

}  // namespace bladerow::cli
