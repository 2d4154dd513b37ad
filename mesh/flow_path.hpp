#pragma once

#include "mesh/spline.hpp"

namespace bladerow {

/// The endwalls, as height against x. Height is r in an annulus and z in a linear cascade; in 2D both walls
/// are at zero.
struct FlowPath {
  Polyline hub = {{0, 0}};
  Polyline casing = {{0, 0}};
  bool annular = false;

  double span(double x) const { return ordinate(casing, x) - ordinate(hub, x); }
  double height(double x, double fraction) const {
    return std::lerp(ordinate(hub, x), ordinate(casing, x), fraction);
  }
  /// Length in the pitchwise direction of one unit of the pitchwise coordinate, y or theta.
  double arm(double height) const { return annular ? height : 1; }
  Vec3 cartesian(double x, double pitchwise, double height) const {
    return annular ? Vec3{x, height * std::cos(pitchwise), height * std::sin(pitchwise)}
                   : Vec3{x, pitchwise, height};
  }
};

}  // namespace bladerow
