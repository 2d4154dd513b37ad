#pragma once

#include "io/solution.hpp"
#include "mesh/block_plan.hpp"

namespace bladerow {

/// Interpolates a passage's flow on to another mesh of it, or of a passage like it. Edges map to edges and
/// walls to walls, and momentum keeps its axial, pitchwise and spanwise parts. A 2D flow fills a 3D mesh; a
/// 3D one gives a 2D mesh its mid-span.
BlockFlow transfer_flow(const Block& from, const BlockFlow& flow, const Block& to);

/// The same on to a slab of a planned block, which starts at its plane `first`.
BlockFlow transfer_flow(const Block& from, const BlockFlow& flow, const BlockPlan& plan, int first,
                        const Block& slab);

}  // namespace bladerow
