#include "mesh/block_plan.hpp"

namespace bladerow {
namespace {

double fading(double share) {
  double power = 1;
  for (int n = 1; n < kink_fade_power; ++n) power *= share;
  return share * (1 - power);
}

}  // namespace

Vec3 BlockPlan::point(int i, int j, int k) const {
  const PitchLine& at = line(i, k, frame.splitters.channel_of(j));
  const double share = pitch_fractions[pitch_fractions.size() > 1 ? i : 0][j];
  const double pitchwise = (1 - share) * at.first + share * at.last - fading(1 - share) * at.first_kink -
                           fading(share) * at.last_kink;
  return path.cartesian(at.x, pitchwise, at.height);
}

Block fill_block(const BlockPlan& plan, int first, int count) {
  Block block = plan.frame;
  block.keep_planes(first, count);
  block.points.resize(block.shape.nodes());
#pragma omp parallel for collapse(2) if (block.shape.nodes() > 200000)
  for (int k = 0; k < block.shape.nk; ++k) {
    for (int j = 0; j < block.shape.nj; ++j) {
      for (int i = 0; i < count; ++i) block.at(i, j, k) = plan.point(first + i, j, k);
    }
  }
  return block;
}

}  // namespace bladerow
