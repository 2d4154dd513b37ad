#include "src/driver/run_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <future>

#include "mesh/errors.hpp"
#include "src/driver/restart.hpp"
#include "src/driver/stopwatch.hpp"
#include "src/solver/ranks.hpp"

namespace bladerow {
namespace {

/// Whether a mesh is cheap enough to build before knowing that the run will fit. No run takes a kB a node.
bool is_small(const Case& setup) {
  return static_cast<double>(node_count(setup)) <= std::min(2e6, allowed_memory() / 1e3);
}

void require_planes(const Case& setup, int sharers) {
  int fewest = setup.rows.front().nodes.ni;
  for (const RowInput& row : setup.rows) fewest = std::min(fewest, row.nodes.ni);
  if (fewest >= 2 * sharers) return;
  throw InputError(fmt::format("{}: {} axial nodes are too few for {} ranks. Use at most {} ranks.",
                               setup.where("mesh.nodes"), fewest, sharers, fewest / 2));
}

/// This rank's slabs. A shared mesh leaves its plans in `sharing`.
BuiltMesh build_slabs(const Case& setup, Sharing& sharing) {
  MeshPlan plan = plan_mesh(setup);
  BuiltMesh built{{}, std::move(plan.notes), std::move(plan.warnings)};
  for (const BlockPlan& block : plan.blocks) {
    const Slab slab = sharing.slab(block.frame, sharing.rank);
    built.mesh.push_back(fill_block(block, slab.begin, slab.held()));
  }
  if (!sharing.alone()) sharing.plans = std::move(plan.blocks);
  return built;
}

SolveControl watched_control(const RunRequest& request, const RunWatcher& watcher, const Sharing& sharing) {
  SolveControl control;
  control.steps = request.steps;
  control.keep_restart = request.keep_restart;
  control.trial = request.trial;
  control.on_sample = watcher.on_sample;
  control.on_note = watcher.on_note;
  control.should_stop = watcher.should_stop;
  if (request.folder.empty()) return control;
  control.on_checkpoint = [&](const Solution& so_far) {
    std::string note = fmt::format("Saved a checkpoint at step {}.", so_far.record.steps);
    // The disk may have room again by the end, so the run goes on.
    try {
      write_checkpoint(so_far, request.folder, sharing);
    } catch (const MachineError& error) {
      note = fmt::format("No checkpoint was saved at step {}: {}", so_far.record.steps, error.what());
    }
    if (watcher.on_note) watcher.on_note(note);
  };
  return control;
}

}  // namespace

RunOutcome run_case(const Case& setup, const RunRequest& request, const RunWatcher& watcher) {
  const Stopwatch clock;
  Sharing sharing = request.shared ? Sharing{ranks::rank(), ranks::size()} : Sharing();
  BackendOptions options = request.backend;
  options.threads = options.threads.value_or(default_threads(request.shared));
  const ThreadLimit limit(options.threads);
  require_planes(setup, sharing.size);
  choose_kernels(setup, options);  // for its refusal, which should not depend on the machine

  // The GPU starts while the input is checked and meshed, and takes longer than that.
  const std::shared_future<BackendChoice> choice =
      std::async(std::launch::async, choose_backend, options, sharing.size);
  const auto check_memory = [&] {
    if (request.mesh != nullptr) return;
    const MemoryNeed whole = memory_needed(setup, choice.get(), options);
    const int here = request.shared ? ranks::local_size() : 1;
    require_memory(setup, {whole.host * here / sharing.size, whole.device / sharing.size});
  };
  if (!is_small(setup)) check_memory();
  if (!request.folder.empty()) sharing.on_first_rank([&] { check_output(setup, request.folder); });
  BuiltMesh built = request.mesh != nullptr ? *request.mesh : build_slabs(setup, sharing);
  std::optional<Start> start;
  if (!request.restart.empty()) {
    start.emplace(request.restart, setup, built.mesh, sharing);
  } else if (request.start != nullptr) {
    start.emplace(*request.start, setup, built.mesh, sharing);
  }
  if (is_small(setup)) check_memory();
  // This also keeps anything from being announced while another rank may still refuse the input.
  if (const int kind = static_cast<int>(choice.get().kind);
      sharing.largest(kind) != -sharing.largest(-kind)) {
    throw InputError(
        "some ranks have a usable GPU and some have none. Give each a GPU, or use --backend cpu.");
  }

  if (watcher.on_start)
    watcher.on_start({sharing.outline(built.mesh), built.notes, built.warnings}, choice.get());
  if (start && watcher.on_note) std::ranges::for_each(start->notes(), watcher.on_note);
  SolveControl control = watched_control(request, watcher, sharing);
  control.start = start ? &start->solution() : nullptr;
  RunOutcome outcome{solve_case(setup, std::move(built.mesh), options, control, sharing), {}};
  start.reset();
  RunRecord& record = outcome.solution.record;
  record.warnings.insert(record.warnings.begin(), built.warnings.begin(), built.warnings.end());
  record.total_seconds = clock.seconds();
  if (!request.folder.empty()) outcome.written = write_results(outcome.solution, request.folder, sharing);
  return outcome;
}

std::string safe_name(const std::string& text) {
  constexpr std::size_t longest = 100;
  std::string name;
  for (const unsigned char letter : text) {
    const bool continues_character = (letter & 0xC0) == 0x80;
    if (name.size() >= longest + (continues_character ? 3 : 0)) break;
    const bool safe_inside = !name.empty() && (letter == '.' || letter == '-' || letter == '+');
    name += std::isalnum(letter) != 0 || letter >= 0x80 || safe_inside ? static_cast<char>(letter) : '_';
  }
  return name.empty() ? "case" : name;
}

std::filesystem::path default_folder(const std::string& case_name) {
  return std::filesystem::path("results") / safe_name(case_name);
}

}  // namespace bladerow
