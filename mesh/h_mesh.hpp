#pragma once

#include "mesh/blade_stack.hpp"
#include "mesh/block_plan.hpp"

namespace bladerow {

/// The inlet, both edges of a blade, a node between them, and the outlet.
inline constexpr int fewest_axial_nodes = 5;

/// One row's share of the machine.
struct RowLayout {
  Shape nodes;
  double pitch = 0;  ///< m, or rad in an annulus
  double tip_gap = 0;
  double inlet_x = 0;
  double outlet_x = 0;
  double wall_cell = 0;  ///< the first node's height above a wall with friction; 0 if inviscid
  std::array<bool, 2> endwall_friction{};  ///< of the hub and the casing
};

/// Plans the sheared H-mesh of one passage between two planes of constant x. `meshed` is `given` with any
/// cusps; with no sections the passage is empty. Throws InputError if neighbouring blades intersect or there
/// are too few nodes.
BlockPlan plan_h_mesh(const BladeStack& given, const BladeStack& meshed, const FlowPath& path,
                      const RowLayout& layout);

}  // namespace bladerow
