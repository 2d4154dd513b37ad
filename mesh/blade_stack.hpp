#pragma once

#include "mesh/blade_input.hpp"
#include "mesh/edges.hpp"
#include "mesh/flow_path.hpp"

namespace bladerow {

/// A section and where it lies in the span. In an annulus its y is `radius` times theta.
struct StackedSection {
  Section section;
  Spline upper_height;  ///< against x
  Spline lower_height;
  double radius = 1;
};

/// A blade as sections, hub first. One alone has the same shape at every height.
struct BladeStack {
  std::vector<StackedSection> sections;
  std::vector<double> tensions;  ///< of the loft's splines, between each section and the next
  double lean = 0;  ///< rad; with rising height the blade moves towards +y, and with sweep towards +x
  double sweep = 0;
  double compound_lean = 0;  ///< a parabolic bow: this much more lean at the hub, and less at the casing
  double deviation = 0;  ///< the furthest that any fitted section passes from a given point
  int corners = 0;       ///< the most that any fitted section kept
};

/// Fits or generates the sections of a blade, moved along x by `axial_offset`. `pitch` is in m, or rad in an
/// annulus. Throws InputError for sections that cannot be used.
BladeStack stack_blade(const BladeInput& input, const FlowPath& path, double pitch, double axial_offset);

/// Gives every blunt section a cusp, and returns the thickest.
Cusp add_cusps(BladeStack& stack);

}  // namespace bladerow
