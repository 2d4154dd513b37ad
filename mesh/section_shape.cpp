#include "mesh/section_shape.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/edges.hpp"
#include "mesh/errors.hpp"
#include "mesh/outline.hpp"

// The section is carried along by a smooth map of the plane, y' = c(x) + rise(x) + scale(x) (y - c(x)), where
// c is a smooth line along its middle. So its own curvature and corners survive, and its sides cannot cross.
// Everything is a function of s, the fraction of the axial chord.
namespace bladerow {
namespace {

constexpr int shape_parts = 400;
constexpr double steepest_bend = 85 * degree;

Spline through_stations(const Reshaping::Stations& values) {
  Polyline knots;
  for (const double value : values) knots.push_back({1.0 * knots.size() / (values.size() - 1), value});
  return Spline(std::move(knots));
}

/// Half-way between the sides. Round a blunt edge that is not along the blade, so the ends follow the metal.
Spline middle_line(const Section& section) {
  const double chord = section.axial_chord();
  Polyline knots;
  for (const double s : {0.1, 0.3, 0.5, 0.7, 0.85, 0.95}) {
    const double x = section.leading_x() + s * chord;
    knots.push_back({s, (ordinate(section.upper, x) + ordinate(section.lower, x)) / 2});
  }
  const auto carried_to = [&](double s, Vec2 from, double angle) {
    return Vec2{s, from.y + (s - from.x) * chord * std::tan(angle)};
  };
  knots.insert(knots.begin(), carried_to(0, knots.front(), section.inlet_angle));
  knots.push_back(carried_to(1, knots.back(), section.exit_angle));
  return Spline(std::move(knots));
}

Spline camber_angles(const Section& section, const Spline& middle) {
  constexpr double reach = 0.1;
  const auto at = [&](double s) {
    return std::atan2(middle(s + reach) - middle(s - reach), 2 * reach * section.axial_chord());
  };
  return through_stations({section.inlet_angle, at(0.25), at(0.5), at(0.75), section.exit_angle});
}

/// A straight stretch must be able to bend too.
Polyline subdivided(const Polyline& side, double longest) {
  Polyline points = {side.front()};
  for (std::size_t n = 1; n < side.size(); ++n) {
    const Vec2 step = side[n] - side[n - 1];
    const int count = static_cast<int>(std::ceil(step.x / longest));
    for (int part = 1; part < count; ++part) points.push_back(side[n - 1] + (1.0 * part / count) * step);
    points.push_back(side[n]);
  }
  return points;
}

/// The middle of whatever reaches furthest in a direction, among the points near `near`.
Vec2 tip_of(const Polyline& loop, Vec2 near, Vec2 outward, double size) {
  Polyline end;
  std::ranges::copy_if(loop, std::back_inserter(end), [&](Vec2 p) { return norm(p - near) < 0.25 * size; });
  const auto reach = [&](Vec2 point) { return dot(point, outward); };
  const double furthest = reach(std::ranges::max(end, {}, reach));
  std::erase_if(end, [&](Vec2 point) { return reach(point) < furthest - 1e-4 * size; });
  const auto [left, right] = std::ranges::minmax(end, {}, [&](Vec2 point) { return cross(outward, point); });
  return 0.5 * (left + right);
}

double largest_circle(const Section& section, const Polyline& loop, double size) {
  const Polyline side = subdivided(section.upper, section.axial_chord() / shape_parts);
  const std::vector<double> along = arc_lengths(side);
  double largest = 0;
  for (int part = 1; part < shape_parts; ++part) {
    const std::size_t n = std::ranges::lower_bound(along, along.back() * part / shape_parts) - along.begin();
    if (n + 1 >= side.size()) break;
    const Vec2 tangent = side[n + 1] - side[n - 1];
    const Vec2 inward = (1 / norm(tangent)) * Vec2{tangent.y, -tangent.x};
    double diameter = size;
    for (const Vec2 point : loop) {
      // A neighbour on the same side would only measure the facets.
      const Vec2 chord = point - side[n];
      const double square = dot(chord, chord);
      const double depth = dot(chord, inward);
      const bool neighbour = square < 1e-4 * size * size && 4 * depth * depth < square;
      if (!neighbour && square < diameter * depth) diameter = square / depth;
    }
    if (diameter < size) largest = std::max(largest, diameter);
  }
  return largest;
}

}  // namespace

void reshape(Section& section, const Reshaping& change) {
  if (change == Reshaping{}) return;
  const double front = section.leading_x();
  const double chord = section.axial_chord();
  const Spline middle = middle_line(section);
  const Spline camber = camber_angles(section, middle);
  const Spline bend = through_stations(change.bend);
  // The spline is of logarithms, so that no overshoot can take the thickness below zero.
  Reshaping::Stations logarithms{};
  std::ranges::transform(change.thicken, logarithms.begin(), [](double more) { return std::log1p(more); });
  const Spline growth = through_stations(logarithms);
  const auto angle = [&](double s) { return std::clamp(camber(s), -steepest_bend, steepest_bend); };

  Polyline rises = {{0, 0}};
  for (int n = 0; n < shape_parts; ++n) {
    const double s = (n + 0.5) / shape_parts;
    const double bent = angle(s) + bend(s);
    if (std::abs(bent) > steepest_bend) {
      throw InputError(
          fmt::format("the row's `shape` bends the blade to over {:.0f} degrees from the axis at {:.0f} % of "
                      "its axial chord. Bend it less",
                      steepest_bend / degree, 100 * s));
    }
    rises.push_back({(n + 1.0) / shape_parts,
                     rises.back().y + (std::tan(bent) - std::tan(angle(s))) * chord / shape_parts});
  }
  const Spline rise(std::move(rises));

  const double level = centroid(section.loop()).y;
  for (Polyline* side : {&section.upper, &section.lower}) {
    *side = subdivided(*side, chord / (4 * shape_parts));
    for (Vec2& point : *side) {
      const double s = (point.x - front) / chord;
      // The cosines keep the thickness that is measured square to the camber line.
      const double scale = std::exp(growth(s)) * std::cos(angle(s)) / std::cos(angle(s) + bend(s));
      point.y = middle(s) + rise(s) + scale * (point.y - middle(s));
    }
  }
  section.move({0, level - centroid(section.loop()).y});
  section.inlet_angle += change.bend.front();
  section.exit_angle += change.bend.back();
}

SectionSizes section_sizes(const Section& section) {
  Section dense = section;
  for (Polyline* side : {&dense.upper, &dense.lower}) *side = subdivided(*side, section.axial_chord() / 4000);
  const Polyline loop = dense.loop();
  const double size = extent(loop);
  const std::optional<Shoulders> edge = find_shoulders(dense);
  const double tail = edge ? edge->thickness() : 0;
  // The camber line ends in the middle of a round trailing edge.
  const Vec2 exit = unit_at(section.exit_angle);
  const Vec2 chord = tip_of(loop, section.upper.back(), exit, size) - 0.5 * tail * exit -
                     tip_of(loop, section.upper.front(), -1 * unit_at(section.inlet_angle), size);
  return {std::atan2(chord.y, chord.x), largest_circle(section, loop, size), -signed_area(loop), tail};
}

}  // namespace bladerow
