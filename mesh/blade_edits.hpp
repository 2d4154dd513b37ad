#pragma once

#include "mesh/blade_stack.hpp"

// Changes to a blade that has been stacked.
namespace bladerow {

/// Turns each section about its centroid, in its own surface. Throws as split_loop does.
void restagger(BladeStack& stack, double angle);

/// The blade from a fraction of its meridional chord on, with a new nose.
BladeStack cut_back(BladeStack stack, const FlowPath& path, double start);

/// Whether the radius changes along the trailing edge's direction so fast that a longer blade, with a cusp,
/// would do more work.
bool ends_radially(const BladeStack& stack, const FlowPath& path);

/// Thins each blunt section to a point at its own trailing edge, and returns the length of the longest taper.
double taper_tails(BladeStack& stack);

}  // namespace bladerow
