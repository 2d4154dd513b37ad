#pragma once

#include <optional>
#include <vector>

#include "io/poly_data.hpp"
#include "src/post/fields.hpp"

namespace bladerow {

struct TraceOptions {
  bool upstream_too = true;
  std::optional<double>
      length;  ///< the most to follow in each direction; by default, many times the domain's
};

struct Streamlines {
  PolyData lines;             ///< with the values that Scene lists
  std::vector<Vec3> outside;  ///< the seeds that are not in the flow, in this passage or any other
};

/// Follows the flow in each row's own frame, by fourth-order Runge-Kutta steps of under a cell. A line runs
/// on into the next passage at a periodic face and into the next row at a mixing plane, and slides along a
/// wall.
Streamlines trace_streamlines(const FlowFields& fields, const std::vector<Vec3>& seeds,
                              const TraceOptions& options = {});

/// Points across the inlet: at three depths in each endwall boundary layer, or at three spans if it has none.
std::vector<Vec3> default_seeds(const Solution& solution);

}  // namespace bladerow
