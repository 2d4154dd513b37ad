#pragma once

#include "mesh/spline.hpp"

namespace bladerow {

/// Straightens a passage that turns any way in the (x, r) plane. Straight lines from the hub to the casing
/// meet both about squarely. A point's straightened x is the distance along the mid-line to the one through
/// it, counted so that it starts at the mid-line's true x, and its height is its distance from the hub along
/// that one. Beyond its ends the passage runs straight on.
class Meridian {
 public:
  /// The walls are in the order of the flow. Throws InputError, saying where, if they cross.
  Meridian(const Polyline& hub, const Polyline& casing);

  /// From straightened coordinates to x and r, and back.
  Vec2 place(double x, double height) const;
  Vec2 locate(Vec2 point) const;

  /// The length of the lines across, against the straightened x.
  const Polyline& spans() const { return spans_; }

  /// As Block::mirrored.
  bool mirrored() const { return mirrored_; }

 private:
  void check_walls();

  Polyline hub_;  // the ends of each line across
  Polyline casing_;
  Polyline spans_;
  bool mirrored_ = false;
};

}  // namespace bladerow
