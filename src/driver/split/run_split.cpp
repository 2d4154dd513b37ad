#include "src/driver/split/run_split.hpp"

#include <fmt/format.h>

#include "mesh/errors.hpp"
#include "src/driver/restart.hpp"
#include "src/driver/split/shared_results.hpp"
#include "src/driver/split/shared_start.hpp"
#include "src/driver/stopwatch.hpp"
#include "src/solver/ranks.hpp"

namespace bladerow {
namespace {

BackendChoice common_backend(const BackendOptions& options) {
  BackendChoice choice = choose_backend(options);
  const int kind = static_cast<int>(choice.kind);
  if (ranks::largest(kind) != -ranks::largest(-kind)) {
    throw InputError(
        "some ranks have a usable GPU and some have none. Give each a GPU, or use --backend cpu.");
  }
  choice.device += fmt::format(", on each of {} ranks", ranks::size());
  return choice;
}

}  // namespace

RunOutcome run_split(const Case& setup, const RunRequest& request, const RunWatcher& watcher) {
  const Stopwatch clock;
  BackendOptions options = request.backend;
  if (!options.threads) options.threads = default_threads();
  const ThreadLimit limit(options.threads);
  require_planes_for_ranks(setup);
  const BackendChoice choice = common_backend(options);
  require_memory(setup, choice, options, ranks::size());
  on_first_rank([&] { check_output(setup, request.folder); });
  MeshPlan plan = plan_mesh(setup);
  const SharedMesh mesh(std::move(plan.blocks));

  std::vector<std::string> notes;
  std::optional<Solution> start;
  if (!request.restart.empty()) start = read_shared_start(restart_file(request.restart), setup, mesh, notes);
  ranks::largest(0);  // so that nothing is announced while another rank may still refuse the input
  if (watcher.on_start) watcher.on_start({mesh.outline(), plan.notes, plan.warnings}, choice);
  for (const std::string& note : notes) {
    if (watcher.on_note) watcher.on_note(note);
  }

  SolveControl control = watched_control(request, watcher, [&](const Solution& so_far) {
    write_shared_checkpoint(mesh, so_far, request.folder);
  });
  control.start = start ? &*start : nullptr;
  RunOutcome outcome{solve_slabs(setup, mesh.plans(), options, control), {}};
  start.reset();
  RunRecord& record = outcome.solution.record;
  record.device = choice.device;
  record.settings["ranks"] = ranks::size();
  record.warnings.insert(record.warnings.begin(), plan.warnings.begin(), plan.warnings.end());
  record.total_seconds = clock.seconds();
  outcome.written = write_shared_results(mesh, outcome.solution, request.folder);
  return outcome;
}

}  // namespace bladerow
