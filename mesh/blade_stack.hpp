#pragma once

#include "mesh/blade_input.hpp"
#include "mesh/cusp.hpp"
#include "mesh/edges.hpp"
#include "mesh/flow_path.hpp"

namespace bladerow {

/// A section and where it lies in the span. In an annulus its y is `radius` times theta. In a bent passage
/// its x is `radius` times the integral of dm / r, so that angles are true all along it.
struct StackedSection {
  Section section;
  Spline upper_height;  ///< against the flow path's x
  Spline lower_height;
  double radius = 1;
  Polyline to_path;  ///< only in a bent passage: the flow path's x against the section's, and the reverse
  Polyline from_path;
  double exit_scale = 1;  ///< true lengths over the section's, at the trailing edge

  double path_x(double x) const { return to_path.empty() ? x : ordinate(to_path, x); }
  double section_x(double x) const { return from_path.empty() ? x : ordinate(from_path, x); }
  /// The flow path's x at a fraction of the way from the leading to the trailing edge.
  double x_at(double fraction) const {
    return std::lerp(path_x(section.leading_x()), path_x(section.trailing_x()), fraction);
  }

  /// Sets the radius and the two tables from the heights, for a section that lies from `from` to `to` on a
  /// bent path. Half way along, the two kinds of x are equal.
  void map_conformally(const FlowPath& path, double from, double to);
};

/// A blade as sections, hub first. One alone has the same shape at every height.
struct BladeStack {
  std::vector<StackedSection> sections;
  std::vector<double> tensions;  ///< of the loft's splines, between each section and the next
  double lean = 0;  ///< rad; with rising height the blade moves towards +y, and with sweep towards +x
  double sweep = 0;
  double compound_lean = 0;  ///< a parabolic bow: this much more lean at the hub, and less at the casing
  double deviation = 0;      ///< the furthest that any fitted section passes from a given point
  int corners = 0;           ///< the most that any fitted section kept
  double turn = 0;           ///< moves the whole blade in y, or theta
};

/// Fits or generates the sections of a blade, moved along x by `axial_offset`. `pitch` is in m, or rad in an
/// annulus. Edges that are given by a radius or an x are sought beyond the path's x = `behind`. Throws
/// InputError for sections that cannot be used.
BladeStack stack_blade(const BladeInput& input, const FlowPath& path, double pitch, double axial_offset,
                       double behind = -HUGE_VAL);

/// Gives every blunt section a cusp, and returns the thickest.
Cusp add_cusps(BladeStack& stack, double pitch, CuspReach reach);

}  // namespace bladerow
