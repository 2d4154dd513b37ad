#pragma once

#include "mesh/blade_input.hpp"
#include "mesh/section.hpp"

namespace bladerow {

/// Bends and thickens a section. Each point keeps its x, and the centroid its y; with no change asked for,
/// nothing moves. Throws InputError if a bend would turn the camber line all but square to the axis.
void reshape(Section& section, const Reshaping& change);

/// What a designer measures on a section besides its SectionFacts.
struct SectionSizes {
  double stagger = 0;        ///< of the line between the camber line's ends
  double max_thickness = 0;  ///< the diameter of the largest circle inside
  double area = 0;
  double trailing_edge_thickness = 0;  ///< where a cusp would start; 0 if sharp
};

SectionSizes section_sizes(const Section& section);

}  // namespace bladerow
