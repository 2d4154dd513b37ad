#pragma once

#include "mesh/section.hpp"

// The two edges of a section: which way they point, and the cusp that sharpens a blunt one.
namespace bladerow {

/// Sets the section's angles to those of its camber line at the edges. Given the loop of `points` that it was
/// fitted to, it does not trust the shape of a nose that they are too few to show.
void measure_metal_angles(Section& section, const Polyline& points = {});

/// What add_cusp did; all zero on an edge that was already sharp.
struct Cusp {
  double thickness = 0;  ///< of the edge that it replaces
  double length = 0;     ///< beyond that edge, along the camber line
};

/// Replaces a round or cut-off trailing edge with a wedge that carries both sides on to a point.
Cusp add_cusp(Section& section);

}  // namespace bladerow
