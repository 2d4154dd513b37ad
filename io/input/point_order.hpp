#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "io/input/table.hpp"

namespace bladerow::input {

/// Mends, with a warning, pairs of neighbours that have changed places in a loop, as they do in points that
/// were sorted out of a mesh. The outline then takes one step straight back, which no curve does. Many such
/// steps, or tiny ones, are the noise of a dense scan, and are left to the fit.
template <class Point>
void put_in_order(const Table& table, std::vector<Point>& points, std::vector<int>& lines) {
  const std::size_t count = points.size();
  double size = 0;
  for (const Point& point : points) size = std::max(size, norm(point - points[0]));
  const auto along = [](const Point& a, const Point& b) { return dot(a, b) > 0.7 * norm(a) * norm(b); };
  std::vector<std::size_t> swapped;
  for (std::size_t n = 0; n < count; ++n) {
    const auto at = [&](std::size_t ahead) { return points[(n + count + ahead - 1) % count]; };
    const Point step = at(1) - at(2);
    if (norm(step) > 5e-4 * size && along(at(2) - at(0), step) && along(step, at(3) - at(1)))
      swapped.push_back(n);
  }
  if (swapped.size() > std::max<std::size_t>(4, count / 50)) return;
  for (const std::size_t n : swapped) {
    const std::size_t next = (n + 1) % count;
    table.warn(
        lines[n],
        fmt::format("this point and the one at line {} had changed places, and have been put in order.",
                    lines[next]));
    std::swap(points[n], points[next]);
    std::swap(lines[n], lines[next]);
  }
}

}  // namespace bladerow::input
