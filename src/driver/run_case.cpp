#include "src/driver/run_case.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <future>

#include "mesh/errors.hpp"
#include "src/driver/restart.hpp"
#include "src/driver/stopwatch.hpp"
#include "src/post/figures.hpp"
#include "src/solver/ranks.hpp"

namespace bladerow {
namespace {

/// A mesh up to this size is cheap enough to build before knowing that the run will fit.
constexpr std::size_t nodes_meshed_unchecked = 2'000'000;

struct Prepared {
  BuiltMesh built;
  BackendChoice choice;
  std::optional<Solution> own_start;
  std::vector<std::string> notes;
};

/// Does all that can fail on bad input. The GPU starts meanwhile, which takes longer than the rest.
Prepared prepare(const Case& setup, const RunRequest& request) {
  const std::shared_future<BackendChoice> choice =
      std::async(std::launch::async, [&] { return choose_backend(request.backend); });
  Prepared prepared;
  const bool large = node_count(setup) > nodes_meshed_unchecked;
  if (large) require_memory(setup, choice.get(), request.backend);
  if (!request.folder.empty()) check_output(setup, request.folder);
  prepared.built = build_mesh(setup);

  const Solution* start = request.start;
  if (!request.restart.empty()) {
    const std::filesystem::path file = restart_file(request.restart);
    start = &prepared.own_start.emplace(read_restart(file));
    prepared.notes.push_back(restart_note(start->record, file));
  }
  if (start != nullptr && needs_fitting(*start, setup, prepared.built.mesh)) {
    prepared.notes.push_back(fitting_note(*start, setup, prepared.built.mesh));
    prepared.own_start = fit_start(*start, setup, prepared.built.mesh);
  }
  prepared.choice = choice.get();
  if (!large) require_memory(setup, prepared.choice, request.backend);
  return prepared;
}

}  // namespace

SolveControl watched_control(const RunRequest& request, const RunWatcher& watcher,
                             const std::function<void(const Solution&)>& save) {
  SolveControl control;
  control.steps = request.steps;
  control.on_sample = watcher.on_sample;
  control.on_note = watcher.on_note;
  control.should_stop = watcher.should_stop;
  if (request.folder.empty()) return control;
  control.on_checkpoint = [save, on_note = watcher.on_note](const Solution& so_far) {
    std::string note = fmt::format("Saved a checkpoint at step {}.", so_far.record.steps);
    // The disk may have room again by the end, so the run goes on.
    try {
      save(so_far);
    } catch (const MachineError& error) {
      note = fmt::format("No checkpoint was saved at step {}: {}", so_far.record.steps, error.what());
    }
    if (on_note) on_note(note);
  };
  return control;
}

RunOutcome run_case(const Case& setup, const RunRequest& request, const RunWatcher& watcher) {
  const Stopwatch clock;
  const ThreadLimit limit(request.backend.threads);
  Prepared prepared = prepare(setup, request);
  if (watcher.on_start) watcher.on_start(prepared.built, prepared.choice);
  for (const std::string& text : prepared.notes) {
    if (watcher.on_note) watcher.on_note(text);
  }

  std::vector<std::string> warnings = prepared.built.warnings;
  SolveControl control = watched_control(
      request, watcher, [&](const Solution& so_far) { write_checkpoint(so_far, request.folder); });
  control.start = prepared.own_start ? &*prepared.own_start : request.start;

  RunOutcome outcome{solve_case(setup, std::move(prepared.built.mesh), request.backend, control), {}};
  prepared.own_start.reset();
  RunRecord& record = outcome.solution.record;
  record.warnings.insert(record.warnings.begin(), warnings.begin(), warnings.end());
  record.total_seconds = clock.seconds();
  if (request.folder.empty()) {
    if (record.status != Status::diverged) outcome.written.figures = compute_figures(outcome.solution);
    outcome.written.total_seconds = record.total_seconds;
  } else {
    outcome.written = write_results(outcome.solution, request.folder);
  }
  return outcome;
}

BuiltMesh build_mesh_if_it_fits(const Case& setup) {
  // The points, and a copy of them on the way to a file.
  const double needed = 2.0 * sizeof(Vec3) * static_cast<double>(node_count(setup));
  const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(getpagesize());
  if (needed > memory) {
    throw InputError(fmt::format(
        "{}: {} nodes need {:.1f} GB for the mesh alone, and this machine has {:.1f} GB. Use fewer nodes.",
        setup.where("mesh.nodes"), node_count(setup), needed / 1e9, memory / 1e9));
  }
  return build_mesh(setup);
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

std::size_t node_count(const Case& setup) {
  std::size_t nodes = 0;
  for (const RowInput& row : setup.rows) nodes += row.nodes.nodes();
  return nodes;
}

int default_threads() {
  const int share = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)) / ranks::local_size();
  return ranks::local_size() == 1 ? omp_get_max_threads() : std::clamp(share, 1, omp_get_max_threads());
}

ThreadLimit::ThreadLimit(std::optional<int> threads) : before_(omp_get_max_threads()) {
  if (threads) omp_set_num_threads(*threads);
}

ThreadLimit::~ThreadLimit() { omp_set_num_threads(before_); }

}  // namespace bladerow
