#include <fmt/format.h>

#include "io/case_reader.hpp"
#include "io/result_folder.hpp"
#include "io/status_name.hpp"
#include "mesh/errors.hpp"
#include "src/cli/console.hpp"
#include "src/cli/options.hpp"
#include "src/cli/run_display.hpp"
#include "src/cli/signals.hpp"
#include "src/solver/ranks.hpp"

namespace bladerow::cli {
namespace {

/// Says on standard error why a run is not done, and gives its exit code.
int conclude(const RunRecord& record, const std::filesystem::path& folder) {
  if (record.status == Status::converged || record.status == Status::completed) return exit_code::done;
  if (record.status == Status::interrupted) {
    complain(fmt::format("interrupted at step {}. To carry on, add: --restart {}", record.steps,
                         (folder / "solution.cgns").string()));
    return interrupted_exit_code();
  }
  complain(fmt::format("{}: {}", status_name(record.status), record.message));
  return record.status == Status::diverged ? exit_code::diverged : exit_code::not_converged;
}

int solve(const Arguments& arguments) {
  RunRequest request{.shared = true};
  request.backend = backend_options(arguments);
  request.steps = steps_option(arguments);
  request.restart = arguments.text("restart").value_or("");
  const Case setup = read_case(arguments.operands[0], arguments.all("set"));
  request.folder = output_folder(arguments, setup);

  RunWatcher watcher;
  watcher.on_start = [&](const BuiltMesh& built, const BackendChoice& choice) {
    // Until now a signal simply ends the program, with nothing to save.
    catch_stop_signals();
    say_case(setup, built);
    say_backend(choice);
  };
  watcher.on_note = [](const std::string& note) { say(note); };
  watcher.on_sample = show_sample;
  watcher.should_stop = [] { return stop_signal() != 0; };
  const auto [solution, written] = run_case(setup, request, watcher);
  if (ranks::rank() != 0) return exit_code::done;  // the first rank speaks for all

  const RunRecord& record = solution.record;
  if (record.status != Status::diverged) say_figures(setup, written.figures);
  for (const Oscillation& wave : record.oscillations) {
    say(fmt::format("{} oscillates: {} +/- {}", wave.figure, significant(wave.mean),
                    significant(wave.amplitude, 2)));
  }
  for (const std::string& warning : record.warnings) warn(warning);
  for (const std::string& warning : written.figures.warnings) warn(warning);
  say(fmt::format("Status {} after {} steps ({:.0f} work units): {} solving, {} in all",
                  status_name(record.status), record.steps, record.work_units,
                  duration_text(record.solve_seconds), duration_text(written.total_seconds)));
  say_written(written, request.folder);
  return conclude(record, request.folder);
}

int run(const Arguments& arguments) {
  if (!arguments.has("no-stale")) return solve(arguments);
  const std::optional<std::string> folder = arguments.text("out");
  if (!folder) throw InputError("--no-stale needs --out, since a case that is refused names no folder.");
  const auto withdraw = [&] {
    if (const auto kept = withdraw_result(*folder); !kept.empty())
      warn(fmt::format("the converged result that was in {} is now in {}", *folder, kept.string()));
  };
  try {
    const int code = solve(arguments);
    if (code == exit_code::diverged) withdraw();
    return code;
  } catch (const std::exception&) {
    if (ranks::rank() == 0) withdraw();
    throw;
  }
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .operands = "CASE",
          .summary = "solve a case and write its results",
          .details =
              "Meshes the case, solves it until the answer has converged, and writes summary.json, the CSV\n"
              "tables, solution.cgns and report.html. Ctrl-C stops it and saves a result to restart from.",
          .options = shared_options(
              {"out", "set", "backend", "precision", "threads", "kernels", "tile", "steps", "quiet"},
              {{"restart", "FILE", "carry on from a stored result, or from the latest one in a folder"},
               {"no-stale", "",
                "if the run is refused, diverges or fails, leave no earlier summary.json in --out"}}),
          .run = run,
          .on_every_rank = true};
}

}  // namespace bladerow::cli
