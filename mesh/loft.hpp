#pragma once

#include "mesh/blade_stack.hpp"

namespace bladerow {

/// Where a pitchwise line meets the two sides of a blade, which are given as y or theta.
struct Station {
  double x = 0;
  double height = 0;
  double upper = 0;
  double lower = 0;
};

/// The line up a blade's span at one fraction of the axial chord: a spline through the sections, which runs
/// straight on where they stop short of an endwall. It refers to the stack and the path.
class LoftLine {
 public:
  /// Throws InputError if the sections cross each other.
  LoftLine(const BladeStack& stack, const FlowPath& path, double chord_fraction);

  /// Where the line meets the surface that lies `drop` metres below a fraction of the local span.
  Station at(double span_fraction, double drop = 0) const;

  /// The point whose height is a `share` of the way from a section's to the next one's.
  Station between(std::size_t section, double share) const;

 private:
  double x_at(double height) const;
  Station station(double x, double height) const;

  const BladeStack& stack_;
  const FlowPath& path_;
  std::vector<double> heights_;  // of the sections
  Spline x_;                     // against height
  Spline upper_;                 // y, or r times theta
  Spline lower_;
  double least_thickness_ = 0;
  double root_ = 0;  // the height from which lean and sweep count
  double span_ = 0;  // there
};

/// From the leading to the trailing edge, closer together at both.
std::vector<LoftLine> loft_lines(const BladeStack& stack, const FlowPath& path, int parts);

/// The slopes, d(y or theta)/dx, of the camber line at the leading edge (x) and trailing edge (y).
Vec2 edge_slopes(const BladeStack& stack, const FlowPath& path, const Station& leading,
                 const Station& trailing);

/// The blade on one spanwise surface, as meridional distance against pitchwise distance at the mean radius.
struct UnrolledSection {
  Section section;  ///< starting at the leading edge's x
  double arm = 1;   ///< that radius; 1 in a linear cascade
};
UnrolledSection unrolled_section(const BladeStack& stack, const FlowPath& path, double span_fraction);

/// Facts of the blade on the surfaces at these fractions of the span. `pitch` is in m, or rad in an annulus.
/// The edges are at the flow path's x. With `splitters`, in order across the passage, the throat may be the
/// sum of the channels' own. In a bent passage the chord is the length of the camber line.
std::vector<SectionFacts> loft_facts(const BladeStack& stack, const FlowPath& path, double pitch,
                                     const std::vector<double>& span_fractions,
                                     const std::vector<BladeStack>& splitters = {});

}  // namespace bladerow
