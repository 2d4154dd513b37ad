#include "src/driver/bench/bench.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>

#include <algorithm>

#include "io/input/text.hpp"
#include "mesh/errors.hpp"
#include "src/backends/backends.hpp"
#include "src/driver/bench/parts.hpp"
#include "src/driver/machine.hpp"
#include "src/driver/stopwatch.hpp"

namespace bladerow {
namespace {

/// When a part runs without being named.
enum class When { always, with_gpu, never };

struct Part {
  const char* name;
  BenchTable (*measure)(bench::Harness&);
  When when = When::always;
};

constexpr Part parts[] = {{"converged", bench::converged_table},
                          {"command", bench::command_table},
                          {"large", bench::large_table, When::with_gpu},
                          {"ceilings", bench::ceilings_table},
                          {"step", bench::step_table},
                          {"cpu", bench::cpu_table},
                          {"paper", bench::paper_table},
                          {"rotation", bench::rotation_table},
                          {"memory", bench::memory_table},
                          {"kernels", bench::kernels_table, When::with_gpu},
                          {"blocks", bench::blocks_table},
                          {"huge", bench::huge_table, When::never}};

bool is_wanted(const Part& part, const BenchOptions& options, const bench::Harness& harness) {
  if (!options.parts.empty()) return std::ranges::count(options.parts, part.name) > 0;
  return part.when == When::always || (part.when == When::with_gpu && harness.has(BackendKind::cuda));
}

BenchTable measure(const Part& part, bench::Harness& harness, const BenchReport& report) {
  const Stopwatch clock;
  const auto earlier = static_cast<std::ptrdiff_t>(report.failures.size());
  BenchTable table{"Not measured"};
  harness.attempt(fmt::format("the part {}", part.name), [&] { table = part.measure(harness); });
  std::vector<std::string> notes = harness.take_notes();
  notes.insert(notes.end(), report.failures.begin() + earlier, report.failures.end());
  if (table.rows.empty())
    table.notes.assign(notes.empty() ? 1 : 0, "There is nothing to measure on the backends in use.");
  table.notes.insert(table.notes.end(), notes.begin(), notes.end());
  table.part = part.name;
  table.seconds = clock.seconds();
  return table;
}

BenchHardware hardware(const bench::Harness& harness) {
  return {processor_name(), omp_get_max_threads(), cpu_vectors(),
          harness.has(BackendKind::cuda) ? choose_backend({.kind = BackendKind::cuda}).device : ""};
}

}  // namespace

std::vector<std::string> bench_parts() { return input::names_of(parts); }

BenchReport run_bench(const BenchOptions& options, const BenchWatcher& watcher) {
  const std::vector<std::string> known = bench_parts();
  for (const std::string& name : options.parts) {
    if (std::ranges::count(known, name) > 0) continue;
    throw InputError(
        fmt::format("The benchmark has no part '{}'. Choose from: {}.", name, fmt::join(known, ", ")));
  }
  const Stopwatch clock;
  const ThreadLimit limit(options.threads);
  BenchReport report{.quick = options.quick};
  bench::Harness harness(options, report);
  report.hardware = hardware(harness);
  if (watcher.on_start) watcher.on_start(report.hardware);
  for (const Part& part : parts) {
    if (!is_wanted(part, options, harness)) continue;
    report.tables.push_back(measure(part, harness, report));
    report.seconds = clock.seconds();
    if (watcher.on_part) watcher.on_part(report);
  }
  return report;
}

}  // namespace bladerow
