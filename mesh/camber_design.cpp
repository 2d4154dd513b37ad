#include "mesh/camber_design.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/errors.hpp"
#include "mesh/outline.hpp"

namespace bladerow {
namespace {

constexpr int camber_parts = 1200;

/// Each x beyond `from` at which the surface at this span has the edge's place. There is at least one.
std::vector<double> find_edge(const FlowPath& path, double span, EdgePlace edge, double offset, double from,
                              const char* name, const char* after) {
  const auto miss = [&](double x) {
    const Vec2 point = path.meridional(x, path.height(x, span));
    return (edge.radial ? point.y : point.x - offset) - edge.position;
  };
  std::vector<double> found;
  for (const Vec2 knot : path.casing) {
    if (knot.x <= from) continue;
    if ((miss(knot.x) > 0) != (miss(from) > 0)) found.push_back(find_root(miss, from, knot.x));
    from = knot.x;
  }
  if (!found.empty()) return found;
  throw InputError(
      fmt::format("at {:.4g} % of the span the passage does not cross {} = {:.6g} m{}, where the {} edge "
                  "should lie. Check the units, and that the hub and the casing reach beyond the blade",
                  100 * span, edge.radial ? "r" : "x", edge.position, after, name));
}

Spline spread(const std::vector<double>& values) {
  Polyline knots;
  for (const double value : values)
    knots.push_back(
        {static_cast<double>(knots.size()) / std::max(1.0, static_cast<double>(values.size()) - 1), value});
  return Spline(std::move(knots));
}

/// The part of its thickness that an edge has at a depth, if it is `length` long.
double rounding(double depth, double length) {
  return depth < length ? std::sqrt(std::max(depth / length * (2 - depth / length), 0.0)) : 1;
}

}  // namespace

StackedSection camber_section(const CamberDesign& design, const FlowPath& path, double axial_offset,
                              double behind) {
  // A return channel passes each radius twice. The blade is the first short way from one edge to the other.
  const double start = path.casing.front().x;
  const std::vector<double> noses =
      find_edge(path, design.span, design.leading, axial_offset, std::max(start, behind), "leading",
                behind > start ? " behind the row before" : "");
  const double least = 1e-6 * path.span(noses[0]);
  const double to = find_edge(path, design.span, design.trailing, axial_offset, noses[0] + least, "trailing",
                              " behind the leading edge")[0];
  const double from = *std::prev(std::ranges::lower_bound(noses.begin() + 1, noses.end(), to - least));
  Polyline heights;
  for (int n = 0; n <= 48; ++n) {
    const double x = std::lerp(from, to, n / 48.0);
    heights.push_back({x, path.height(x, design.span)});
  }
  StackedSection stacked{{}, Spline(heights), Spline(heights)};
  stacked.map_conformally(path, from, to);

  std::vector<double> xs;
  Polyline meridional;
  for (int n = 0; n <= camber_parts; ++n) {
    xs.push_back(std::lerp(from, to, (1 - std::cos(180 * degree * n / camber_parts)) / 2));
    meridional.push_back(path.meridional(xs.back(), stacked.upper_height(xs.back())));
  }
  const std::vector<double> along = arc_lengths(meridional);
  const Spline angles = spread(design.angles);
  const Spline thicknesses = spread(design.thicknesses);
  const auto angle = [&](double distance) {
    return std::clamp(angles(distance / along.back()), -87 * degree, 87 * degree);
  };
  Polyline camber = {{stacked.section_x(from), 0}};
  std::vector<double> depths = {0};  // true lengths along the camber line
  for (int n = 1; n <= camber_parts; ++n) {
    const double here = angle((along[n - 1] + along[n]) / 2);
    const double x = stacked.section_x(xs[n]);
    camber.push_back({x, camber.back().y + (x - camber.back().x) * std::tan(here)});
    depths.push_back(depths.back() + (along[n] - along[n - 1]) / std::cos(here));
  }
  if (const double thickest = std::ranges::max(design.thicknesses); thickest > depths.back() / 3) {
    throw InputError(
        fmt::format("it is {:.4g} m thick and only {:.4g} m long. Lengths with no unit are in metres",
                    thickest, depths.back()));
  }

  Polyline upper;
  Polyline lower;
  for (int n = 0; n <= camber_parts; ++n) {
    const double thickness =
        std::max(thicknesses(along[n] / along.back()), std::ranges::min(design.thicknesses) / 2);
    const double half = thickness / 2 * rounding(depths[n], 1.5 * design.thicknesses.front()) *
                        rounding(depths.back() - depths[n], design.thicknesses.back() / 2);
    const Vec2 out =
        half * stacked.radius / meridional[n].y * Vec2{-std::sin(angle(along[n])), std::cos(angle(along[n]))};
    upper.push_back(camber[n] + out);
    lower.push_back(camber[n] - out);
  }
  stacked.section = split_loop(Section{upper, lower}.loop());
  stacked.section.inlet_angle = angle(0);
  stacked.section.exit_angle = angle(along.back());
  stacked.section.move({0, design.leading_theta ? stacked.radius * *design.leading_theta
                                                : stacked.radius * design.trailing_theta - camber.back().y});
  return stacked;
}

}  // namespace bladerow
