#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "mesh/vector.hpp"

namespace bladerow::plot {

/// The first, and one past the last, of `count` pixels whose centres lie between two places.
inline std::pair<int, int> pixels_between(double low, double high, int count) {
  if (!(low < high)) return {0, 0};
  const auto next = [&](double place) {
    const double inside = std::clamp(place - 0.5, 0.0, 1.0 * count);
    const int whole = static_cast<int>(inside);
    return whole < inside ? whole + 1 : whole;
  };
  return {next(low), next(high)};
}

/// Calls visit(pixel, second, third) for each pixel of a triangle, with the weights of those two corners.
/// Triangles that share an edge leave no gap between them.
template <class Visit>
void scan_triangle(const std::array<Vec2, 3>& corners, int width, int height, const Visit& visit) {
  auto [top, middle, bottom] = corners;
  if (middle.y < top.y) std::swap(middle, top);
  if (bottom.y < middle.y) std::swap(bottom, middle);
  if (middle.y < top.y) std::swap(middle, top);
  const auto [first_row, end_row] = pixels_between(top.y, bottom.y, height);
  const Vec2 second = corners[1] - corners[0];
  const Vec2 third = corners[2] - corners[0];
  const double scale = 1 / cross(second, third);
  if (!std::isfinite(scale)) return;
  for (int y = first_row; y < end_row; ++y) {
    const double level = y + 0.5;
    const auto crossing = [&](Vec2 a, Vec2 b) { return a.x + (b.x - a.x) * (level - a.y) / (b.y - a.y); };
    const double one = crossing(top, bottom);
    const double other = level < middle.y ? crossing(top, middle) : crossing(middle, bottom);
    const auto [left, right] = pixels_between(std::min(one, other), std::max(one, other), width);
    for (int x = left; x < right; ++x) {
      const Vec2 offset = Vec2{x + 0.5, level} - corners[0];
      visit(static_cast<std::size_t>(y) * width + x, scale * cross(offset, third),
            scale * cross(second, offset));
    }
  }
}

}  // namespace bladerow::plot
