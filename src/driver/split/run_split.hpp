#pragma once

#include "src/driver/run_case.hpp"

namespace bladerow {

/// run_case with the mesh shared among the ranks, which must all call it with the same case and request. The
/// request needs a folder, and cannot start from memory. The mesh shown to the watcher has no points, the
/// solution is this rank's slabs, and only the first rank gets the figures.
RunOutcome run_split(const Case& setup, const RunRequest& request, const RunWatcher& watcher = {});

}  // namespace bladerow
