#pragma once

#include <array>
#include <vector>

#include "mesh/block.hpp"

namespace bladerow {

/// The distance from the nodes of a passage to its nearest wall with friction.
class WallDistance {
 public:
  /// `sides` is the whole passage with only the j of its blades' sides. `endwalls` says which of the hub and
  /// the casing count.
  WallDistance(Block sides, std::array<bool, 2> endwalls);

  /// Along the pitchwise line (i, k) of `part`, whose plane 0 is the passage's plane `first`.
  std::vector<double> line(const Block& part, int first, int i, int k) const;

 private:
  Vec3 facing_passage(const Vec3& point, int i, int k) const;
  double to_endwall(const Vec3& point, int k, int& near) const;
  double to_blade(const Vec3& point, const BladeWall& wall, int k, int& near) const;

  Block sides_;
  std::vector<BladeWall> blades_;
  std::array<bool, 2> endwalls_;
};

}  // namespace bladerow
