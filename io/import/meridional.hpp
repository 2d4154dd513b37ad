#pragma once

#include "io/import/machine.hpp"

// Walls and blades as seen in x and r.
namespace bladerow::foreign {

/// The point of a line that is nearest another.
struct Foot {
  Vec2 point;
  double along = 0;
  double distance = 0;
};
Foot foot_on(const Polyline& line, Vec2 point);

/// The part between two distances along a line, which runs straight on beyond its end. `to` is the greater.
Polyline stretch(const Polyline& line, double from, double to);

/// Where a line, run straight on beyond its ends, comes across the straight one through `point`; the nearest
/// such place, or else that point.
Vec2 crossing(const Polyline& line, Vec2 point, Vec2 direction);

Polyline without_repeats(const Polyline& line);

/// A section's two ends, as indices in either order.
std::array<std::size_t, 2> farthest_points(const Loop& loop);

/// Its leading and its trailing point.
std::array<std::size_t, 2> edges_of(const Loop& loop, const Polyline& hub);

/// Whether the passage is bent, whichever way the flow runs through it.
bool is_radial(const Machine& machine);

/// Throws InputError unless each wall has a length.
void require_walls(const Machine& machine);

/// Turns every length into metres, by the user's unit or else the file's. Programs write metres when they
/// were told no unit, so that and none at all are judged by the machine's size.
void apply_unit(Machine& machine, std::optional<double> chosen, std::optional<double> stated);

/// Between two points that are near each other.
double distance(const Point& a, const Point& b);

/// Takes out the jumps of a whole turn.
void unwrap(Loop& loop);

}  // namespace bladerow::foreign
