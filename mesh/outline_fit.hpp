#pragma once

#include "mesh/blade_input.hpp"
#include "mesh/spline.hpp"

namespace bladerow {

/// Moves points, by no more than their `noise` explains, so that the curvature of a line through them varies
/// smoothly. The ends stay put, and `overlap` points at each only guide the rest. `size` is about the chord.
/// Returns the largest distance moved across the line.
double fair(Polyline& points, int overlap, double noise, double size);

struct FittedOutline {
  Polyline loop;         ///< clockwise, with points so close that it can stand for the spline
  double deviation = 0;  ///< the furthest that the curve passes from a given point
  int corners = 0;
  Polyline points;  ///< those that were given, as a loop
};

/// Fits a spline between the outline's true corners. Throws InputError as tidy_outline does.
FittedOutline fit_outline(const Outline& outline);

}  // namespace bladerow
