#pragma once

#include <algorithm>
#include <optional>

#include "mesh/spline.hpp"

// Closed polygons. A loop runs clockwise, so along its upper side first, and does not repeat its first point.
namespace bladerow {

/// Makes a loop, starting at least x, of points that may run either way from any start, be open or closed,
/// and repeat. A very long list is thinned to within `tolerance` times its size.
/// The two sides of a sharp edge may overlap by rounding.
/// Throws InputError if the points enclose nothing or the outline crosses itself.
Polyline tidy_outline(const Polyline& points, double tolerance);

/// Where tidy_outline would find a crossing: a point at the start of each of the two sides that cross.
std::optional<std::pair<Vec2, Vec2>> find_crossing(const Polyline& points);

/// Point n of a loop, for any n.
const Vec2& around(const Polyline& loop, int n);

/// The angle through which a loop turns at point n; positive where it is convex.
double turn_at(const Polyline& loop, int n);

/// Positive for points that run anticlockwise.
double signed_area(const Polyline& loop);
Vec2 centroid(const Polyline& loop);

/// The diagonal of the bounding box, which is near the chord.
double extent(const Polyline& points);

/// The distance along a line to each of its points.
std::vector<double> arc_lengths(const Polyline& line);

template <class Vector>
double distance_to_segment(const Vector& point, const Vector& from, const Vector& to) {
  const Vector along = to - from;
  const double share = std::clamp(dot(point - from, along) / std::max(dot(along, along), 1e-300), 0.0, 1.0);
  return norm(point - from - share * along);
}

/// Douglas and Peucker's thinning of an open line, which keeps corners, between points no further apart than
/// `longest`.
Polyline thinned(const Polyline& line, double tolerance, double longest = HUGE_VAL);

/// The scatter of points about a smooth curve: the standard deviation of noise that would explain it.
/// It is judged from points `stride` apart.
double scatter(const Polyline& loop, int stride = 1);

}  // namespace bladerow
