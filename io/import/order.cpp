#include <fmt/format.h>

#include <algorithm>

#include "io/import/course.hpp"
#include "io/import/lines.hpp"
#include "io/import/meridional.hpp"
#include "mesh/outline.hpp"

// From a machine as its file has it to the same machine as a case needs it.
namespace bladerow::foreign {
namespace {

constexpr std::size_t most_blades_in_set = 64;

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

/// Seen along an axial flow, with x to the right and r upwards, the casing is on the left.
void face_the_flow(Machine& machine) {
  Polyline& hub = machine.hub;
  Polyline& casing = machine.casing;
  if (dot(hub.back() - hub.front(), casing.back() - casing.front()) < 0) std::ranges::reverse(casing);
  if (is_radial(machine)) return;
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

/// Runs a bent passage's wall straight on, but at most half way to the axis.
bool extend(Polyline& wall, double to, double way, const Course& course) {
  const Vec2 end = wall.back();
  const double from = course.along(end);
  const Vec2 heading = way * course.heading(from);
  const double length = std::min(way * (to - from), heading.y < 0 ? -0.5 * end.y / heading.y : HUGE_VAL);
  if (!(length > 1e-3 * (course.ends().y - course.ends().x))) return false;
  wall.push_back(end + length * heading);
  return true;
}

/// The ends of the mesh must clear the blades and any cusp all along the span. A radial blade's chord is long
/// for its pitch, so less of it will do.
void extend_walls(Machine& machine) {
  const Course course(machine);
  const double room = (machine.walls_end_at_ends ? 0.15 : 0.5) * (course.bent() ? 0.5 : 1);
  const Course::Reach first = course.reach(machine.rows.front().blade);
  const Course::Reach last = course.reach(machine.rows.back().blade);
  const double inlet = first.front - room * (first.back - first.front);
  const double outlet = last.back + room * (last.back - last.front);
  for (const auto& [name, wall] : {std::pair{"hub", &machine.hub}, {"casing", &machine.casing}}) {
    for (const double way : {-1, 1}) {
      std::ranges::reverse(*wall);
      const Vec2 given = wall->back();
      const double to = way < 0 ? inlet : outlet;
      if (!(course.bent() ? extend(*wall, to, way, course) : extend(*wall, to, way))) continue;
      machine.assume(
          "passage",
          fmt::format("the {} {} at x = {:.5g} m, r = {:.5g} m, too near the blades for a mesh. It "
                      "is run on to x = {:.5g} m, r = {:.5g} m.",
                      name, way < 0 ? "starts" : "stops", given.x, given.y, wall->back().x, wall->back().y));
    }
  }
}

/// A case would drop the point at which a flat nose or tail meets the axis.
void drop_flat_ends(Polyline& hub) {
  for (int end = 0; end < 2; ++end) {
    std::ranges::reverse(hub);
    if (hub.size() > 2 && hub.back().y == 0 && hub.back().x == hub[hub.size() - 2].x) hub.pop_back();
  }
}

/// Two sections stand for straight lines between their points, where a bent passage's loft would be linear in
/// theta. Gives false if the points do not pair off.
bool rule(Blade& blade, const Polyline& hub) {
  constexpr int parts = 4;
  const Loop root = blade.front();
  const Loop tip = blade.back();
  if (root.size() != tip.size()) return false;
  const auto size = static_cast<double>(root.size());
  const std::array edges = {edges_of(root, hub), edges_of(tip, hub)};
  for (int end = 0; end < 2; ++end) {
    const double apart = static_cast<double>(edges[0][end]) - static_cast<double>(edges[1][end]);
    if (std::abs(std::remainder(apart, size)) > 0.1 * size) return false;
  }
  const auto clockwise = [&](const Loop& loop, std::size_t leading) {
    Polyline flat;
    for (const Point& point : loop)
      flat.push_back({norm(point.meridional() - loop[leading].meridional()), point.theta});
    return signed_area(flat) < 0;
  };
  if (clockwise(root, edges[0][0]) != clockwise(tip, edges[1][0])) return false;
  for (int part = 1; part < parts; ++part) {
    const double share = static_cast<double>(part) / parts;
    Loop& loop = *blade.emplace(blade.end() - 1);
    for (std::size_t n = 0; n < root.size(); ++n) {
      const double turn = tip[n].theta - root[n].theta;
      const Vec2 place = {std::lerp(root[n].r, tip[n].r * std::cos(turn), share),
                          share * tip[n].r * std::sin(turn)};
      loop.push_back(
          {std::lerp(root[n].x, tip[n].x, share), norm(place), root[n].theta + std::atan2(place.y, place.x)});
    }
  }
  return true;
}

void order_blades(Machine& machine, std::size_t index, const Course& course) {
  Row& row = machine.rows[index];
  if (row.splitters.size() >= most_blades_in_set) {
    fail(machine.file, 0,
         fmt::format("row {} is over the limit of {} different blades.", index + 1, most_blades_in_set));
  }
  for (Blade& splitter : row.splitters) {
    if (course.reach(splitter).chord > 1.05 * course.reach(row.blade).chord) std::swap(splitter, row.blade);
  }
  for (std::size_t n = 0; n <= row.splitters.size(); ++n) {
    Blade& blade = n == 0 ? row.blade : row.splitters[n - 1];
    const auto height = [&](const Loop& loop) {
      const Vec2 edge = loop[edges_of(loop, machine.hub)[0]].meridional();
      return foot_on(machine.hub, edge).distance - foot_on(machine.casing, edge).distance;
    };
    if (height(blade.front()) > height(blade.back())) std::ranges::reverse(blade);
    if (!course.bent() || blade.size() != 2 || machine.flow) continue;
    machine.assume(
        row_key(index),
        fmt::format("{} has two sections, and {}.", n == 0 ? "the blade" : fmt::format("splitter {}", n),
                    rule(blade, machine.hub)
                        ? "is straight between their matching points"
                        : "their points do not pair off, so its theta is linear along the span"));
  }
}

}  // namespace

void put_in_order(Machine& machine) {
  machine.hub = without_repeats(machine.hub);
  machine.casing = without_repeats(machine.casing);
  require_walls(machine);
  drop_flat_ends(machine.hub);
  face_the_flow(machine);
  const Course course(machine);
  for (std::size_t n = 0; n < machine.rows.size(); ++n) order_blades(machine, n, course);
  extend_walls(machine);
}

}  // namespace bladerow::foreign
