#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "src/driver/build_mesh.hpp"
#include "src/driver/solve_case.hpp"
#include "src/driver/write_results.hpp"

namespace bladerow {

struct RunRequest {
  BackendOptions backend;
  std::optional<long> steps;
  std::filesystem::path folder;     ///< empty to write nothing
  std::filesystem::path restart;    ///< a stored result or its folder, to carry on from
  const Solution* start = nullptr;  ///< or a result in memory
};

/// How a caller follows a run. Every member is optional.
struct RunWatcher {
  /// Called once all the input has passed its checks, just before the solve.
  std::function<void(const BuiltMesh&, const BackendChoice&)> on_start;
  std::function<void(const std::string&)> on_note;
  std::function<void(const HistorySample&)> on_sample;
  std::function<bool()> should_stop;
};

struct RunOutcome {
  Solution solution;
  WrittenResults written;  ///< with no folder, only the figures and the time
};

/// Checks the folder and the memory, meshes, solves and writes. InputError means that nothing was written.
RunOutcome run_case(const Case& setup, const RunRequest& request, const RunWatcher& watcher = {});

/// What a request and a watcher ask of a solve, but for its start. `save` writes a checkpoint.
SolveControl watched_control(const RunRequest& request, const RunWatcher& watcher,
                             const std::function<void(const Solution&)>& save);

/// build_mesh, after refusing a mesh that this machine's memory could not even hold.
BuiltMesh build_mesh_if_it_fits(const Case& setup);

/// A user's text made safe as one folder name, and cut short if it is long.
std::string safe_name(const std::string& text);

/// results/<safe name>.
std::filesystem::path default_folder(const std::string& case_name);

std::size_t node_count(const Case& setup);

/// OpenMP's default, but only this rank's share of it if the ranks on this machine may run on the same cores.
int default_threads();

/// Makes this many threads the calling thread's OpenMP default while it lives.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::optional<int> threads);
  ~ThreadLimit();
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;

 private:
  int before_;
};

}  // namespace bladerow
