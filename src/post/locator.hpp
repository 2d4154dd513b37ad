#pragma once

#include <array>
#include <vector>

#include "mesh/block.hpp"

namespace bladerow {

/// A point in the coordinates that suit its block: x, then y or theta, then z or r.
Vec3 to_passage_coordinates(const Block& block, const Vec3& point);
Vec3 from_passage_coordinates(const Block& block, const Vec3& coordinates);

/// Where a point is in a block, or in any of its pitchwise copies.
struct Place {
  enum class Zone { flow, upstream, downstream, endwall, blade };

  std::array<int, 3> cell{};
  std::array<double, 3> fraction{};  ///< of the cell, along i, j and k
  double passage = 0;                ///< a whole number of pitches
  Zone zone = Zone::flow;            ///< for a point outside the flow, the rest describes a near one inside
  Vec3 coordinates;
};

/// Finds points in an H-mesh: first in the meridional plane, where j plays no part, and then along j.
class Locator {
 public:
  explicit Locator(const Block& block);

  /// Walks from a place, so it is quickest when that is near.
  Place find(const Vec3& coordinates, const Place& from = {}) const;

  /// The coordinates of a node, with theta continuous over the block.
  Vec3 node_coordinates(int i, int j, int k) const;

  /// Interpolates a function of the node's number.
  template <class Nodal>
  auto interpolate(const Place& place, const Nodal& nodal) const {
    decltype(nodal(std::size_t{})) sum{};
    const auto [i, j, k] = place.cell;
    for (int corner = 0; corner < (block_.two_dimensional() ? 4 : 8); ++corner) {
      const std::array<int, 3> offset = {corner % 2, corner / 2 % 2, corner / 4};
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis)
        weight *= offset[axis] == 1 ? place.fraction[axis] : 1 - place.fraction[axis];
      sum = sum + weight * nodal(block_.shape.index(i + offset[0], j + offset[1], k + offset[2]));
    }
    return sum;
  }

 private:
  Vec2 meridional(int i, int k) const;
  void find_meridional(Place& place) const;
  void find_pitchwise(Place& place) const;

  const Block& block_;
  std::vector<Vec3> first_face_;  ///< coordinates at j = 0, i varying fastest
};

}  // namespace bladerow
