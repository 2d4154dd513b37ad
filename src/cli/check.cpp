#include <fmt/format.h>

#include <functional>

#include "io/case_reader.hpp"
#include "io/summary.hpp"
#include "mesh/quality.hpp"
#include "src/cli/console.hpp"
#include "src/cli/options.hpp"
#include "src/cli/run_display.hpp"
#include "src/driver/blade_check.hpp"
#include "src/post/viscous_figures.hpp"
#include "src/solver/viscous_setup.hpp"

namespace bladerow::cli {
namespace {

using Table = std::vector<std::vector<std::string>>;

void say_blade(const Case& setup, std::size_t row, const MeshPlan& plan) {
  const bool varies = setup.passage.annular() ||
                      std::holds_alternative<StackedLoops>(setup.rows[row].blade) ||
                      std::holds_alternative<StackedDesigns>(setup.rows[row].blade);
  Table table = {{"Blade of " + setup.rows[row].name, ""}};
  if (varies) table.front().insert(table.front().end(), {"hub", "mid-span", "casing"});
  const std::vector<double> spans = varies ? std::vector{0.0, 0.5, 1.0} : std::vector{0.5};
  for (const BladeFigure& figure : blade_figures(setup, plan, row, spans)) {
    table.push_back({figure.label, figure.unit});
    for (const double value : figure.values)
      table.back().push_back(fixed(figure.scale * value, figure.decimals));
  }
  say();
  say_table(table, 2);
}

void say_quality(const std::string& name, const BlockPlan& plan) {
  const MeshQuality quality = mesh_quality(plan);
  const auto worst = [](const char* label, const char* unit, double scale, const WorstCell& cell) {
    const auto [x, y, z] = cell.position;
    return std::vector<std::string>{label, unit, fixed(cell.value / scale, 2),
                                    fmt::format("{}, {}, {}", cell.i, cell.j, cell.k),
                                    fmt::format("{:.4g}, {:.4g}, {:.4g}", x, y, z)};
  };
  say();
  say_table({{"Cells of " + name, "", "", "at i, j, k", "x, y, z in m"},
             worst("worst skew", "deg", degree, quality.skew),
             {"mean skew", "deg", fixed(quality.mean_skew / degree, 2)},
             worst("worst stretching", "", 1, quality.stretching),
             worst("worst aspect ratio", "", 1, quality.aspect)},
            2);
  const Block& frame = plan.frame;
  const int along = frame.blade.trailing - frame.blade.leading;
  const PitchLine& first = plan.line(0, 0);
  const PitchLine& last = plan.line(frame.shape.ni - 1, 0);
  say(fmt::format(
      "  The mesh runs from {}{}.",
      frame.bent()
          ? fmt::format("{} to {} on the hub", plan.path.where(first.x, 0), plan.path.where(last.x, 0))
          : fmt::format("x = {:.5g} to {:.5g} m", first.x, last.x),
      along > 0 ? fmt::format(", with the blade from i = {} to {}", frame.blade.leading, frame.blade.trailing)
                : ""));
  for (const auto& [j, blade] : frame.splitters)
    say(fmt::format("  A splitter lies between j = {} and {}, from i = {} to {}.", j, j + 1, blade.leading,
                    blade.trailing));
}

/// The mean height of the first cells over the middle of both sides of the blade, at mid-span.
double blade_cell(const BlockPlan& plan) {
  const auto [leading, trailing, tip, root] = plan.frame.blade;
  const int last = plan.frame.shape.nj - 1;
  const int k = std::min(plan.frame.shape.nk / 2, tip / 2 + plan.frame.shape.nk / 8);
  double area = 0;
  double length = 0;
  for (int i = leading + (trailing - leading) / 5; i < trailing - (trailing - leading) / 5; ++i) {
    for (const auto& [wall, first] : {std::pair{0, 1}, {last, last - 1}}) {
      const Vec3 along = plan.point(i + 1, wall, k) - plan.point(i, wall, k);
      area += norm(cross(along, plan.point(i, first, k) - plan.point(i, wall, k)));
      length += norm(along);
    }
  }
  return length > 0 ? area / length : no_figure;
}

/// The thicker of those on the endwalls that have friction, half-way along the row.
double endwall_cell(const Case& setup, const BlockPlan& plan) {
  const auto [ni, nj, nk] = plan.frame.shape;
  const auto [hub, casing] = endwall_friction(setup);
  const int i =
      plan.frame.sections.empty() ? ni / 2 : (plan.frame.blade.leading + plan.frame.blade.trailing) / 2;
  const auto height = [&](int k) { return plan.line(i, k + 1).height - plan.line(i, k).height; };
  return std::fmax(hub ? height(0) : no_figure, casing ? height(nk - 2) : no_figure);
}

void say_walls(const Case& setup, const std::vector<BlockPlan>& plans) {
  std::vector<RowMesh> rows;
  rows.reserve(plans.size());
  for (const BlockPlan& plan : plans) rows.push_back({plan.frame, std::bind_front(&BlockPlan::point, &plan)});
  const FirstGuess guess(setup, rows);
  const Fluid<double> fluid = case_fluid(setup, guess);
  for (std::size_t row = 0; row < plans.size(); ++row) {
    const std::string& name = setup.rows[row].name;
    const double reynolds = guessed_reynolds(setup, fluid, guess, row);
    const double limit = y_plus_limit(setup.flow, reynolds);
    Table table = {{fmt::format("Walls of {}, in {} flow", name, flow_name(setup.flow))},
                   {"Reynolds number", "", fixed(reynolds, 0)},
                   {"y+ aimed at", "", fixed(aimed_y_plus(setup), 1)}};
    for (const auto& [wall, cell] :
         {std::pair{"blade", blade_cell(plans[row])}, {"endwalls", endwall_cell(setup, plans[row])}}) {
      if (std::isnan(cell)) continue;
      const double y_plus = cell / viscous_length(setup, fluid, guess, row);
      table.push_back({fmt::format("first cell on the {}", wall), "mm", significant(1e3 * cell, 3)});
      table.push_back({fmt::format("expected y+ on the {}", wall), "", fixed(y_plus, 1)});
      if (y_plus <= limit) continue;
      warn(fmt::format(
          "{}: y+ will be about {} on the {}, and {} flow needs it below {:.3g}. {}", name,
          significant(y_plus, 3), wall, flow_name(setup.flow), limit,
          aimed_y_plus(setup) > limit / 1.5 ? "Lower mesh.y_plus." : "Raise " + setup.nodes_key(row) + "."));
    }
    say();
    say_table(table, 2);
  }
}

int check_case(const Arguments& arguments) {
  const Case setup = read_case(arguments.operands[0], arguments.all("set"));
  const BackendChoice choice = choose_backend(backend_options(arguments));
  const MeshPlan plan = plan_mesh(setup);
  BuiltMesh outline{{}, plan.notes, plan.warnings};
  for (const BlockPlan& block : plan.blocks) outline.mesh.push_back(block.frame);
  say_case(setup, outline);
  for (std::size_t row = 0; row < plan.blocks.size(); ++row) {
    if (!plan.blocks[row].frame.sections.empty()) say_blade(setup, row, plan);
  }
  const MemoryNeed need = memory_needed(setup, choice);
  require_memory(setup, need);
  for (std::size_t row = 0; row < plan.blocks.size(); ++row)
    say_quality(setup.rows[row].name, plan.blocks[row]);
  if (setup.viscous()) say_walls(setup, plan.blocks);
  say();
  say_backend(choice);
  say(fmt::format("Memory needed: {:.1f} MB{}", need.host / 1e6,
                  need.device > 0 ? fmt::format(", and {:.1f} MB on the GPU", need.device / 1e6) : ""));
  say("Angles are from the axial direction towards +y or +theta; positive incidence adds to the turning.");
  say("The case is valid.");
  return exit_code::done;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .operands = "CASE",
      .summary = "validate a case and describe its blades and mesh",
      .details =
          "Reads the case, then prints each blade's chord, stagger, thickness, throat, angles and incidence, "
          "the quality of the cells, in viscous flow the Reynolds number and the expected y+, and the memory "
          "that a run needs. It writes nothing.",
      .options = shared_options({"set", "backend", "precision", "quiet"}),
      .run = check_case};
}

}  // namespace bladerow::cli
