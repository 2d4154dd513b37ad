#include "mesh/h_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/errors.hpp"
#include "mesh/loft.hpp"
#include "mesh/spacing.hpp"
#include "mesh/wall_spacing.hpp"

namespace bladerow {
namespace {

// Cells beside a wall, as multiples of the mean.
constexpr double blade_wall_cell = 0.4;
constexpr double endwall_cell = 0.4;

/// The spanwise mesh surfaces. Surface k lies drops[k] metres below fractions[k] of the local span, which
/// keeps a tip gap the same all along the chord.
struct Surfaces {
  std::vector<double> fractions;
  std::vector<double> drops;
  int tip = 0;
};

/// Across `length`, from a first and a last cell of these sizes. A size of 0 leaves that end's cells large.
std::vector<double> across_layers(int cells, double length, double first, double last) {
  if (first == 0 && last == 0) return clustered(cells, endwall_cell, endwall_cell);
  const auto part = [&](double size) {
    return size == 0 ? 3.0 / cells : std::min(size / length, 1.0 / cells);
  };
  return stretched(cells, part(first), part(last));
}

Surfaces spanwise_surfaces(const RowLayout& layout, double gap, double span) {
  const int nk = layout.nodes.nk;
  if (nk == 1) return {{0.5}, {0}, 1};
  const int cells = nk - 1;
  const double hub_cell = layout.endwall_friction[0] ? layout.wall_cell : 0;
  const double casing_cell = layout.endwall_friction[1] ? layout.wall_cell : 0;
  if (gap <= 0) return {across_layers(cells, span, hub_cell, casing_cell), std::vector<double>(nk), nk};
  if (gap > 0.5 * span || nk < 4) {
    throw InputError(
        fmt::format("a tip gap of {:.4g} m needs at least 4 spanwise nodes and a span of twice "
                    "that; there are {} nodes and {:.4g} m",
                    gap, nk, span));
  }
  // An even count in the gap lets multigrid keep the tip.
  const bool viscous = layout.wall_cell > 0;
  const double wanted =
      cells * std::max(viscous ? 0.13 : 0.05, std::min(gap / span / endwall_cell, 0.1 + gap / span));
  const int in_gap = cells < 12 ? 1 : 2 * std::max(1, static_cast<int>(std::lround(wanted / 2)));
  const int tip = cells - in_gap;
  const double tip_cell = gap / in_gap / ((span - gap) / tip);
  // Finer cells under the tip would let the leakage jet roll up unsteadily.
  Surfaces surfaces{viscous ? across_layers(tip, span - gap, hub_cell, 3 * gap / in_gap)
                            : clustered(tip, endwall_cell, std::clamp(tip_cell, 0.02, 1.0)),
                    {},
                    tip};
  for (const double fraction : surfaces.fractions) surfaces.drops.push_back(fraction * gap);
  const std::vector<double> depths =
      casing_cell > 0 ? across_layers(in_gap, gap, casing_cell, gap) : std::vector<double>();
  for (int n = in_gap; n-- > 0;) {
    surfaces.fractions.push_back(1);
    surfaces.drops.push_back(depths.empty() ? gap * n / in_gap : gap * depths[n]);
  }
  return surfaces;
}

/// Thins the blade to nothing at its tip, over two gaps or its own thickness and at least two cells.
void pinch_tip(BlockPlan& plan, double gap) {
  const BladeRange& blade = plan.frame.blade;
  const double pitch = plan.frame.pitch;
  const int middle = (blade.leading + blade.trailing) / 2;
  const auto below_tip = [&](int k) {
    return plan.line(middle, blade.tip).height - plan.line(middle, k).height;
  };
  const PitchLine& tip = plan.line(middle, blade.tip);
  const double thickness = (tip.first + pitch - tip.last) * plan.path.arm(tip.height);
  const double depth =
      std::max({2 * gap, std::min(thickness / 2, 0.05 * below_tip(0)), below_tip(blade.tip - 2)});
  for (int k = 0; k < plan.frame.shape.nk; ++k) {
    const double share = std::clamp(below_tip(k) / std::min(depth, below_tip(0)), 0.0, 1.0);
    for (int i = blade.leading; i <= blade.trailing && share < 1; ++i) {
      PitchLine& line = plan.line(i, k);
      const double removed = (1 - share) * (1 - share) * (line.first + pitch - line.last) / 2;
      line.first -= removed;
      line.last = share > 0 ? line.last + removed : line.first + pitch;
    }
  }
}

/// Splits each boundary of surface k into a smooth line and kinks, so that those at the edges and corners of
/// the blade need not run across the whole passage.
void find_kinks(BlockPlan& plan, int k) {
  const int ni = plan.frame.shape.ni;
  const PitchLine& nose = plan.line(plan.frame.blade.leading, k);
  const double chord = plan.line(plan.frame.blade.trailing, k).x - nose.x;
  const double length = 0.05 * std::min(chord, plan.frame.pitch * plan.path.arm(nose.height));
  std::vector<double> below(ni);
  std::vector<double> diagonal(ni, 1);
  std::vector<double> above(ni);
  std::vector<double> first(ni);
  std::vector<double> last(ni);
  for (int i = 0; i < ni; ++i) {
    first[i] = plan.line(i, k).first;
    last[i] = plan.line(i, k).last;
    if (i == 0 || i == ni - 1) continue;
    const double before = plan.line(i, k).x - plan.line(i - 1, k).x;
    const double after = plan.line(i + 1, k).x - plan.line(i, k).x;
    below[i] = -2 * length * length / (before * (before + after));
    above[i] = -2 * length * length / (after * (before + after));
    diagonal[i] = 1 - below[i] - above[i];
  }
  solve_tridiagonal(below, diagonal, above, first);
  solve_tridiagonal(below, diagonal, above, last);
  // No cell beside a wall may lose more than half its width.
  double scale = 1;
  for (int i = 0; i < ni; ++i) {
    const PitchLine& line = plan.line(i, k);
    const double kinks = std::abs(line.first - first[i]) + std::abs(line.last - last[i]);
    const double room = 0.5 * (line.last - line.first) / (kink_fade_power - 1);
    if (scale * kinks > 1.5 * room) scale = 1.5 * room / kinks;
  }
  for (int i = 0; i < ni; ++i) {
    PitchLine& line = plan.line(i, k);
    line.first_kink = scale * (line.first - first[i]);
    line.last_kink = scale * (line.last - last[i]);
  }
}

void plan_empty(BlockPlan& plan, const RowLayout& layout) {
  const auto [ni, nj, nk] = layout.nodes;
  plan.frame.blade = {0, 0, nk};
  plan.pitch_fractions = {clustered(nj - 1, 1, 1)};
  const Surfaces surfaces =
      spanwise_surfaces(layout, 0, plan.path.span((layout.inlet_x + layout.outlet_x) / 2));
  for (int k = 0; k < nk; ++k) {
    for (int i = 0; i < ni; ++i) {
      const double x = std::lerp(layout.inlet_x, layout.outlet_x, static_cast<double>(i) / (ni - 1));
      plan.line(i, k) = {x, plan.path.height(x, surfaces.fractions[k]), 0, layout.pitch};
    }
  }
}

void plan_blade(BlockPlan& plan, const BladeStack& stack, const Surfaces& surfaces, bool viscous) {
  const BladeRange& blade = plan.frame.blade;
  const double pitch = plan.frame.pitch;
  const std::vector<double> fractions = chord_fractions(
      blade.trailing - blade.leading, stack.sections[stack.sections.size() / 2].section, viscous);
  for (int i = blade.leading; i <= blade.trailing; ++i) {
    const LoftLine loft(stack, plan.path, fractions[i - blade.leading]);
    for (int k = 0; k < plan.frame.shape.nk; ++k) {
      Station at = loft.at(surfaces.fractions[k], surfaces.drops[k]);
      if (i == blade.leading || i == blade.trailing) at.upper = at.lower = (at.upper + at.lower) / 2;
      plan.line(i, k) = {at.x, at.height, at.upper, at.lower + pitch};
      if (i > blade.leading && !(at.x > plan.line(i - 1, k).x)) {
        throw InputError(
            fmt::format("the sections, carried on to a height of {:.6g} m, leave no chord there. "
                        "Give sections that reach from hub to casing, in the same units",
                        at.height));
      }
    }
  }
}

/// Carries surface k from the edge at i = `edge` to the plane at `end_x`, `step` being -1 for the inlet.
void plan_duct(BlockPlan& plan, const Surfaces& surfaces, int k, int edge, int step, double end_x,
               double slope) {
  const PitchLine start = plan.line(edge, k);
  const int cells = step < 0 ? edge : plan.frame.shape.ni - 1 - edge;
  const std::vector<double> distances =
      growing(cells, std::abs(start.x - plan.line(edge - step, k).x), std::abs(end_x - start.x));
  for (int n = 1; n <= cells; ++n) {
    const double x = n == cells ? end_x : start.x + step * distances[n];
    const double pitchwise = start.first + slope * (x - start.x);
    plan.line(edge + step * n, k) = {x, plan.path.height(x, surfaces.fractions[k]) - surfaces.drops[k],
                                     pitchwise, pitchwise + plan.frame.pitch};
  }
}

/// Looks between the nodes too, so that the verdict does not depend on the mesh.
void refuse_intersection(const BladeStack& stack, const FlowPath& path, double pitch, int surfaces) {
  Station worst;
  for (int n = 1; n < 200; ++n) {
    const LoftLine loft(stack, path, n / 200.0);
    for (int k = 0; k < surfaces; ++k) {
      const Station at = loft.at(k / std::max(1.0, surfaces - 1.0));
      if (at.upper - at.lower > worst.upper - worst.lower) worst = at;
    }
  }
  if (worst.upper - worst.lower < 0.98 * pitch) return;
  const double arm = path.arm(worst.height);
  throw InputError(fmt::format(
      "neighbouring blades intersect or all but touch: at x = {:.6g} m the blade is {:.4g} m wide and the "
      "pitch "
      "is {:.4g} m. Check the {} and the blade's units",
      worst.x, arm * (worst.upper - worst.lower), arm * pitch, path.annular ? "blade count" : "pitch"));
}

}  // namespace

BlockPlan plan_h_mesh(const BladeStack& given, const BladeStack& meshed, const FlowPath& path,
                      const RowLayout& layout) {
  const auto [ni, nj, nk] = layout.nodes;
  const int fewest = meshed.sections.empty() ? 2 : fewest_axial_nodes;
  if (ni < fewest || nj < 2 || nk < 1) {
    throw InputError(fmt::format("the mesh needs at least {} axial and 2 pitchwise nodes", fewest));
  }
  BlockPlan plan{{.shape = layout.nodes, .annular = path.annular, .pitch = layout.pitch}, path};
  plan.lines.resize(static_cast<std::size_t>(ni) * nk);
  if (meshed.sections.empty()) {
    plan_empty(plan, layout);
    return plan;
  }
  refuse_intersection(meshed, path, layout.pitch, std::min(nk, 17));

  const double leading_x = LoftLine(meshed, path, 0).at(0.5).x;
  const double trailing_x = LoftLine(meshed, path, 1).at(0.5).x;
  const double chord = trailing_x - leading_x;
  if (!(chord > 0))
    throw InputError("the sections leave no chord at mid-span. Check their units and the passage's");
  const double span = path.span(leading_x + chord / 2);
  const Stretches cells =
      share_cells(ni - 1, (leading_x - layout.inlet_x) / chord, (layout.outlet_x - trailing_x) / chord);
  const Surfaces surfaces = spanwise_surfaces(layout, layout.tip_gap, span);
  const BladeRange blade = plan.frame.blade = {cells.ahead, cells.ahead + cells.along, surfaces.tip};
  plan_blade(plan, meshed, surfaces, layout.wall_cell > 0);
  if (blade.tip < nk) pinch_tip(plan, layout.tip_gap);

  std::vector<double> span_fractions(nk);
  for (int k = 0; k < nk; ++k) {
    const PitchLine& nose = plan.line(blade.leading, k);
    const PitchLine& tail = plan.line(blade.trailing, k);
    const Vec2 slopes = edge_slopes(meshed, path, {nose.x, nose.height}, {tail.x, tail.height});
    plan_duct(plan, surfaces, k, blade.leading, -1, layout.inlet_x, slopes.x);
    plan_duct(plan, surfaces, k, blade.trailing, 1, layout.outlet_x, slopes.y);
    find_kinks(plan, k);
    span_fractions[k] = surfaces.fractions[k] - (span > 0 ? surfaces.drops[k] / span : 0);
  }
  plan.pitch_fractions =
      layout.wall_cell > 0
          ? wall_fractions(plan, layout.wall_cell)
          : std::vector<std::vector<double>>{clustered(nj - 1, blade_wall_cell, blade_wall_cell)};
  plan.frame.sections = loft_facts(given, path, layout.pitch, span_fractions);
  return plan;
}

}  // namespace bladerow
