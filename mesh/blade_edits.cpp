#include "mesh/blade_edits.hpp"

#include <algorithm>

#include "mesh/loft.hpp"
#include "mesh/outline.hpp"

namespace bladerow {
namespace {

constexpr int edit_parts = 200;

double middle(const Section& section, double x) {
  return (ordinate(section.upper, x) + ordinate(section.lower, x)) / 2;
}
double width(const Section& section, double x) {
  return ordinate(section.upper, x) - ordinate(section.lower, x);
}

/// The section's x at a fraction of its true meridional length.
double at_meridional_fraction(const StackedSection& stacked, const FlowPath& path, double fraction) {
  Polyline points;
  for (int n = 0; n <= edit_parts; ++n) {
    const double x = stacked.x_at(1.0 * n / edit_parts);
    points.push_back(path.meridional(x, stacked.upper_height(x)));
  }
  Polyline fractions;
  for (const double along : arc_lengths(points))
    fractions.push_back({along, static_cast<double>(fractions.size()) / edit_parts});
  return stacked.section_x(stacked.x_at(ordinate(fractions, fraction * fractions.back().x)));
}

}  // namespace

void restagger(BladeStack& stack, double angle) {
  for (StackedSection& stacked : stack.sections) {
    Polyline loop = stacked.section.loop();
    const Vec2 centre = centroid(loop);
    for (Vec2& point : loop) {
      const Vec2 arm = point - centre;
      point = centre + std::cos(angle) * arm + std::sin(angle) * Vec2{-arm.y, arm.x};
    }
    Section turned = split_loop(loop);
    turned.inlet_angle = stacked.section.inlet_angle + angle;
    turned.exit_angle = stacked.section.exit_angle + angle;
    stacked.section = std::move(turned);
  }
}

BladeStack cut_back(BladeStack stack, const FlowPath& path, double start) {
  if (start == 0) return stack;
  for (StackedSection& stacked : stack.sections) {
    const Section whole = stacked.section;
    const double from = at_meridional_fraction(stacked, path, start);
    const double left = whole.trailing_x() - from;
    const double slope = (middle(whole, from + 0.05 * left) - middle(whole, from)) / (0.05 * left);
    // An ellipse two thicknesses long.
    const double length = std::clamp(2 * width(whole, from) / (1 + slope * slope), 0.02 * left, 0.4 * left);
    for (const double sense : {1.0, -1.0}) {
      Polyline nose;
      for (int n = 0; n < edit_parts; ++n) {
        const double turn = 90 * degree * n / edit_parts;
        const double x = from + length * (1 - std::cos(turn));
        nose.push_back({x, middle(whole, x) + sense * std::sin(turn) * width(whole, x) / 2});
      }
      Polyline& side = sense > 0 ? stacked.section.upper : stacked.section.lower;
      side.erase(side.begin(), std::ranges::lower_bound(side, from + length, {}, &Vec2::x));
      side.insert(side.begin(), nose.begin(), nose.end());
    }
    stacked.section.inlet_angle = std::atan(slope);
  }
  return stack;
}

bool ends_radially(const BladeStack& stack, const FlowPath& path) {
  if (!path.bend) return false;
  const auto point = [&](double fraction) {
    const Station at = LoftLine(stack, path, fraction).at(0.5);
    return path.meridional(at.x, at.height);
  };
  const Vec2 step = point(1) - point(0.95);
  return std::abs(step.y) > 0.5 * norm(step);
}

double taper_tails(BladeStack& stack) {
  constexpr double thicknesses_long = 4;
  double longest = 0;
  for (StackedSection& stacked : stack.sections) {
    const Section blunt = stacked.section;
    const std::optional<Shoulders> edge = find_shoulders(blunt);
    if (!edge) continue;
    const double thickness = edge->thickness();
    const double end = blunt.trailing_x();
    const double run = thickness * std::cos(blunt.exit_angle);
    const double length = std::min(thicknesses_long * run, 0.3 * blunt.axial_chord());
    // Round the edge itself the mean of the two sides is not the camber line, which runs straight on.
    const double trusted = end - std::min(thickness, length / 2);
    for (const double sense : {1.0, -1.0}) {
      Polyline& side = sense > 0 ? stacked.section.upper : stacked.section.lower;
      side.erase(std::ranges::lower_bound(side, end - length, {}, &Vec2::x), side.end());
      for (int n = 0; n <= edit_parts; ++n) {
        const double share = 1.0 * n / edit_parts;
        const double x = std::lerp(end - length, end, share);
        const double held = std::min(x, trusted);
        side.push_back({x, middle(blunt, held) + (x - held) * std::tan(blunt.exit_angle) +
                               sense * (1 - share * share) * width(blunt, held) / 2});
      }
    }
    longest = std::max(longest, stacked.exit_scale * length / std::cos(blunt.exit_angle));
  }
  return longest;
}

}  // namespace bladerow
