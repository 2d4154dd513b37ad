#pragma once

#include "mesh/block.hpp"
#include "mesh/flow_path.hpp"

namespace bladerow {

/// One pitchwise mesh line of a channel. x and height are the flow path's, and the rest are y or theta.
struct PitchLine {
  double x = 0;
  double height = 0;
  double first = 0;       ///< at its first j
  double last = 0;        ///< at its last
  double first_kink = 0;  ///< the part of `first` that fades away from the wall
  double last_kink = 0;
};

/// All that fixes a block's points, in the memory of a few of its planes. Any slab can be filled from it.
struct BlockPlan {
  Block frame;  ///< the whole block, but for its points
  FlowPath path;
  std::vector<PitchLine> lines;  ///< at (channel * nk + k) * ni + i
  /// For each j, across its channel: one list for each i, or one for them all.
  std::vector<std::vector<double>> pitch_fractions;
  double edge_shift = 0;  ///< the furthest that a splitter's edge was moved to share a mesh line with another

  const PitchLine& line(int i, int k, int channel = 0) const {
    return lines[static_cast<std::size_t>(channel * frame.shape.nk + k) * frame.shape.ni + i];
  }
  PitchLine& line(int i, int k, int channel = 0) {
    return lines[static_cast<std::size_t>(channel * frame.shape.nk + k) * frame.shape.ni + i];
  }
  double arm(const PitchLine& line) const { return path.arm(line.x, line.height); }
  Vec3 point(int i, int j, int k) const;
};

/// The kinks fade as this power of the distance to the opposite wall.
inline constexpr int kink_fade_power = 5;

/// The planes i = first to first + count - 1 as a block, whose point 0 is the whole block's point `first`.
/// Its blade range is counted from there too, and so may lie partly or wholly outside it.
Block fill_block(const BlockPlan& plan, int first, int count);

inline Block fill_block(const BlockPlan& plan) { return fill_block(plan, 0, plan.frame.shape.ni); }

}  // namespace bladerow
