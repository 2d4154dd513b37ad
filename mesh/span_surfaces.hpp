#pragma once

#include "mesh/block_plan.hpp"
#include "mesh/row_layout.hpp"

namespace bladerow {

/// The spanwise mesh surfaces. Each lies some way below a fraction of the local span, so that a gap keeps its
/// own size where the span changes.
struct Surfaces {
  std::vector<double> fractions;
  std::vector<double> drops;  ///< in m, for the mean tip gap
  std::vector<double> lifts;  ///< for the mean hub gap
  int tip = 0;                ///< as in BladeRange
  int root = -1;
  Gap hub_gap;
  Gap tip_gap;

  double drop(int k, double chord_fraction) const {
    const auto scale = [&](const Gap& gap) {
      return gap.mean() > 0 ? gap.at(chord_fraction) / gap.mean() : 0;
    };
    return drops[k] * scale(tip_gap) - lifts[k] * scale(hub_gap);
  }
  double height(const FlowPath& path, double x, int k, double chord_fraction) const {
    return path.height(x, fractions[k]) - drop(k, chord_fraction);
  }
};

/// Throws InputError if the gaps leave too little of this span, or of the nodes.
Surfaces spanwise_surfaces(const RowLayout& layout, double span);

/// Thins the blade of a plan with one channel to nothing at each gap, over two gaps or its own thickness and
/// at least two cells.
void pinch_ends(BlockPlan& plan, const Surfaces& surfaces);

}  // namespace bladerow
