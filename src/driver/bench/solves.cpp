#include "src/driver/bench/parts.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include "cuda/ceilings.hpp"
#include "cuda/device.hpp"
#include "io/status_name.hpp"
#include "src/driver/build_mesh.hpp"
#include "src/driver/stopwatch.hpp"

namespace bladerow::bench {
namespace {

double heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

double device_bytes([[maybe_unused]] BackendKind kind) {
#ifdef BLADEROW_HAS_CUDA
  if (kind == BackendKind::cuda && cuda::device_info().has_pool)
    return static_cast<double>(cuda::pool_bytes_in_use());
#endif
  return not_measured;
}

SolveCost timed_solve(const Case& setup, const BackendOptions& options, std::optional<long> steps) {
  const auto nodes = static_cast<double>(node_count(setup));
  const double heap_before = heap_bytes();
  const double device_before = device_bytes(options.kind);
  SolveCost cost;
  double work_units = 0;
  const auto watch = [&](const HistorySample& sample) {
    if (std::exchange(work_units, sample.work_units) > 0) return;
    // Another allocator, such as a sanitizer's, hides its heap.
    if (const double heap = heap_bytes() - heap_before; heap > 0) cost.host_bytes_per_node = heap / nodes;
    cost.device_bytes_per_node = (device_bytes(options.kind) - device_before) / nodes;
  };
  const Stopwatch clock;
  Mesh mesh = build_mesh(setup).mesh;
  cost.mesh_seconds = clock.seconds();
  const Solution solution =
      solve_case(setup, std::move(mesh), options,
                 {.steps = steps, .keep_restart = false, .on_sample = watch, .should_stop = [&] {
                    return work_units > most_work_units;
                  }});
  cost.setup_seconds = clock.seconds() - cost.mesh_seconds - solution.record.solve_seconds;
  cost.record = solution.record;
  if (cost.record.status == Status::interrupted) cost.record.status = Status::not_converged;
  return cost;
}

}  // namespace

std::optional<SolveCost> measure_solve(Harness& harness, const Case& setup, const BackendChoice& choice,
                                       std::optional<long> steps) {
  if (harness.quick()) steps = 20;
  const std::string what = describe(setup, choice.kind, choice.precision);
  const BackendOptions options{.kind = choice.kind, .precision = choice.precision};
  std::optional<SolveCost> cost;
  harness.attempt(what, [&] {
    if (!harness.fits(setup, choice.kind, choice.precision)) return;
    // The driver loads each kernel when it is first used, which only a short solve would notice.
    if (choice.kind == BackendKind::cuda && node_count(setup) < 2000000) {
      timed_solve(setup, options, 2 * steps_per_cycle);
    }
    cost = timed_solve(setup, options, steps);
  });
  if (cost && cost->record.status != (steps ? Status::completed : Status::converged)) {
    harness.fault(fmt::format("The solve of {} ended as {}, after {:.0f} work units.", what,
                              status_name(cost->record.status), cost->record.work_units));
  }
  return cost;
}

}  // namespace bladerow::bench
