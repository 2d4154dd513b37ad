#pragma once

#include "mesh/blade_stack.hpp"

namespace bladerow {

/// A row's blades. With no sections the passage is empty.
struct RowGeometry {
  BladeStack given;
  BladeStack meshed;  ///< with any cusp
  /// The same for each splitter, in order across the passage from the main blade.
  std::vector<BladeStack> given_splitters;
  std::vector<BladeStack> meshed_splitters;
};

/// One row's share of the machine.
struct RowLayout {
  Shape nodes;       ///< each splitter adds a pitchwise node, since it has two sides
  double pitch = 0;  ///< m, or rad in an annulus
  Gap hub_gap;
  Gap tip_gap;
  Polyline inlet;  ///< the flow path's x against the fraction of the span
  Polyline outlet;
  double wall_cell = 0;  ///< the first node's height above a wall with friction; 0 if inviscid
  std::array<bool, 2> endwall_friction{};  ///< of the hub and the casing
};

}  // namespace bladerow
