#include "io/import/meridional.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/import/lines.hpp"
#include "io/input/limits.hpp"
#include "mesh/outline.hpp"

namespace bladerow::foreign {
namespace {

Vec2 centre_of(const Loop& loop) {
  Vec2 sum;
  for (const Point& point : loop) sum = sum + point.meridional();
  return (1 / static_cast<double>(loop.size())) * sum;
}

/// Half a turn about a radius, which keeps each blade's hand.
void turn_round(Machine& machine) {
  for (Polyline* wall : {&machine.hub, &machine.casing}) {
    for (Vec2& point : *wall) point.x = -point.x;
  }
  for (Row& row : machine.rows) {
    for_each_point(row, [](Point& point) { point = {-point.x, point.r, -point.theta}; });
    if (row.rpm.value_or(0) != 0) row.rpm = -row.rpm.value_or(0);
  }
  machine.assume("passage",
                 "the file's flow runs against its axis, so the machine is turned end for end: x, theta "
                 "and any speed have the opposite sign.");
}

/// Seen along the flow, with x to the right and r upwards, the casing is on the left.
void face_the_flow(Machine& machine) {
  Polyline& hub = machine.hub;
  Polyline& casing = machine.casing;
  if (dot(hub.back() - hub.front(), casing.back() - casing.front()) < 0) std::ranges::reverse(casing);
  Polyline outline = hub;
  outline.insert(outline.end(), casing.rbegin(), casing.rend());
  const double sweep = hub.back().x - hub.front().x + casing.back().x - casing.front().x;
  if (signed_area(outline) > 0) return;
  if (sweep > std::abs(hub.back().y - hub.front().y + casing.back().y - casing.front().y))
    fail(machine.file, 0, "the casing lies inside the hub. Check that they have not changed places.");
  if (machine.flow) {
    fail(machine.file, 0,
         "the stream surfaces run towards -x, or are listed from the casing. Reverse x with a scale "
         "factor of -1, or list the hub first.");
  }
  turn_round(machine);
}

/// Runs a wall on to `x`, levelling it out on the way. Gives whether there was any need.
bool extend(Polyline& wall, double x, double way) {
  const Vec2 end = wall.back();
  const double length = x - end.x;
  if (length * way <= 0) return false;
  const Vec2 last = end - wall[wall.size() - 2];
  const double slope = std::clamp(last.y / last.x, -1.0, 1.0);
  constexpr int parts = 8;
  for (int n = 1; n <= parts; ++n) {
    const double share = static_cast<double>(n) / parts;
    wall.push_back({end.x + share * length, end.y + slope * length * (1 - std::pow(1 - share, 4)) / 4});
  }
  return true;
}

/// The ends of the mesh are planes, which must clear the blades and any cusp at every radius.
void extend_walls(Machine& machine) {
  const double room = machine.walls_end_at_ends ? 0.15 : 0.5;
  const Vec2 first = axial_range(machine.rows.front().blade);
  const Vec2 last = axial_range(machine.rows.back().blade);
  const double inlet = first.x - room * (first.y - first.x);
  const double outlet = last.y + room * (last.y - last.x);
  for (const auto& [name, wall] : {std::pair{"hub", &machine.hub}, {"casing", &machine.casing}}) {
    const Vec2 given = {wall->front().x, wall->back().x};
    const bool behind = extend(*wall, outlet, 1);
    std::ranges::reverse(*wall);
    const bool ahead = extend(*wall, inlet, -1);
    std::ranges::reverse(*wall);
    if (!ahead && !behind) continue;
    machine.assume("passage",
                   fmt::format("the {} is given from x = {:.5g} to {:.5g} m, too short for a mesh. It "
                               "runs on, and levels out, to reach from {:.5g} to {:.5g} m.",
                               name, given.x, given.y, wall->front().x, wall->back().x));
  }
}

}  // namespace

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

std::array<std::size_t, 2> edges_of(const Loop& loop, const Polyline& hub) {
  const auto farthest = [&](std::size_t from) -> std::size_t {
    const auto apart = [&](const Point& point) { return norm(point.meridional() - loop[from].meridional()); };
    return std::ranges::max_element(loop, {}, apart) - loop.begin();
  };
  const std::size_t one = farthest(0);
  const std::size_t other = farthest(one);
  if (foot_on(hub, loop[one].meridional()).along < foot_on(hub, loop[other].meridional()).along)
    return {one, other};
  return {other, one};
}

Vec2 axial_range(const Blade& blade) {
  Vec2 range = {blade[0][0].x, blade[0][0].x};
  for (const Loop& loop : blade) {
    for (const Point& point : loop) range = {std::min(range.x, point.x), std::max(range.y, point.x)};
  }
  return range;
}

bool is_radial(const Machine& machine) {
  const double from = axial_range(machine.rows.front().blade).x;
  const double to = axial_range(machine.rows.back().blade).y;
  for (const Polyline* wall : {&machine.hub, &machine.casing}) {
    for (std::size_t n = 1; n < wall->size(); ++n) {
      const Vec2 step = (*wall)[n] - (*wall)[n - 1];
      const bool by_blades = (*wall)[n].x >= from && (*wall)[n - 1].x <= to;
      if (step.x <= (by_blades ? 0.2 * std::abs(step.y) : 0)) return true;
    }
  }
  return false;
}

void require_walls(const Machine& machine) {
  const auto most = static_cast<std::size_t>(input::limits::nodes_along_axis);
  for (const auto& [name, wall] : {std::pair{"hub", &machine.hub}, {"casing", &machine.casing}}) {
    if (wall->size() < 2 || wall->size() > most)
      fail(machine.file, 0,
           fmt::format("the {} has {} distinct points, but needs from 2 to {}.", name, wall->size(), most));
  }
}

void put_in_order(Machine& machine) {
  machine.hub = without_repeats(machine.hub);
  machine.casing = without_repeats(machine.casing);
  require_walls(machine);
  face_the_flow(machine);
  const auto order = [&](Blade& blade) {
    const auto height = [&](const Loop& loop) {
      return foot_on(machine.hub, centre_of(loop)).distance -
             foot_on(machine.casing, centre_of(loop)).distance;
    };
    if (height(blade.front()) > height(blade.back())) std::ranges::reverse(blade);
  };
  for (Row& row : machine.rows) {
    order(row.blade);
    std::ranges::for_each(row.splitters, order);
  }
  if (!is_radial(machine)) extend_walls(machine);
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
