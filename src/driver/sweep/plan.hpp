#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "io/sweep/points.hpp"

namespace bladerow {

struct PlannedPoint {
  std::size_t point = 0;
  std::optional<std::size_t> parent;  ///< the point that it starts from; none for a cold start
  int rank = 0;
};

/// Decides beforehand who starts from whom, so that no answer depends on which thread was quicker.
/// The points fall into compact groups, each on one rank. A group starts cold in its middle and grows
/// outwards: each point starts from the nearest of those before it. Parents come before their children.
std::vector<PlannedPoint> plan_sweep(const SweepPoints& points, int ranks);

}  // namespace bladerow
