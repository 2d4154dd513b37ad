#include "mesh/h_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/errors.hpp"
#include "mesh/loft.hpp"
#include "mesh/spacing.hpp"
#include "mesh/splitter_plan.hpp"
#include "mesh/wall_spacing.hpp"

namespace bladerow {
namespace {

/// Beside a wall, as a multiple of the mean.
constexpr double blade_wall_cell = 0.4;

/// Splits each boundary of surface k into a smooth line and kinks, so that those at the edges and corners of
/// the blade need not run across the whole passage.
void find_kinks(BlockPlan& plan, int k, int channel) {
  const int ni = plan.frame.shape.ni;
  const PitchLine& nose = plan.line(plan.frame.blade.leading, k);
  const double chord = plan.line(plan.frame.blade.trailing, k).x - nose.x;
  const double length = 0.05 * std::min(chord, plan.frame.pitch / plan.frame.channels() * plan.arm(nose));
  std::vector<double> below(ni);
  std::vector<double> diagonal(ni, 1);
  std::vector<double> above(ni);
  std::vector<double> first(ni);
  std::vector<double> last(ni);
  for (int i = 0; i < ni; ++i) {
    first[i] = plan.line(i, k, channel).first;
    last[i] = plan.line(i, k, channel).last;
    if (i == 0 || i == ni - 1) continue;
    const double before = plan.line(i, k, channel).x - plan.line(i - 1, k).x;
    const double after = plan.line(i + 1, k).x - plan.line(i, k, channel).x;
    below[i] = -2 * length * length / (before * (before + after));
    above[i] = -2 * length * length / (after * (before + after));
    diagonal[i] = 1 - below[i] - above[i];
  }
  solve_tridiagonal(below, diagonal, above, first);
  solve_tridiagonal(below, diagonal, above, last);
  // No cell beside a wall may lose more than half its width.
  double scale = 1;
  for (int i = 0; i < ni; ++i) {
    const PitchLine& line = plan.line(i, k, channel);
    const double kinks = std::abs(line.first - first[i]) + std::abs(line.last - last[i]);
    const double room = 0.5 * (line.last - line.first) / (kink_fade_power - 1);
    if (scale * kinks > 1.5 * room) scale = 1.5 * room / kinks;
  }
  for (int i = 0; i < ni; ++i) {
    PitchLine& line = plan.line(i, k, channel);
    line.first_kink = scale * (line.first - first[i]);
    line.last_kink = scale * (line.last - last[i]);
  }
}

/// The x at which surface k meets an end of the row.
double end_x(const FlowPath& path, const Surfaces& surfaces, int k, const Polyline& end,
             double chord_fraction) {
  const double x = ordinate(end, surfaces.fractions[k]);
  return end.size() == 1
             ? x
             : ordinate(end, surfaces.fractions[k] - surfaces.drop(k, chord_fraction) / path.span(x));
}

void plan_empty(BlockPlan& plan, RowLayout layout) {
  const auto [ni, nj, nk] = layout.nodes;
  plan.frame.blade = {0, 0, nk};
  plan.pitch_fractions = {clustered(nj - 1, 1, 1)};
  layout.hub_gap = layout.tip_gap = {};
  const Surfaces surfaces = spanwise_surfaces(
      layout, plan.path.span((ordinate(layout.inlet, 0.5) + ordinate(layout.outlet, 0.5)) / 2));
  for (int k = 0; k < nk; ++k) {
    const double span = surfaces.fractions[k];
    for (int i = 0; i < ni; ++i) {
      const double x = std::lerp(ordinate(layout.inlet, span), ordinate(layout.outlet, span),
                                 static_cast<double>(i) / (ni - 1));
      plan.line(i, k) = {x, plan.path.height(x, span), 0, layout.pitch};
    }
  }
}

/// The chordwise spacing, as the fractions that a LoftLine takes.
std::vector<double> loft_fractions(const BladeStack& stack, int cells, bool viscous) {
  const StackedSection& middle = stack.sections[stack.sections.size() / 2];
  std::vector<double> fractions = chord_fractions(cells, middle.section, viscous);
  for (int n = 1; n < cells && !middle.to_path.empty(); ++n) {
    const double x =
        middle.path_x(std::lerp(middle.section.leading_x(), middle.section.trailing_x(), fractions[n]));
    fractions[n] = (x - middle.x_at(0)) / (middle.x_at(1) - middle.x_at(0));
  }
  return fractions;
}

void plan_blade(BlockPlan& plan, const BladeStack& stack, const Surfaces& surfaces,
                const std::vector<double>& fractions) {
  const BladeRange& blade = plan.frame.blade;
  const double pitch = plan.frame.pitch;
  for (int i = blade.leading; i <= blade.trailing; ++i) {
    const double along = fractions[i - blade.leading];
    const LoftLine loft(stack, plan.path, along);
    for (int k = 0; k < plan.frame.shape.nk; ++k) {
      Station at = loft.at(surfaces.fractions[k], surfaces.drop(k, along));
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

/// How far theta moves on from an edge in a bent passage, where a duct may be many spans long. The surface's
/// own `slope` soon gives way to a spiral at the angle of mid-span, or the surfaces would shear apart.
class Spiral {
 public:
  Spiral(const FlowPath& path, double edge_x, double middle_slope)
      : path_(path), edge_x_(edge_x), span_(path.span(edge_x)) {
    const double step = 1e-3 * span_;
    tangent_ = middle_slope * step / conformal(edge_x - step / 2, edge_x + step / 2);
    slope_ = middle_slope;
  }

  /// Between two distances from the edge, which are negative upstream.
  double turn(double from, double to, double slope) const {
    const auto own = [&](double distance) {
      return std::copysign(2 * span_ * (1 - std::exp(-std::abs(distance) / (2 * span_))), distance);
    };
    return tangent_ * conformal(edge_x_ + from, edge_x_ + to) + (slope - slope_) * (own(to) - own(from));
  }

 private:
  double conformal(double from, double to) const {
    const Vec2 first = path_.meridional(from, path_.height(from, 0.5));
    const Vec2 second = path_.meridional(to, path_.height(to, 0.5));
    return std::copysign(2 * norm(second - first) / (first.y + second.y), to - from);
  }

  const FlowPath& path_;
  double edge_x_;
  double span_;
  double slope_ = 0;
  double tangent_ = 0;
};

/// Carries every surface from an edge of the blade to that end of the row, `step` being -1 for the inlet.
void plan_duct(BlockPlan& plan, const BladeStack& stack, const Surfaces& surfaces, int step,
               const Polyline& end) {
  const FlowPath& path = plan.path;
  const BladeRange& blade = plan.frame.blade;
  const int edge = step < 0 ? blade.leading : blade.trailing;
  const int cells = step < 0 ? edge : plan.frame.shape.ni - 1 - edge;
  const double along = step < 0 ? 0 : 1;
  const auto slope_at = [&](const Station& at) {
    const Vec2 slopes = edge_slopes(stack, path, at, at);
    return step < 0 ? slopes.x : slopes.y;
  };
  std::optional<Spiral> spiral;
  if (const Station middle = LoftLine(stack, path, along).at(0.5); path.bend)
    spiral.emplace(path, middle.x, slope_at(middle));
  for (int k = 0; k < plan.frame.shape.nk; ++k) {
    const PitchLine start = plan.line(edge, k);
    const double slope = slope_at({start.x, start.height});
    const double last_x = end_x(path, surfaces, k, end, along);
    const std::vector<double> distances =
        growing(cells, std::abs(start.x - plan.line(edge - step, k).x), std::abs(last_x - start.x));
    double pitchwise = start.first;
    for (int n = 1; n <= cells; ++n) {
      const double x = n == cells ? last_x : start.x + step * distances[n];
      pitchwise = spiral ? pitchwise + spiral->turn(step * distances[n - 1], step * distances[n], slope)
                         : start.first + slope * (x - start.x);
      plan.line(edge + step * n, k) = {x, surfaces.height(path, x, k, along), pitchwise,
                                       pitchwise + plan.frame.pitch};
    }
  }
}

/// Sets Block::distances, and takes the sections' edges from the flow path's x to those.
void measure_distances(BlockPlan& plan) {
  if (!plan.path.bend) return;
  Block& frame = plan.frame;
  frame.mirrored = plan.path.bend->mirrored();
  for (int k = 0; k < frame.shape.nk; ++k) {
    const auto point = [&](int i) { return plan.path.meridional(plan.line(i, k).x, plan.line(i, k).height); };
    Polyline distances = {{plan.line(0, k).x, plan.line(0, k).x}};
    for (int i = 1; i < frame.shape.ni; ++i)
      distances.push_back({plan.line(i, k).x, distances.back().y + norm(point(i) - point(i - 1))});
    for (const Vec2 knot : distances) frame.distances.push_back(knot.y);
    if (frame.sections.empty()) continue;
    for (double* edge : {&frame.sections[k].leading_x, &frame.sections[k].trailing_x})
      *edge = ordinate(distances, *edge);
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
  const double arm = path.arm(worst.x, worst.height);
  throw InputError(fmt::format(
      "neighbouring blades intersect or all but touch: at {} the blade is {:.4g} m wide and the pitch "
      "is {:.4g} m. Check the {} and the blade's units",
      path.where(worst.x, worst.height), arm * (worst.upper - worst.lower), arm * pitch,
      path.annular ? "blade count" : "pitch"));
}

}  // namespace

BlockPlan plan_h_mesh(const RowGeometry& row, const FlowPath& path, const RowLayout& layout) {
  const BladeStack& meshed = row.meshed;
  const auto [ni, nj, nk] = layout.nodes;
  const int fewest = meshed.sections.empty() ? 2 : fewest_axial_nodes;
  if (ni < fewest || nj < 2 || nk < 1) {
    throw InputError(fmt::format("the mesh needs at least {} axial and 2 pitchwise nodes", fewest));
  }
  BlockPlan plan{{.shape = layout.nodes, .annular = path.annular, .pitch = layout.pitch}, path};
  plan.lines.resize(static_cast<std::size_t>(ni) * nk);
  if (meshed.sections.empty()) {
    plan_empty(plan, layout);
    measure_distances(plan);
    return plan;
  }
  refuse_intersection(meshed, path, layout.pitch, std::min(nk, 17));

  const double leading_x = LoftLine(meshed, path, 0).at(0.5).x;
  const double trailing_x = LoftLine(meshed, path, 1).at(0.5).x;
  const double chord = trailing_x - leading_x;
  if (!(chord > 0))
    throw InputError("the sections leave no chord at mid-span. Check their units and the passage's");
  const double span = path.span(leading_x + chord / 2);
  const Stretches cells = share_cells(ni - 1, (leading_x - ordinate(layout.inlet, 0.5)) / chord,
                                      (ordinate(layout.outlet, 0.5) - trailing_x) / chord);
  const Surfaces surfaces = spanwise_surfaces(layout, span);
  plan.frame.blade = {cells.ahead, cells.ahead + cells.along, surfaces.tip, surfaces.root};
  const auto fractions = [&](const BladeStack& stack, int count) {
    return loft_fractions(stack, count, layout.wall_cell > 0);
  };
  plan_blade(plan, meshed, surfaces, fractions(meshed, cells.along));
  std::vector<BlockPlan> blades =
      row.meshed_splitters.empty() ? std::vector{plan} : plan_blades(plan, row, surfaces, fractions);
  for (BlockPlan& blade : blades) pinch_ends(blade, surfaces);
  plan_duct(blades[0], meshed, surfaces, -1, layout.inlet);
  plan_duct(blades[0], meshed, surfaces, 1, layout.outlet);
  plan = join_channels(std::move(blades));

  plan.pitch_fractions.resize(layout.wall_cell > 0 ? ni : 1);
  for (int n = 0; n < plan.frame.channels(); ++n) {
    for (int k = 0; k < nk; ++k) find_kinks(plan, k, n);
    const Channel channel = plan.frame.channel(n);
    const auto across = layout.wall_cell > 0
                            ? wall_fractions(plan, n, layout.wall_cell)
                            : std::vector<std::vector<double>>{
                                  clustered(channel.last - channel.first, blade_wall_cell, blade_wall_cell)};
    for (std::size_t i = 0; i < across.size(); ++i)
      std::ranges::copy(across[i], std::back_inserter(plan.pitch_fractions[i]));
  }
  std::vector<double> span_fractions(nk);
  for (int k = 0; k < nk; ++k)
    span_fractions[k] = surfaces.fractions[k] - (span > 0 ? surfaces.drop(k, 0.5) / span : 0);
  plan.frame.sections = loft_facts(row.given, path, layout.pitch, span_fractions, row.given_splitters);
  measure_distances(plan);
  return plan;
}

}  // namespace bladerow
