#pragma once

#include <array>

#include "mesh/blade_stack.hpp"

namespace bladerow {

/// Triangles that run anticlockwise seen from outside. The points are distinct even in single precision.
struct TriangleMesh {
  std::vector<Vector3<float>> points;
  std::vector<std::array<int, 3>> triangles;
};

/// The closed surface of one blade, from the hub to the casing less the gaps, within `tolerance` metres of
/// the lofted surface. Throws InputError if that would take many millions of triangles.
TriangleMesh tessellate_blade(const BladeStack& stack, const FlowPath& path, Gap tip_gap, Gap hub_gap,
                              double tolerance);

}  // namespace bladerow
