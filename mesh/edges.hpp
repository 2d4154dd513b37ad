#pragma once

#include <optional>

#include "mesh/section.hpp"

// The two edges of a section: which way they point, and where a blunt one begins.
namespace bladerow {

/// Sets the section's angles to those of its camber line at the edges. Given the loop of `points` that it was
/// fitted to, it does not trust the shape of a nose that they are too few to show.
void measure_metal_angles(Section& section, const Polyline& points = {});

/// Where the two sides meet a round or cut-off trailing edge, and their directions there.
struct Shoulders {
  Vec2 upper, lower;
  double upper_angle = 0;
  double lower_angle = 0;
  double depth = 0;  ///< ahead of the edge's tip

  Vec2 middle() const { return 0.5 * (upper + lower); }
  double thickness() const { return norm(upper - lower); }
  double angle() const { return (upper_angle + lower_angle) / 2; }
};

/// None on a sharp edge.
std::optional<Shoulders> find_shoulders(const Section& section);

}  // namespace bladerow
