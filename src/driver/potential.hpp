#pragma once

#include <filesystem>

#include "io/case.hpp"
#include "io/summary.hpp"
#include "src/driver/write_results.hpp"

// The incompressible panel solution of a case's section.
namespace bladerow {

struct PotentialOptions {
  int panels = 600;
  double span = 0.5;  ///< which section of a 3D blade
  bool on_gpu = false;
};

/// Throws InputError for a case that is not one stationary row of blades with a given inlet angle.
PotentialResult solve_potential(const Case& setup, const PotentialOptions& options = {});

/// Writes summary.json and surface.csv. A converged result of `run` in the folder is kept in previous/.
WrittenResults write_potential(const Case& setup, const PotentialResult& result,
                               const std::filesystem::path& folder);

}  // namespace bladerow
