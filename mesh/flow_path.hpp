#pragma once

#include <memory>
#include <string>

#include "mesh/meridian.hpp"

namespace bladerow {

/// The endwalls, as height against x. Height is r in an annulus and z in a linear cascade; in 2D both walls
/// are at zero. In a bent passage x and height are instead the straightened ones of its Meridian.
struct FlowPath {
  Polyline hub = {{0, 0}};
  Polyline casing = {{0, 0}};
  bool annular = false;
  std::shared_ptr<const Meridian> bend;

  /// Throws as Meridian does.
  static FlowPath bent(const Polyline& hub, const Polyline& casing);

  double span(double x) const { return ordinate(casing, x) - ordinate(hub, x); }
  double height(double x, double fraction) const {
    return std::lerp(ordinate(hub, x), ordinate(casing, x), fraction);
  }
  /// The true x, and r or z.
  Vec2 meridional(double x, double height) const { return bend ? bend->place(x, height) : Vec2{x, height}; }
  /// Length in the pitchwise direction of one unit of the pitchwise coordinate, y or theta.
  double arm(double x, double height) const { return annular ? meridional(x, height).y : 1; }
  Vec3 cartesian(double x, double pitchwise, double height) const {
    const Vec2 at = meridional(x, height);
    return annular ? Vec3{at.x, at.y * std::cos(pitchwise), at.y * std::sin(pitchwise)}
                   : Vec3{x, pitchwise, height};
  }
  /// For a message: "x = 0.1 m", and in a bent passage r too.
  std::string where(double x, double height) const;
};

}  // namespace bladerow
