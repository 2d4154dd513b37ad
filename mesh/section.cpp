#include "mesh/section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "mesh/errors.hpp"
#include "mesh/outline.hpp"

namespace bladerow {
namespace {

/// Walks from point `first` to the greatest x, leaving out any points that do not advance.
Polyline side_of(const Polyline& loop, int first, int step, double last_x, double size) {
  const double tiny = 1e-12 * size;
  Polyline side = {loop[first]};
  for (int n = first + step; side.back().x < last_x - tiny; n += step) {
    const Vec2& point = around(loop, n);
    if (point.x > side.back().x + tiny) {
      side.push_back(point);
    } else if (side.size() == 1) {
      side.back().y = point.y;  // along a flat face at the leading edge
    } else if (point.x < side.back().x - 5e-3 * size) {
      throw InputError(fmt::format(
          "the blade's {} side doubles back at x = {:.6g} m, y = {:.6g} m, and an H-mesh needs each side to "
          "advance in x. Check the stagger, and that x is the axial direction",
          step > 0 ? "upper" : "lower", side.back().x, side.back().y));
    }
  }
  side.back().x = last_x;
  return side;
}

/// The least distance between two sides, with the second raised by `pitch`: a coarse search, then finer ones.
double least_distance(const Polyline& first, const Polyline& second, double pitch) {
  struct Range {
    int from, to;
    int stride() const { return 1 + (to - from) / 96; }
    Range about(int n) const { return {std::max(from, n - 6 * stride()), std::min(to, n + 6 * stride())}; }
  };
  Range a{0, static_cast<int>(first.size()) - 1};
  Range b{0, static_cast<int>(second.size()) - 1};
  const Vec2 raise{0, pitch};
  while (true) {
    double least = std::numeric_limits<double>::max();
    int best_a = a.from;
    int best_b = b.from;
    for (int m = a.from; m < a.to; m += a.stride()) {
      const Vec2 p = first[m] - raise;
      const Vec2 q = first[std::min(m + a.stride(), a.to)] - raise;
      for (int n = b.from; n < b.to; n += b.stride()) {
        const Vec2& r = second[n];
        const Vec2& s = second[std::min(n + b.stride(), b.to)];
        if (r.x - q.x > least || p.x - s.x > least) continue;
        const double distance = std::min({distance_to_segment(p, r, s), distance_to_segment(q, r, s),
                                          distance_to_segment(r, p, q), distance_to_segment(s, p, q)});
        if (distance < least) std::tie(least, best_a, best_b) = std::tuple(distance, m, n);
      }
    }
    if (a.stride() == 1 && b.stride() == 1) return least;
    a = a.about(best_a);
    b = b.about(best_b);
  }
}

}  // namespace

Polyline Section::loop() const {
  Polyline points = upper;
  points.insert(points.end(), lower.rbegin() + (lower.back() == upper.back() ? 1 : 0),
                lower.rend() - (lower.front() == upper.front() ? 1 : 0));
  return points;
}

void Section::move(Vec2 by) {
  for (Vec2& point : upper) point = point + by;
  for (Vec2& point : lower) point = point + by;
}

Section split_loop(const Polyline& loop) {
  const auto [nose, tail] = std::ranges::minmax_element(loop, {}, &Vec2::x);
  const double size = extent(loop);
  if (!(tail->x - nose->x > 1e-3 * size)) {
    throw InputError("the blade has no axial chord. Check the stagger, and that x is the axial direction");
  }
  const int first = static_cast<int>(nose - loop.begin());
  return {side_of(loop, first, 1, tail->x, size), side_of(loop, first, -1, tail->x, size)};
}

SectionFacts section_facts(const Section& section, double pitch) {
  // The chord is the greatest distance across the section, found by going to and fro.
  const Polyline loop = section.loop();
  Vec2 end = loop.front();
  double chord = 0;
  for (int pass = 0; pass < 4; ++pass) {
    const Vec2 other = std::ranges::max(loop, {}, [&](Vec2 point) { return dot(point - end, point - end); });
    chord = norm(other - end);
    end = other;
  }
  return {
      section.leading_x(), section.trailing_x(), chord, least_distance(section.upper, section.lower, pitch),
      section.inlet_angle, section.exit_angle};
}

}  // namespace bladerow
