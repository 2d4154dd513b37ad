#include "mesh/span_surfaces.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/errors.hpp"
#include "mesh/spacing.hpp"
#include "mesh/wall_spacing.hpp"

namespace bladerow {
namespace {

/// Beside a wall, as a multiple of the mean.
constexpr double endwall_cell = 0.4;

/// Across `length`, from a first and a last cell of these sizes. A size of 0 leaves that end's cells large.
std::vector<double> across_layers(int cells, double length, double first, double last) {
  if (first == 0 && last == 0) return clustered(cells, endwall_cell, endwall_cell);
  const auto part = [&](double size) {
    return size == 0 ? 3.0 / cells : std::min(size / length, 1.0 / cells);
  };
  return stretched(cells, part(first), part(last));
}

/// One end of the span.
struct End {
  double gap = 0;
  double wall_cell = 0;
  int cells = 0;  ///< in the gap

  End(const RowLayout& layout, int wall, double span)
      : gap((wall == 0 ? layout.hub_gap : layout.tip_gap).mean()),
        wall_cell(layout.endwall_friction[wall] ? layout.wall_cell : 0) {
    if (gap <= 0) return;
    // An even count lets multigrid keep the tip.
    const int all = layout.nodes.nk - 1;
    const double wanted = all * std::max(layout.wall_cell > 0 ? 0.13 : 0.05,
                                         std::min(gap / span / endwall_cell, 0.1 + gap / span));
    cells = all < 12 ? 1 : 2 * std::max(1, static_cast<int>(std::lround(wanted / 2)));
  }

  /// The distance from the wall of the nodes in the gap.
  double depth(int n) const {
    return wall_cell > 0 ? gap * across_layers(cells, gap, wall_cell, gap)[n] : gap * n / cells;
  }

  /// The last cell on the blade. Finer ones would let the leakage jet roll up unsteadily.
  double viscous_cell() const { return cells > 0 ? 3 * gap / cells : wall_cell; }
  double inviscid_cell(double mean) const {
    return cells > 0 ? std::clamp(gap / cells / mean, 0.02, 1.0) : endwall_cell;
  }
};

/// `inward` is the step in k from the blade's `end` towards its `other` one.
void pinch(BlockPlan& plan, double gap, int end, int other, int inward) {
  const BladeRange& blade = plan.frame.blade;
  const double pitch = plan.frame.pitch;
  const int middle = (blade.leading + blade.trailing) / 2;
  const auto inside = [&](int k) {
    return inward * (plan.line(middle, k).height - plan.line(middle, end).height);
  };
  const PitchLine& rim = plan.line(middle, end);
  const double thickness = (rim.first + pitch - rim.last) * plan.arm(rim);
  const double depth =
      std::max({2 * gap, std::min(thickness / 2, 0.05 * inside(other)), inside(end + 2 * inward)});
  for (int k = 0; k < plan.frame.shape.nk; ++k) {
    const double share = std::clamp(inside(k) / std::min(depth, inside(other)), 0.0, 1.0);
    for (int i = blade.leading; i <= blade.trailing && share < 1; ++i) {
      PitchLine& line = plan.line(i, k);
      const double removed = (1 - share) * (1 - share) * (line.first + pitch - line.last) / 2;
      line.first -= removed;
      line.last = share > 0 ? line.last + removed : line.first + pitch;
    }
  }
}

}  // namespace

Surfaces spanwise_surfaces(const RowLayout& layout, double span) {
  const int nk = layout.nodes.nk;
  if (nk == 1) return {{0.5}, {0}, {0}, 1};
  const End hub(layout, 0, span);
  const End tip(layout, 1, span);
  const int on_blade = nk - 1 - hub.cells - tip.cells;
  const double gaps = hub.gap + tip.gap;
  if (gaps > 0.5 * span || (gaps > 0 && on_blade < 2)) {
    throw InputError(
        fmt::format("a {} gap of {:.4g} m needs at least {} spanwise nodes and a span of twice that; there "
                    "are {} nodes and {:.4g} m",
                    hub.gap == 0   ? "tip"
                    : tip.gap == 0 ? "hub"
                                   : "hub and tip",
                    gaps, hub.cells + tip.cells + 3, nk, span));
  }
  Surfaces surfaces{.tip = tip.cells > 0 ? nk - 1 - tip.cells : nk,
                    .root = hub.cells > 0 ? hub.cells : -1,
                    .hub_gap = layout.hub_gap,
                    .tip_gap = layout.tip_gap};
  const auto add = [&](double fraction, double drop, double lift) {
    surfaces.fractions.push_back(fraction);
    surfaces.drops.push_back(drop);
    surfaces.lifts.push_back(lift);
  };
  const double mean = (span - gaps) / on_blade;
  for (int n = 0; n < hub.cells; ++n) add(0, 0, hub.depth(n));
  for (const double fraction :
       layout.wall_cell > 0 ? across_layers(on_blade, span - gaps, hub.viscous_cell(), tip.viscous_cell())
                            : clustered(on_blade, hub.inviscid_cell(mean), tip.inviscid_cell(mean))) {
    add(fraction, fraction * tip.gap, (1 - fraction) * hub.gap);
  }
  for (int n = tip.cells; n-- > 0;) add(1, tip.depth(n), 0);
  return surfaces;
}

void pinch_ends(BlockPlan& plan, const Surfaces& surfaces) {
  const int top = plan.frame.shape.nk - 1;
  if (surfaces.tip < top) pinch(plan, surfaces.tip_gap.mean(), surfaces.tip, std::max(surfaces.root, 0), -1);
  if (surfaces.root > 0) pinch(plan, surfaces.hub_gap.mean(), surfaces.root, std::min(surfaces.tip, top), 1);
}

}  // namespace bladerow
