#pragma once

#include <algorithm>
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

  /// The line j = 0 at mid-span.
  static NodePick axial_line(const Shape& shape) {
    return all(shape).with(1, 0, 1).with(2, shape.nk / 2, shape.nk / 2 + 1);
  }

  /// pick(shape) for each block.
  template <class Pick>
  static std::vector<NodePick> of_each(const Mesh& mesh, const Pick& pick) {
    std::vector<NodePick> picks;
    for (const Block& block : mesh) picks.push_back(pick(block.shape));
    return picks;
  }

  /// The same, but along one axis only the indices from `begin` to before `end`.
  NodePick with(std::size_t axis, int begin, int end) const {
    NodePick pick = *this;
    pick.along[axis].resize(end - begin);
    std::iota(pick.along[axis].begin(), pick.along[axis].end(), begin);
    return pick;
  }

  /// The place along an axis of the first index picked at or beyond this one.
  int place(std::size_t axis, int index) const {
    return static_cast<int>(std::ranges::lower_bound(along[axis], index) - along[axis].begin());
  }

  BladeRange blade(const BladeRange& whole) const {
    return {place(0, whole.leading), place(0, whole.trailing), place(2, whole.tip),
            whole.root < 0 ? -1 : place(2, whole.root)};
  }

  /// Those of which both sides are picked.
  Splitters splitters(const Splitters& whole) const {
    Splitters picked;
    for (const auto& [j, range] : whole) {
      if (place(1, j + 2) == place(1, j) + 2) picked.add({place(1, j), blade(range)});
    }
    return picked;
  }

  /// Block::distances.
  std::vector<double> distances(const Block& whole) const {
    std::vector<double> picked;
    if (!whole.bent()) return picked;
    for (const int k : along[2]) {
      for (const int i : along[0]) picked.push_back(whole.along(i, k));
    }
    return picked;
  }

  /// The same, but along j only the sides of the blades.
  NodePick sides(const Splitters& splitters) const {
    NodePick pick = *this;
    pick.along[1] = {along[1].front()};
    for (const Splitter& splitter : splitters)
      pick.along[1].insert(pick.along[1].end(), {splitter.j, splitter.j + 1});
    pick.along[1].push_back(along[1].back());
    return pick;
  }

  Shape shape() const {
    const auto count = [&](std::size_t axis) { return static_cast<int>(along[axis].size()); };
    return {count(0), count(1), count(2)};
  }
};

}  // namespace bladerow
