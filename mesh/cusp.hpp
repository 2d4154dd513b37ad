#pragma once

#include "mesh/section.hpp"

// The wedge that stands in for the dead air behind a blunt trailing edge.
namespace bladerow {

/// What add_cusp did; all zero on an edge that was already sharp.
struct Cusp {
  double thickness = 0;  ///< of the edge that it replaces
  double length = 0;     ///< beyond that edge, along the camber line
};

/// How far a cusp may reach beyond the edge. It gets the shortest length whatever the room.
struct CuspReach {
  static constexpr double shortest = 3;
  double thicknesses = 6;
  double room = HUGE_VAL;  ///< along x
};

/// Replaces a round or cut-off trailing edge with a wedge that carries both sides on to a point, and leans it
/// until it carries no load in potential flow. The next blade is `pitch` above this one.
Cusp add_cusp(Section& section, double pitch, CuspReach reach = {});

}  // namespace bladerow
