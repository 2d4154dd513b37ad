#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/bench_report.hpp"
#include "src/driver/solve_case.hpp"

namespace bladerow {

struct BenchOptions {
  bool quick = false;                            ///< tiny meshes, whose figures mean little
  std::vector<std::string> parts;                ///< empty for all but the optional ones
  BackendKind backend = BackendKind::automatic;  ///< `automatic` is every one that is present
  std::optional<int> threads;
  std::optional<Case> cpu_case;   ///< for the part `cpu`, in place of its own turbine
  std::filesystem::path program;  ///< the bladerow program, which the part `command` runs
};

/// Each member is optional.
struct BenchWatcher {
  std::function<void(const BenchHardware&)> on_start;
  std::function<void(const BenchReport&)> on_part;  ///< with the report so far; the last table is new
};

/// In the order in which they run.
std::vector<std::string> bench_parts();

/// Throws InputError for an unknown part, or for CUDA with no usable GPU. A measurement that fails is
/// recorded in the report, and the rest go on. It sets BLADEROW_VECTORS for a
/// while, so no other thread may be solving.
BenchReport run_bench(const BenchOptions& options, const BenchWatcher& watcher = {});

}  // namespace bladerow
