#include "mesh/outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "mesh/errors.hpp"

namespace bladerow {
namespace {

constexpr std::size_t most_points_unthinned = 1500;
constexpr double widest_overlap = 5e-4;  // of the size: a few in the last digit of four

Polyline without_repeats(const Polyline& points, double gap) {
  Polyline kept;
  for (const Vec2& point : points) {
    if (kept.empty() || norm(point - kept.back()) > gap) kept.push_back(point);
  }
  while (kept.size() > 1 && norm(kept.back() - kept.front()) <= gap) kept.pop_back();
  return kept;
}

/// Sweeps along x, testing each segment against those that it overlaps. Crossings by less than `slack` pass,
/// since rounding makes them wherever two sides meet in a cusp.
std::optional<std::pair<int, int>> crossing_segments(const Polyline& loop, double slack) {
  const auto straddles = [&](int line, int other) {
    const Vec2 along = around(loop, line + 1) - loop[line];
    const double from = cross(along, loop[other] - loop[line]);
    const double to = cross(along, around(loop, other + 1) - loop[line]);
    return from * to <= 0 && std::max(std::abs(from), std::abs(to)) > slack * norm(along);
  };
  const int count = static_cast<int>(loop.size());
  const auto left = [&](int n) { return std::min(loop[n].x, around(loop, n + 1).x); };
  const auto right = [&](int n) { return std::max(loop[n].x, around(loop, n + 1).x); };
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, left);
  for (int a = 0; a < count; ++a) {
    for (int b = a + 1; b < count && left(order[b]) <= right(order[a]); ++b) {
      const int apart = std::abs(order[a] - order[b]);
      if (apart == 1 || apart == count - 1) continue;
      if (straddles(order[a], order[b]) && straddles(order[b], order[a]))
        return std::minmax(order[a], order[b]);
    }
  }
  return std::nullopt;
}

/// Rounding may leave the two sides of a sharp edge crossed, with a sliver beyond the crossing. If these
/// segments cut off such a sliver, it gives way to one point at its tip.
bool close_crossed_edge(Polyline& loop, int first, int second, double size) {
  const int count = static_cast<int>(loop.size());
  for (const auto& [from, to] : {std::pair(first, second), std::pair(second, first + count)}) {
    const Vec2 out = around(loop, from + 1) - around(loop, from);
    const Vec2 back = around(loop, to + 1) - around(loop, to);
    if (count - (to - from) < 3 || dot(out, back) > 0) continue;
    const Vec2 root =
        around(loop, from) + cross(around(loop, to) - around(loop, from), back) / cross(out, back) * out;
    Polyline sliver = {root};
    for (int n = from + 1; n <= to; ++n) sliver.push_back(around(loop, n));
    const auto reach = [&](Vec2 point) { return norm(point - root); };
    const double length = reach(std::ranges::max(sliver, {}, reach));
    const double width = 2 * std::abs(signed_area(sliver)) / length;
    if (!(length < 0.05 * size && (length == 0 || width < widest_overlap * size))) continue;
    std::erase_if(sliver, [&](Vec2 point) { return reach(point) < 0.99 * length; });
    Polyline closed = {0.5 * (sliver.front() + sliver.back())};
    for (int n = to + 1; n <= from + count; ++n) closed.push_back(around(loop, n));
    loop = std::move(closed);
    return true;
  }
  return false;
}

struct Tidied {
  Polyline loop;
  std::optional<std::pair<Vec2, Vec2>> crossing;
};

Tidied tidied(const Polyline& points, double tolerance) {
  const double size = points.empty() ? 0 : extent(points);
  Polyline loop = without_repeats(points, 1e-6 * size);
  if (loop.size() < 3) return {loop};
  if (signed_area(loop) > 0) std::ranges::reverse(loop);
  const auto start_at_front = [&] {
    std::rotate(loop.begin(), std::ranges::min_element(loop, {}, [](Vec2 p) { return std::pair(p.x, p.y); }),
                loop.end());
  };
  start_at_front();
  const double noise = std::min(scatter(loop), 1e-4 * size);
  if (loop.size() > most_points_unthinned) {
    loop.push_back(loop.front());
    loop = thinned(loop, std::max(tolerance * size, 6 * noise), size / 150);
    loop.pop_back();
  }
  for (int closed = 0;; ++closed) {
    const auto segments = crossing_segments(loop, std::max(1e-6 * size, 4 * noise));
    if (!segments) return {loop};
    if (closed == 20 || !close_crossed_edge(loop, segments->first, segments->second, size))
      return {loop, std::pair(loop[segments->first], loop[segments->second])};
    start_at_front();
  }
}

}  // namespace

std::optional<std::pair<Vec2, Vec2>> find_crossing(const Polyline& points) {
  return tidied(points, 2e-6).crossing;
}

Polyline tidy_outline(const Polyline& points, double tolerance) {
  if (!std::ranges::all_of(points, [](Vec2 point) { return std::isfinite(dot(point, point)); })) {
    throw InputError("the outline has a coordinate that is not a finite number");
  }
  const auto [loop, crossing] = tidied(points, tolerance);
  if (loop.size() < 3) {
    throw InputError(fmt::format("the outline has {} distinct points; it needs at least 3", loop.size()));
  }
  if (crossing) {
    throw InputError(fmt::format(
        "the outline crosses itself near x = {:.6g} m, y = {:.6g} m. List the points in order round the "
        "blade, along one side and back along the other",
        crossing->second.x, crossing->second.y));
  }
  if (std::abs(signed_area(loop)) < 1e-7 * std::pow(extent(points), 2)) {
    throw InputError("the outline encloses no area. Give both sides of the blade, with some thickness");
  }
  return loop;
}

Polyline thinned(const Polyline& line, double tolerance, double longest) {
  if (line.size() < 3) return line;
  std::vector<bool> keep(line.size());
  std::vector<std::pair<std::size_t, std::size_t>> spans = {{0, line.size() - 1}};
  while (!spans.empty()) {
    const auto [first, last] = spans.back();
    spans.pop_back();
    keep[first] = keep[last] = true;
    if (last - first < 2) continue;
    std::size_t split = (first + last) / 2;
    double worst = tolerance;
    for (std::size_t n = first + 1; n < last; ++n) {
      const double distance = distance_to_segment(line[n], line[first], line[last]);
      if (distance > worst) std::tie(worst, split) = std::pair(distance, n);
    }
    if (worst <= tolerance && norm(line[last] - line[first]) <= longest) continue;
    // Lopsided splits of a long span would take a time that grows as the square of its length.
    if (last - first > 2000 && std::min(split - first, last - split) < (last - first) / 50) {
      split = (first + last) / 2;
    }
    spans.emplace_back(first, split);
    spans.emplace_back(split, last);
  }
  Polyline kept;
  for (std::size_t n = 0; n < line.size(); ++n) {
    if (keep[n]) kept.push_back(line[n]);
  }
  return kept;
}

const Vec2& around(const Polyline& loop, int n) {
  const int count = static_cast<int>(loop.size());
  return loop[n >= 0 && n < count ? n : (n % count + count) % count];
}

double turn_at(const Polyline& loop, int n) {
  const Vec2 before = around(loop, n) - around(loop, n - 1);
  const Vec2 after = around(loop, n + 1) - around(loop, n);
  return std::atan2(cross(after, before), dot(after, before));
}

double signed_area(const Polyline& loop) {
  double sum = 0;
  for (std::size_t n = 2; n < loop.size(); ++n) sum += cross(loop[n - 1] - loop[0], loop[n] - loop[0]);
  return sum / 2;
}

Vec2 centroid(const Polyline& loop) {
  Vec2 moment;
  for (std::size_t n = 2; n < loop.size(); ++n) {
    const Vec2 a = loop[n - 1] - loop[0];
    const Vec2 b = loop[n] - loop[0];
    moment = moment + cross(a, b) * (a + b);
  }
  return loop[0] + (1 / (6 * signed_area(loop))) * moment;
}

double extent(const Polyline& points) {
  const auto [left, right] = std::ranges::minmax(points, {}, &Vec2::x);
  const auto [bottom, top] = std::ranges::minmax(points, {}, &Vec2::y);
  return std::hypot(right.x - left.x, top.y - bottom.y);
}

std::vector<double> arc_lengths(const Polyline& line) {
  std::vector<double> lengths(line.size());
  for (std::size_t n = 1; n < line.size(); ++n) lengths[n] = lengths[n - 1] + norm(line[n] - line[n - 1]);
  return lengths;
}

double scatter(const Polyline& loop, int stride) {
  // Sixth divided differences, across the local direction, remove the shape and leave the noise.
  constexpr int width = 7;
  std::vector<double> misses;
  for (int n = 0; n < static_cast<int>(loop.size()); ++n) {
    const auto point = [&](int a) { return around(loop, n + (a - width / 2) * stride); };
    const Vec2 chord = point(width - 1) - point(0);
    double along[width] = {};
    for (int a = 1; a < width; ++a) {
      along[a] = along[a - 1] + norm(point(a) - point(a - 1));
    }
    if (norm(chord) < 0.9 * along[width - 1]) continue;  // an edge or a corner
    double sum = 0;
    double squares = 0;
    for (int a = 0; a < width; ++a) {
      double product = 1;
      for (int b = 0; b < width; ++b) product *= a == b ? 1 : (along[a] - along[b]) / along[width - 1];
      sum += cross(chord, point(a) - loop[n]) / (norm(chord) * product);
      squares += 1 / (product * product);
    }
    misses.push_back(std::abs(sum) / std::sqrt(squares));
  }
  if (misses.size() < 12) return 0;
  // A high quantile, because most points of a faceted outline lie exactly in line with their neighbours.
  const auto quantile = misses.begin() + static_cast<std::ptrdiff_t>(misses.size() * 4 / 5);
  std::ranges::nth_element(misses, quantile);
  return *quantile / 1.28;
}

}  // namespace bladerow
