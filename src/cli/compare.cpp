#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "io/case_reader.hpp"
#include "io/cgns/solution_reader.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"
#include "src/cli/console.hpp"
#include "src/cli/options.hpp"
#include "src/cli/run_display.hpp"
#include "src/driver/solve_case.hpp"
#include "src/post/comparison.hpp"

namespace bladerow::cli {
namespace {

struct Side {
  std::string label;
  Solution solution;
};
using Sides = std::array<Side, 2>;

Sides stored_sides(const Arguments& arguments) {
  for (const auto& [name, values] : arguments.options) {
    if (name != "tolerance" && name != "quiet") {
      throw InputError(
          fmt::format("--{} applies to comparing backends on a case, not two stored results.", name));
    }
  }
  Sides sides = {Side{"A", read_solution(arguments.operands[0], false)},
                 Side{"B", read_solution(arguments.operands[1], false)}};
  say(fmt::format("A is {}\nB is {}", arguments.operands[0], arguments.operands[1]));
  return sides;
}

/// The options for each of "cuda,reference" or "cpu:single,cpu:double".
std::array<BackendOptions, 2> two_backends(const Arguments& arguments) {
  const std::string given = arguments.text("backends").value_or("auto,reference");
  const auto names = input::split(given, ',');
  if (names.size() != 2) throw InputError("--backends needs two names, as in --backends cuda,reference");
  std::array<BackendOptions, 2> both = {backend_options(arguments), backend_options(arguments)};
  for (std::size_t n = 0; n < 2; ++n) {
    const std::string name(names[n]);
    const std::size_t colon = name.find(':');
    both[n].kind = backend_named(name.substr(0, colon));
    // The reference is the yardstick, so only its own suffix lowers its precision.
    if (both[n].kind == BackendKind::reference) both[n].precision.reset();
    if (colon != std::string::npos) both[n].precision = precision_named(name.substr(colon + 1));
    if (choose_backend(both[n]).kind != BackendKind::cuda) both[n].kernels.reset(), both[n].tile.reset();
  }
  return both;
}

Sides solved_sides(const Arguments& arguments) {
  if (arguments.operands[0].ends_with(".cgns")) {
    throw InputError("A stored result needs another to be compared with: bladerow compare A.cgns B.cgns");
  }
  const long steps = steps_option(arguments).value_or(100);
  const Case setup = read_case(arguments.operands[0], arguments.all("set"));
  const std::array<BackendOptions, 2> backends = two_backends(arguments);
  for (const BackendOptions& backend : backends) {
    require_memory(setup, memory_needed(setup, choose_backend(backend), backend));
  }

  Sides sides;
  for (std::size_t n = 0; n < 2; ++n) {
    RunRequest request{.backend = backends[n], .steps = steps};
    RunWatcher watcher{.on_sample = show_sample};
    watcher.on_start = [&](const BuiltMesh& built, const BackendChoice& choice) {
      if (n == 0) say_case(setup, built);
      say_backend(choice);
      sides[n].label = fmt::format("{}-{}", backend_name(choice.kind), precision_name(choice.precision));
      if (n == 1 && sides[1].label == sides[0].label) sides[1].label += "-again";
    };
    if (const auto out = arguments.text("out"))
      request.folder = std::filesystem::path(*out) / (n == 0 ? "a" : "b");
    RunOutcome outcome = run_case(setup, request, watcher);
    if (!request.folder.empty()) say_written(outcome.written, request.folder);
    sides[n].solution = std::move(outcome.solution);
  }
  return sides;
}

void say_comparison(const Comparison& comparison, const Sides& sides) {
  std::vector<std::vector<std::string>> table = {
      {"Scaled difference", "largest", "rms", "row", "node i, j, k", "at x, y, z (m)"}};
  for (const VariableDifference& variable : comparison.variables) {
    table.push_back(
        {variable.name, fmt::format("{:.2e}", variable.largest), fmt::format("{:.2e}", variable.rms)});
    if (variable.largest == 0) continue;
    const Vec3& at = variable.position;
    table.back().insert(table.back().end(), {sides[0].solution.setup.rows.at(variable.row).name,
                                             fmt::format("{}", fmt::join(variable.node, ", ")),
                                             fmt::format("{:.4f}, {:.4f}, {:.4f}", at.x, at.y, at.z)});
  }
  say();
  say_table(table);

  table = {{"Figure", sides[0].label, sides[1].label, "difference"}};
  for (const FigurePair& figure : comparison.figures) {
    table.push_back({figure.name, significant(figure.first, 7), significant(figure.second, 7),
                     fmt::format("{:.1e}", figure.first - figure.second)});
  }
  const RunRecord& first = sides[0].solution.record;
  const RunRecord& second = sides[1].solution.record;
  table.push_back({"steps", std::to_string(first.steps), std::to_string(second.steps)});
  table.push_back(
      {"seconds solving", significant(first.solve_seconds, 3), significant(second.solve_seconds, 3)});
  if (std::isfinite(comparison.speed_up))
    table.push_back({"speed-up", significant(comparison.speed_up, 3), "1"});
  say();
  say_table(table);
  say();
  for (const std::string& note : comparison.notes) warn(note);
}

int compare(const Arguments& arguments) {
  const std::optional<double> given_tolerance = arguments.number("tolerance");
  const bool stored = arguments.operands.size() == 2;
  const Sides sides = stored ? stored_sides(arguments) : solved_sides(arguments);
  for (const Side& side : sides) {
    if (stored || side.solution.record.status != Status::diverged) continue;
    complain(fmt::format("{} diverged: {}", side.label, side.solution.record.message));
    return exit_code::diverged;
  }

  const Comparison comparison = compare_solutions(sides[0].solution, sides[1].solution);
  say_comparison(comparison, sides);
  const double tolerance = given_tolerance.value_or(comparison.default_tolerance);
  const bool agree = comparison.largest <= tolerance;
  const std::string verdict =
      fmt::format("The fields {}: the largest difference is {:.2e}, and the tolerance {:g}.",
                  agree ? "agree" : "differ", comparison.largest, tolerance);
  agree ? say(verdict) : complain(verdict);
  return agree ? exit_code::done : exit_code::different;
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .operands = "{CASE | A.cgns B.cgns}",
      .most_operands = 2,
      .summary = "compare two backends on a case, or two stored results",
      .details =
          "Takes 100 steps of a case on each of two backends, or reads two stored results, and measures "
          "the largest difference in each conserved variable over its largest magnitude (momenta over "
          "the largest momentum). Exits with 1 if that is above the tolerance.",
      .options = shared_options(
          {"set", "precision", "threads", "kernels", "tile", "steps", "quiet"},
          {{"backends", "A,B", "auto,reference by default; each may give its precision, as in cpu:double"},
           {"tolerance", "T", "by default 1e-4 if either side is single precision, else 1e-10"},
           {"out", "DIR", "keep the two results, in DIR/a and DIR/b"}}),
      .run = compare};
}

}  // namespace bladerow::cli
