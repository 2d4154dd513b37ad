#pragma once

#include "mesh/block.hpp"
#include "mesh/spline.hpp"

namespace bladerow {

/// A blade section as a sheared H-mesh sees it: two sides, each with x rising, over the same range of x.
struct Section {
  Polyline upper;  ///< the side of greater y
  Polyline lower;
  double inlet_angle = 0;  ///< of the camber line, rad
  double exit_angle = 0;

  double leading_x() const { return upper.front().x; }
  double trailing_x() const { return upper.back().x; }
  double axial_chord() const { return trailing_x() - leading_x(); }

  /// The sides as one clockwise loop.
  Polyline loop() const;
  void move(Vec2 by);
};

/// Splits a clockwise loop of close points at its least and greatest x, and leaves the angles at zero.
/// Throws InputError if a side doubles back in x, which an H-mesh cannot follow.
Section split_loop(const Polyline& loop);

/// Chord, throat and angles of a section whose neighbour is `pitch` above it.
SectionFacts section_facts(const Section& section, double pitch);

}  // namespace bladerow
