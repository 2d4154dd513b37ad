#pragma once

#include "mesh/block_plan.hpp"

// Where the nodes go across the boundary layers and the wake of viscous flow.
namespace bladerow {

/// Rising fractions from 0 to 1 whose first and last cells are these parts of the whole, or as near to that
/// as the cells allow without growing steeply.
std::vector<double> stretched(int cells, double first, double last);

/// BlockPlan::pitch_fractions across one channel, for a blade whose first nodes should stand `wall_cell`
/// metres off it. The plan must have its lines.
std::vector<std::vector<double>> wall_fractions(const BlockPlan& plan, int channel, double wall_cell);

}  // namespace bladerow
