#pragma once

#include "mesh/block_plan.hpp"
#include "mesh/row_layout.hpp"

namespace bladerow {

/// The inlet, both edges of a blade, a node between them, and the outlet.
inline constexpr int fewest_axial_nodes = 5;

/// Plans the sheared H-mesh of one passage. Throws InputError if neighbouring blades intersect or there are
/// too few nodes.
BlockPlan plan_h_mesh(const RowGeometry& row, const FlowPath& path, const RowLayout& layout);

}  // namespace bladerow
