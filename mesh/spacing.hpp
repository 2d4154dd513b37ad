#pragma once

#include <vector>

#include "mesh/section.hpp"

// Where the nodes go along each mesh line. Every rule scales with the count, so refined meshes are similar.
namespace bladerow {

/// Cells ahead of, along and behind a blade.
struct Stretches {
  int ahead = 0;
  int along = 0;
  int behind = 0;
};

/// Shares out at least 4 cells, given the lengths ahead and behind in axial chords. The first two stretches
/// are multiples of 8, 4 or 2 where there are cells enough, so that multigrid keeps both edges.
Stretches share_cells(int cells, double ahead, double behind);

/// Rising fractions from 0 to 1 whose first and last cells are about these multiples of the mean.
std::vector<double> clustered(int cells, double first, double last);

/// Rising distances from 0 to `length`, whose cells grow smoothly from one of size `neighbour` before them.
std::vector<double> growing(int cells, double neighbour, double length);

/// Fractions of a section's axial chord, close at both edges and where the sides are steep.
std::vector<double> chord_fractions(int cells, const Section& section, bool viscous);

}  // namespace bladerow
