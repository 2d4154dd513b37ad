#include "src/driver/bench/harness.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <cmath>

#include "cuda/ceilings.hpp"
#include "src/backends/backends.hpp"
#include "src/driver/memory.hpp"
#include "src/driver/solve_case.hpp"
#include "src/driver/stopwatch.hpp"

namespace bladerow::bench {
namespace {

double timed(const std::function<void(long)>& work, long repeats) {
  const Stopwatch clock;
  work(repeats);
  return clock.seconds();
}

}  // namespace

std::string describe(const Case& setup, BackendKind kind, Precision precision) {
  return fmt::format("{} at {} on {} in {} precision", setup.name, mesh_text(setup), backend_name(kind),
                     precision_name(precision));
}

Harness::Harness(const BenchOptions& options, BenchReport& report)
    : options_(options), report_(report), backends_{choose_backend({.kind = options.backend}).kind} {
  if (options.backend != BackendKind::automatic) return;
  if (has(BackendKind::cuda)) backends_.push_back(BackendKind::cpu);
  backends_.push_back(BackendKind::reference);
}

bool Harness::has(BackendKind kind) const { return std::ranges::count(backends_, kind) > 0; }

std::vector<BackendKind> Harness::fast_backends() const {
  std::vector<BackendKind> kinds = backends_;
  std::erase(kinds, BackendKind::reference);
  return kinds;
}

std::optional<BackendKind> Harness::fastest() const {
  if (backends_.front() == BackendKind::reference) return std::nullopt;
  return backends_.front();
}

Case Harness::sized(Case setup) const {
  for (RowInput& row : setup.rows) row.nodes = sized(row.nodes);
  return setup;
}

Shape Harness::sized(Shape nodes) const {
  if (!quick()) return nodes;
  if (nodes.nk == 1) return {49, 17, 1};
  return nodes.nodes() < 2000000 ? Shape{33, 9, 9} : Shape{41, 13, 9};
}

double Harness::seconds_each(const std::function<void(long)>& work, long most_repeats) const {
  double once = timed(work, 1);
  if (once < 0.02) once = timed(work, 1);  // the first may have been all start-up
  const double batch = quick() ? 0.001 : 0.05;
  const long repeats = std::min(static_cast<long>(batch / std::max(once, 1e-7)) + 1, most_repeats);
  std::vector<double> times(3);
  for (double& time : times) time = timed(work, repeats) / static_cast<double>(repeats);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double Harness::remembered(const std::string& key, const std::function<double()>& measure) {
  const auto found = figures_.find(key);
  if (found != figures_.end()) return found->second;
  double figure = not_measured;
  attempt(key, [&] { figure = measure(); });
  return figures_[key] = figure;
}

void Harness::attempt(const std::string& what, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    report_.failures.push_back(fmt::format("Could not measure {}: {}", what, error.what()));
#ifdef BLADEROW_HAS_CUDA
    if (has(BackendKind::cuda)) cuda::forget_last_error();
#endif
  }
}

bool Harness::fits(const Case& setup, BackendKind kind, Precision precision, std::optional<Kernels> kernels) {
  const MemoryNeed need = memory_needed(setup, {kind, precision}, {.kernels = kernels});
  if (need.fits()) return true;
  notes_.push_back(fmt::format(
      "Skipped {}: it needs {:.1f} GB of host memory{}.", describe(setup, kind, precision), need.host / 1e9,
      need.device > 0 ? fmt::format(" and {:.1f} GB on the GPU", need.device / 1e9) : ""));
  return false;
}

double Harness::step_seconds(const Trial& trial) {
  if (!has(trial.backend)) return not_measured;
  if (trial.backend == BackendKind::reference && node_count(trial.setup) > most_reference_nodes)
    return not_measured;
  Case setup = trial.setup;
  setup.solver.levels = 1;
  if (setup.solver.scheme == Scheme::classic) setup.name += " with the classic scheme";
  if (setup.viscous()) setup.name += " in viscous flow";
  constexpr const char* sets[] = {"fused", "split", "direct"};
  const std::string how = trial.backend == BackendKind::cpu
                              ? fmt::format(" ({}, threads: {})", cpu_vectors(), omp_get_max_threads())
                          : trial.backend == BackendKind::cuda
                              ? fmt::format(" ({})", sets[static_cast<int>(trial.kernels)])
                              : "";
  return remembered("the step of " + describe(setup, trial.backend, trial.precision) + how, [&] {
    if (!fits(setup, trial.backend, trial.precision, trial.kernels)) return not_measured;
    std::unique_ptr<Flow>& flow = flows_[setup.name + mesh_text(setup)];
    if (!flow) flow = std::make_unique<Flow>(setup);
    return time_steps(*flow, trial);
  });
}

double Harness::time_steps(const Flow& flow, const Trial& trial) {
  const std::unique_ptr<Backend> backend =
      make_backend(flow.problem(), {trial.backend, trial.precision}, {.kernels = trial.kernels});
  const Settings settings = flow.settings();
  backend->load(0, flow.start(), 0);
  // Only the GPU returns before its steps are done.
  const bool on_gpu = trial.backend == BackendKind::cuda;
  const auto advance = [&](const Settings& used, long steps) {
    backend->advance(used, steps);
    if (on_gpu) backend->read(settings);
  };

  // A mesh that will take many steps has time for the gentle start that a run gives it.
  const Stopwatch clock;
  const long cycle = steps_per_single_mesh_cycle;
  const long stride = on_gpu ? cycle : 1;
  const double patience = on_gpu ? 1 : 0.1;
  long taken = 0;
  for (; taken == 0 || (taken < gentle_steps(settings, false) && clock.seconds() < patience);
       taken += stride) {
    advance(at_step(settings, false, taken), stride);
  }
  // Whole cycles hold their share of the boundary conditions' updates, and on the GPU are each one graph.
  // Viscous flow's passes come once in every few steps, and are never left out.
  const long fewest = flow.problem().setup->viscous() ? steps_per_cycle : 1;
  const long unit = on_gpu || taken >= cycle ? cycle : fewest;
  const double seconds = seconds_each([&](long units) { advance(settings, units * unit); }, 25);
  const double change = backend->read(settings).change;
  if (!(change > 0 && std::isfinite(change))) {
    fault(fmt::format("The flow of {} broke down while its step was being timed.",
                      describe(*flow.problem().setup, trial.backend, trial.precision)));
  }
  return seconds / static_cast<double>(unit);
}

}  // namespace bladerow::bench
