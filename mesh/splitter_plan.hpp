#pragma once

#include "mesh/span_surfaces.hpp"

// Splitters in an H-mesh. All channels share their meridional mesh, so every blade's edges lie on mesh lines.
namespace bladerow {

/// Moves each splitter by whole pitches into the passage beyond the main blade, and sorts them across it.
void order_splitters(RowGeometry& row, const FlowPath& path, double pitch);

/// Lays the blades out between the main one's edges, each as if it were alone in a copy of `plan`, the main
/// one first. `fractions` gives each blade's own chordwise spacing for any count of cells. Throws InputError
/// if a splitter's edge lies outside the main blade's chord or crosses another's.
std::vector<BlockPlan> plan_blades(
    const BlockPlan& plan, const RowGeometry& row, const Surfaces& surfaces,
    const std::function<std::vector<double>(const BladeStack&, int cells)>& fractions);

/// Makes one plan of those, of which the first must now reach from the inlet to the outlet. Throws InputError
/// if two blades touch.
BlockPlan join_channels(std::vector<BlockPlan> blades);

}  // namespace bladerow
