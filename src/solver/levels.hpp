#pragma once

#include <array>
#include <functional>
#include <vector>

#include "mesh/block.hpp"

// The meshes of a multigrid cycle, and the slab of each that a rank works on.
namespace bladerow {

/// A row's finest mesh, whose points may be stored or made on demand.
struct RowMesh {
  Block frame;  ///< the whole block, but for its points
  std::function<Vec3(int i, int j, int k)> point;

  /// As Block::along.
  double along(int i, int k) const { return frame.bent() ? frame.along(i, k) : point(i, 0, k).x; }
};

/// The block must outlive the result.
RowMesh row_mesh(const Block& block);
std::vector<RowMesh> row_meshes(const Mesh& mesh);

/// The planes of constant i that a rank owns, and those that it holds: the same and two ghosts either side.
struct Slab {
  int own_begin = 0;
  int own_end = 0;
  int begin = 0;
  int end = 0;

  int held() const { return end - begin; }
  bool owns(int i) const { return i >= own_begin && i < own_end; }
};

/// One row on one level.
struct LevelRow {
  const RowMesh* finest = nullptr;
  std::array<std::vector<int>, 3> nodes;  ///< along each axis, their indices in the finest mesh
  BladeRange blade;

  Shape shape() const;
  Splitters splitters() const;

  /// The planes i = begin to end - 1 as a block of their own.
  Block block(int begin, int end) const;

  /// A rank owns the same stretch of the row on every level. It may hold no plane of a coarse one.
  Slab slab(int rank, int ranks) const;
};

using Level = std::vector<LevelRow>;

/// Finest first: `count` levels, or as many as leave a useful mesh if that is fewer. The rows must outlive
/// them.
std::vector<Level> make_levels(const std::vector<RowMesh>& rows, int count);

std::size_t node_count(const Level& level);

/// The arrays of an AxisMap.
struct AxisIndices {
  std::vector<int> fine;
  std::vector<int> below;
  std::vector<int> above;
};

/// Between the parts [begin, end) of one axis on two neighbouring levels, each counted from its `begin`.
AxisIndices axis_indices(const std::vector<int>& fine, int fine_begin, int fine_end,
                         const std::vector<int>& coarse, int coarse_begin, int coarse_end);

}  // namespace bladerow
