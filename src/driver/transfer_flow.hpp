#pragma once

#include "io/solution.hpp"

namespace bladerow {

/// Interpolates a passage's flow on to another mesh of it, or of a passage like it. Edges map to edges and
/// walls to walls, and momentum keeps its axial, pitchwise and spanwise parts. A 2D flow fills a 3D mesh; a 3D
/// one gives a 2D mesh its mid-span.
BlockFlow transfer_flow(const Block& from, const BlockFlow& flow, const Block& to);

}  // namespace bladerow
