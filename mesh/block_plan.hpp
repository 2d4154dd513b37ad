#pragma once

#include "mesh/block.hpp"
#include "mesh/flow_path.hpp"

namespace bladerow {

/// One pitchwise mesh line. All but x and height are y, or theta in an annulus.
struct PitchLine {
  double x = 0;
  double height = 0;
  double first = 0;       ///< at j = 0
  double last = 0;        ///< at j = nj - 1
  double first_kink = 0;  ///< the part of `first` that fades away from the wall
  double last_kink = 0;
};

/// All that fixes a block's points, in the memory of a few of its planes. Any slab can be filled from it.
struct BlockPlan {
  Block frame;  ///< the whole block, but for its points
  FlowPath path;
  std::vector<PitchLine> lines;  ///< at k * ni + i
  /// For each j: one list for each i, or one for them all.
  std::vector<std::vector<double>> pitch_fractions;

  const PitchLine& line(int i, int k) const {
    return lines[static_cast<std::size_t>(k) * frame.shape.ni + i];
  }
  PitchLine& line(int i, int k) { return lines[static_cast<std::size_t>(k) * frame.shape.ni + i]; }
  Vec3 point(int i, int j, int k) const;
};

/// The kinks fade as this power of the distance to the opposite wall.
inline constexpr int kink_fade_power = 5;

/// The planes i = first to first + count - 1 as a block, whose point 0 is the whole block's point `first`.
/// Its blade range is counted from there too, and so may lie partly or wholly outside it.
Block fill_block(const BlockPlan& plan, int first, int count);

inline Block fill_block(const BlockPlan& plan) { return fill_block(plan, 0, plan.frame.shape.ni); }

}  // namespace bladerow
