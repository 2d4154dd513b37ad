#pragma once

#include "mesh/spline.hpp"

namespace bladerow {

/// Moves points, by no more than their `noise` explains, so that the curvature of a line through them varies
/// smoothly. The ends stay put, and `overlap` points at each only guide the rest. `size` is about the chord.
/// Returns the largest distance moved across the line.
double fair(Polyline& points, int overlap, double noise, double size);

}  // namespace bladerow
