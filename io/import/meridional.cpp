#include "io/import/meridional.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/import/lines.hpp"
#include "io/input/limits.hpp"
#include "io/input/readers.hpp"
#include "mesh/outline.hpp"

namespace bladerow::foreign {
Foot foot_on(const Polyline& line, Vec2 point) {
  Foot best = {line[0], 0, norm(point - line[0])};
  double along = 0;
  for (std::size_t n = 1; n < line.size(); ++n) {
    const Vec2 step = line[n] - line[n - 1];
    const double share =
        std::clamp(dot(point - line[n - 1], step) / std::max(dot(step, step), 1e-300), 0.0, 1.0);
    const Vec2 foot = line[n - 1] + share * step;
    if (norm(point - foot) < best.distance) best = {foot, along + share * norm(step), norm(point - foot)};
    along += norm(step);
  }
  return best;
}

Polyline stretch(const Polyline& line, double from, double to) {
  const std::vector<double> along = arc_lengths(line);
  const auto at = [&](double way) {
    const std::size_t n =
        std::clamp<std::size_t>(std::ranges::upper_bound(along, way) - along.begin(), 1, line.size() - 1);
    const double share = (way - along[n - 1]) / std::max(along[n] - along[n - 1], 1e-30);
    return line[n - 1] + share * (line[n] - line[n - 1]);
  };
  Polyline part = {at(from)};
  for (std::size_t n = 0; n < line.size(); ++n) {
    if (along[n] > from && along[n] < to) part.push_back(line[n]);
  }
  part.push_back(at(to));
  return part;
}

Vec2 crossing(const Polyline& line, Vec2 point, Vec2 direction) {
  std::optional<Vec2> best;
  for (std::size_t n = 1; n < line.size(); ++n) {
    const Vec2 step = line[n] - line[n - 1];
    const double share = cross(point - line[n - 1], direction) / cross(step, direction);
    if (!std::isfinite(share) || (share < -1e-9 && n > 1) || (share > 1 + 1e-9 && n + 1 < line.size()))
      continue;
    const Vec2 found = line[n - 1] + share * step;
    if (!best || norm(found - point) < norm(*best - point)) best = found;
  }
  return best.value_or(point);
}

Polyline without_repeats(const Polyline& line) {
  if (line.empty()) return line;
  const double least = 1e-5 * extent(line);
  Polyline kept = {line[0]};
  for (const Vec2 point : line) {
    if (norm(point - kept.back()) > least) kept.push_back(point);
  }
  return kept;
}

std::array<std::size_t, 2> farthest_points(const Loop& loop) {
  const auto farthest = [&](std::size_t from) -> std::size_t {
    const auto apart = [&](const Point& point) { return norm(point.meridional() - loop[from].meridional()); };
    return std::ranges::max_element(loop, {}, apart) - loop.begin();
  };
  const std::size_t one = farthest(0);
  return {one, farthest(one)};
}

std::array<std::size_t, 2> edges_of(const Loop& loop, const Polyline& hub) {
  const auto [one, other] = farthest_points(loop);
  if (foot_on(hub, loop[one].meridional()).along < foot_on(hub, loop[other].meridional()).along)
    return {one, other};
  return {other, one};
}

bool is_radial(const Machine& machine) {
  Polyline hub = machine.hub;
  Polyline casing = machine.casing;
  for (Polyline* wall : {&hub, &casing}) {
    if (wall->back().x < wall->front().x) std::ranges::reverse(*wall);
  }
  return input::is_bent(machine.hub, machine.casing) && input::is_bent(hub, casing);
}

void require_walls(const Machine& machine) {
  const auto most = static_cast<std::size_t>(input::limits::nodes_along_axis);
  for (const auto& [name, wall] : {std::pair{"hub", &machine.hub}, {"casing", &machine.casing}}) {
    if (wall->size() < 2 || wall->size() > most)
      fail(machine.file, 0,
           fmt::format("the {} has {} distinct points, but needs from 2 to {}.", name, wall->size(), most));
  }
}

void apply_unit(Machine& machine, std::optional<double> chosen, std::optional<double> stated) {
  double unit = chosen.value_or(stated.value_or(1));
  double radius = 0;
  for (Row& row : machine.rows)
    for_each_point(row, [&](const Point& point) { radius = std::max(radius, point.r); });
  if (!chosen && unit == 1 && radius > 10) {
    unit = 1e-3;
    machine.assume(
        "", fmt::format("lengths are in mm, since in m the radius would be {:.4g} m. --units says otherwise.",
                        radius));
  } else if (!chosen && !stated) {
    machine.assume("", "lengths are in m, since the file names no unit. --units says otherwise.");
  }
  for (Polyline* wall : {&machine.hub, &machine.casing}) {
    for (Vec2& point : *wall) point = unit * point;
  }
  for (Row& row : machine.rows) {
    for_each_point(row, [&](Point& point) { point = {unit * point.x, unit * point.r, point.theta}; });
    for (Gap* gap : {&row.hub_gap, &row.tip_gap}) *gap = {unit * (*gap)[0], unit * (*gap)[1]};
  }
}

double distance(const Point& a, const Point& b) {
  return std::hypot(a.x - b.x, a.r - b.r, a.r * std::remainder(a.theta - b.theta, 360 * degree));
}

void unwrap(Loop& loop) {
  for (std::size_t n = 1; n < loop.size(); ++n)
    loop[n].theta = loop[n - 1].theta + std::remainder(loop[n].theta - loop[n - 1].theta, 360 * degree);
}

}  // namespace bladerow::foreign
