#pragma once

#include "mesh/block.hpp"

// Second-order derivatives at the nodes of a block, by the chain rule, for the CPU and the GPU.
namespace bladerow {

/// A block's geometry, with its points wherever the caller keeps them.
struct BlockView {
  Shape shape;
  BladeRange blade;
  const Vec3* points = nullptr;
  double shift = 0;  ///< the move to the next passage is this along y, and a turn about x
  double cosine = 1;
  double sine = 0;
  Splitters splitters;

  /// A vector, or a point, as it is in the passage before (-1), this one (0) or the next (1).
  BLADEROW_INLINE Vec3 vector_in(int passage, const Vec3& vector) const {
    return passage == 0 ? vector : turn_about_x(vector, cosine, passage * sine);
  }
  BLADEROW_INLINE Vec3 point_in(int passage, std::size_t node) const {
    return vector_in(passage, points[node]) + Vec3{0, passage * shift, 0};
  }
};

inline BlockView view_of(const Block& block) {
  const double angle = block.annular ? block.pitch : 0;
  return {block.shape,     block.blade,     block.points.data(), block.annular ? 0 : block.pitch,
          std::cos(angle), std::sin(angle), block.splitters};
}

/// The derivative along one index, as a weighted sum over nodes of this passage or its neighbours.
struct Difference {
  int count = 0;
  std::size_t node[4] = {};
  double weight[4] = {};
  int passage[4] = {};
};

/// At `node`, which is number `place` of `size` along a line whose nodes are `stride` apart.
BLADEROW_INLINE Difference difference_along(std::size_t node, std::size_t stride, int place, int size) {
  if (size == 1) return {};
  if (place > 0 && place < size - 1) return {2, {node - stride, node + stride}, {-0.5, 0.5}, {}};
  // The four-point formula has the leading error of the central one, so that a derivative of a derivative is
  // second-order up to the boundary.
  Difference result = size == 2   ? Difference{2, {}, {-1, 1}, {}}
                      : size == 3 ? Difference{3, {}, {-1.5, 2, -0.5}, {}}
                                  : Difference{4, {}, {-2, 3.5, -2, 0.5}, {}};
  for (int n = 0; n < result.count; ++n) {
    result.node[n] = place == 0 ? node + n * stride : node - n * stride;
    if (place != 0) result.weight[n] = -result.weight[n];
  }
  return result;
}

/// Where there is no blade, a pitchwise line runs on into the next channel.
BLADEROW_INLINE Difference pitchwise_difference(const BlockView& block, int i, int j, int k) {
  const Shape& shape = block.shape;
  const Channel channel = block.splitters.channel(block.splitters.channel_of(j), shape.nj, block.blade);
  const bool low = j == channel.first && channel.low.twin(i, k);
  if (!low && !(j == channel.last && channel.high.twin(i, k)))
    return difference_along(shape.index(i, j, k), shape.ni, j - channel.first,
                            channel.last - channel.first + 1);
  const int lower = low ? (j + shape.nj - 1) % shape.nj : j;
  return {2,
          {shape.index(i, lower - 1, k), shape.index(i, (lower + 2) % shape.nj, k)},
          {-0.5, 0.5},
          {j == 0 ? -1 : 0, j == shape.nj - 1 ? 1 : 0}};
}

/// The gradient of f at a node is the sum over the three axes of index_gradient times f's difference.
struct NodeDifferences {
  Difference along[3];
  Vec3 index_gradient[3];
};

BLADEROW_INLINE NodeDifferences differences_at(const BlockView& block, std::size_t node) {
  const Shape& shape = block.shape;
  const auto [i, j, k] = shape.indices(node);
  NodeDifferences result{{difference_along(node, 1, i, shape.ni), pitchwise_difference(block, i, j, k),
                          difference_along(node, shape.index(0, 0, 1), k, shape.nk)},
                         {}};
  Vec3 tangent[3] = {{}, {}, {0, 0, shape.nk == 1 ? 1.0 : 0.0}};
  for (int axis = 0; axis < 3; ++axis) {
    const Difference& along = result.along[axis];
    for (int n = 0; n < along.count; ++n) {
      tangent[axis] = tangent[axis] + along.weight[n] * block.point_in(along.passage[n], along.node[n]);
    }
  }
  const double inverse_volume = 1 / dot(tangent[0], cross(tangent[1], tangent[2]));
  for (int axis = 0; axis < 3; ++axis) {
    result.index_gradient[axis] = inverse_volume * cross(tangent[(axis + 1) % 3], tangent[(axis + 2) % 3]);
  }
  return result;
}

}  // namespace bladerow
