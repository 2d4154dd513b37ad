#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "src/driver/build_mesh.hpp"
#include "src/driver/machine.hpp"
#include "src/driver/memory.hpp"
#include "src/driver/write_results.hpp"

namespace bladerow {

struct RunRequest {
  BackendOptions backend;
  std::optional<long> steps;
  std::filesystem::path folder;     ///< empty to write nothing
  std::filesystem::path restart;    ///< a stored result or its folder, to carry on from
  const Solution* start = nullptr;  ///< or a result in memory
  bool keep_restart = true;         ///< as in SolveControl
  bool shared = false;              ///< among all the ranks, which must make the same request
  const BuiltMesh* mesh = nullptr;  ///< or else the whole mesh, if it is built already and known to fit
  std::optional<Trial> trial;
};

/// How a caller follows a run. Every member is optional.
struct RunWatcher {
  /// Called once all the input has passed its checks, just before the solve. The mesh has no points.
  std::function<void(const BuiltMesh&, const BackendChoice&)> on_start;
  std::function<void(const std::string&)> on_note;
  std::function<void(const HistorySample&)> on_sample;
  std::function<bool()> should_stop;
};

struct RunOutcome {
  Solution solution;       ///< this rank's slabs
  WrittenResults written;  ///< on the first rank, if there is a folder
};

/// Checks the folder and the memory, meshes, solves and writes. InputError means that nothing was written.
RunOutcome run_case(const Case& setup, const RunRequest& request, const RunWatcher& watcher = {});

/// A user's text made safe as one folder name, and cut short if it is long.
std::string safe_name(const std::string& text);

/// results/<safe name>.
std::filesystem::path default_folder(const std::string& case_name);

}  // namespace bladerow
