#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/sweep/rows.hpp"
#include "src/driver/solve_case.hpp"

namespace bladerow {

struct SweepRequest {
  std::filesystem::path case_file;
  std::vector<std::string> settings;  ///< for every point, before its own
  SweepPoints points;
  BackendOptions backend;
  std::optional<long> steps;
  std::filesystem::path folder;  ///< empty for results/<name>, or for a map results/<name>/map
  std::optional<int> jobs;       ///< points solved at once, on each rank
  bool cold = false;             ///< start no point from another
  bool fresh = false;            ///< solve again the points that the folder already holds
  int line_points = 0;           ///< in a compressor's map, on each speed line; else 0
};

/// Makes it a map: at each speed, in per cent of the case's, so many points from choke to the last steady
/// one.
void ask_for_map(SweepRequest& request, const std::vector<double>& speeds, int line_points);

struct SweepProgress {
  std::size_t total = 0;
  std::size_t finished = 0;
  std::size_t resumed = 0;  ///< of the finished, those that the folder already held
  std::size_t failed = 0;   ///< of the finished
  double seconds_left = no_figure;
};

/// Every member is optional. Any thread may call should_stop; the others come on the caller's.
struct SweepWatcher {
  /// Called once the input has passed its checks, with the first valid point's case.
  std::function<void(const Case&, const BackendChoice&, int jobs)> on_start;
  std::function<void(const SweepProgress&)> on_progress;
  std::function<bool()> should_stop;
};

struct SweepOutcome {
  std::vector<SweepRow> rows;  ///< in the order asked for. Only rank 0 has them all.
  SweepProgress progress;
  std::filesystem::path folder;
  std::vector<std::string> files;
};

/// Solves each point that the folder does not yet hold, and writes sweep.csv and the page of curves. Every
/// rank calls it. A point that fails is a row like any other. InputError means that no point is a valid case,
/// and that nothing was written; after a MachineError the finished points are kept.
SweepOutcome run_sweep(const SweepRequest& request, const SweepWatcher& watcher = {});

}  // namespace bladerow
