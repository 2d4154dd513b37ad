#pragma once

#include "mesh/block_plan.hpp"

namespace bladerow {

/// The worst value of a measure, and the lowest corner of the cell that has it.
struct WorstCell {
  double value = 0;
  int i = 0;
  int j = 0;
  int k = 0;
  Vec3 position;
};

struct MeshQuality {
  WorstCell skew;  ///< rad by which two mesh lines miss a right angle, measured through the cell's middle
  WorstCell stretching;  ///< the larger over the smaller of two neighbouring cells' extents along a mesh line
  WorstCell aspect;      ///< a cell's longest dimension over its shortest
  double mean_skew = 0;
  std::size_t folded_cells = 0;  ///< cells that are inside out
};

MeshQuality mesh_quality(const Block& block);

/// The same without ever holding the points.
MeshQuality mesh_quality(const BlockPlan& plan);

/// Whether any cell is inside out, found at a fraction of the cost. In a sheared mesh the cells of a
/// pitchwise line fold together, so only the first of each is tried.
bool has_folded_cells(const BlockPlan& plan);

}  // namespace bladerow
