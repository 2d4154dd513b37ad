#pragma once

#include "mesh/blade_input.hpp"
#include "mesh/spline.hpp"

namespace bladerow {

struct FittedOutline {
  Polyline loop;         ///< clockwise, with points so close that it can stand for the spline
  double deviation = 0;  ///< the furthest that the curve passes from a given point
  int corners = 0;
};

/// Fits a spline between the outline's true corners. Throws InputError as tidy_outline does.
FittedOutline fit_outline(const Outline& outline);

}  // namespace bladerow
