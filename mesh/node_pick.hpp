#pragma once

#include <array>
#include <numeric>
#include <vector>

#include "mesh/block.hpp"

namespace bladerow {

/// Some of a block's nodes: those at each combination of these rising i, j and k. They are numbered as in a
/// block of shape().
struct NodePick {
  std::array<std::vector<int>, 3> along;

  static NodePick all(const Shape& shape) {
    return NodePick().with(0, 0, shape.ni).with(1, 0, shape.nj).with(2, 0, shape.nk);
  }

  /// The same, but along one axis only the indices from `begin` to before `end`.
  NodePick with(std::size_t axis, int begin, int end) const {
    NodePick pick = *this;
    pick.along[axis].resize(end - begin);
    std::iota(pick.along[axis].begin(), pick.along[axis].end(), begin);
    return pick;
  }

  Shape shape() const {
    const auto count = [&](std::size_t axis) { return static_cast<int>(along[axis].size()); };
    return {count(0), count(1), count(2)};
  }
};

}  // namespace bladerow
