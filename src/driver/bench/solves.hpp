#pragma once

#include <optional>

#include "src/driver/bench/harness.hpp"

namespace bladerow::bench {

/// A solve is given up after this many work units, so that one that never settles cannot hold up the rest.
inline constexpr double most_work_units = 10000;

/// What one real solve cost.
struct SolveCost {
  RunRecord record;
  double mesh_seconds = 0;
  double setup_seconds = 0;  ///< all but meshing and stepping: first guess, metrics, upload and download
  double host_bytes_per_node = not_measured;  ///< while stepping, with the mesh's points
  double device_bytes_per_node = not_measured;
};

/// Meshes and solves, to convergence or for so many steps. It is empty if the run did not fit or failed.
std::optional<SolveCost> measure_solve(Harness& harness, const Case& setup, const BackendChoice& choice,
                                       std::optional<long> steps = {});

}  // namespace bladerow::bench
