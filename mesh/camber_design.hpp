#pragma once

#include "mesh/blade_stack.hpp"

namespace bladerow {

/// Generates a section from its angles and thicknesses on a bent path, with an elliptical nose and a round
/// tail. `axial_offset` moves edges that are given by x. Throws InputError if an edge is not on the path
/// beyond x = `behind`.
StackedSection camber_section(const CamberDesign& design, const FlowPath& path, double axial_offset,
                              double behind);

}  // namespace bladerow
