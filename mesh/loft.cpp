#include "mesh/loft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "mesh/errors.hpp"
#include "mesh/outline.hpp"

namespace bladerow {
namespace {

/// What multiplies y or theta before it is splined up the span. Round an axial machine that keeps a straight
/// line nearly straight; a radial blade wraps too far for that.
double loft_arm(const FlowPath& path, double height) { return path.annular && !path.bend ? height : 1; }

/// From a section's y to what is splined.
double unrolling(const BladeStack& stack, const FlowPath& path, const StackedSection& stacked,
                 double height) {
  return stack.sections.size() > 1 || path.bend ? loft_arm(path, height) / stacked.radius : 1;
}

std::vector<Station> stations_at(const std::vector<LoftLine>& lines, double span_fraction) {
  std::vector<Station> stations;
  stations.reserve(lines.size());
  for (const LoftLine& line : lines) stations.push_back(line.at(span_fraction));
  return stations;
}

UnrolledSection unroll(const BladeStack& stack, const FlowPath& path, const std::vector<Station>& stations) {
  const int parts = static_cast<int>(stations.size()) - 1;
  const auto meridional = [&](int from, int to) {
    return path.meridional(stations[to].x, stations[to].height) -
           path.meridional(stations[from].x, stations[from].height);
  };
  const auto arm_at = [&](int n) { return path.arm(stations[n].x, stations[n].height); };
  const double arm = arm_at(parts / 2);
  Section section;
  double distance = stations.front().x;
  for (int n = 0; n <= parts; ++n) {
    distance += norm(meridional(std::max(n - 1, 0), n));
    section.upper.push_back({distance, arm * stations[n].upper});
    section.lower.push_back({distance, arm * stations[n].lower});
  }
  const Vec2 slopes = edge_slopes(stack, path, stations.front(), stations.back());
  const auto angle = [&](double slope, int edge, int from, int to) {
    return std::atan(slope * arm_at(edge) * (stations[to].x - stations[from].x) / norm(meridional(from, to)));
  };
  const int reach = parts / (path.bend ? 24 : 6);
  section.inlet_angle = angle(slopes.x, 0, 0, reach);
  section.exit_angle = angle(slopes.y, parts, parts - reach, parts);
  return {std::move(section), arm};
}

/// A line along a blade in space: its lower side at 0 and its upper at 1, moved by `shift` in y or theta.
std::vector<Vec3> line_in_space(const FlowPath& path, const std::vector<Station>& stations, double side,
                                double shift) {
  std::vector<Vec3> line;
  line.reserve(stations.size());
  for (const Station& at : stations)
    line.push_back(path.cartesian(at.x, std::lerp(at.lower, at.upper, side) + shift, at.height));
  return line;
}

/// The least distance from one blade's upper side to the lower side of the next.
double gap_between(const FlowPath& path, const std::vector<Station>& low, const std::vector<Station>& high,
                   double shift) {
  const std::array sides = {line_in_space(path, low, 1, 0), line_in_space(path, high, 0, shift)};
  double least = HUGE_VAL;
  for (int side = 0; side < 2; ++side) {
    const std::vector<Vec3>& other = sides[1 - side];
    for (const Vec3& point : sides[side]) {
      for (std::size_t n = 1; n < other.size(); ++n)
        least = std::min(least, distance_to_segment(point, other[n - 1], other[n]));
    }
  }
  return least;
}

}  // namespace

std::vector<LoftLine> loft_lines(const BladeStack& stack, const FlowPath& path, int parts) {
  std::vector<LoftLine> lines;
  for (int n = 0; n <= parts; ++n)
    lines.emplace_back(stack, path, (1 - std::cos(180 * degree * n / parts)) / 2);
  return lines;
}

LoftLine::LoftLine(const BladeStack& stack, const FlowPath& path, double chord_fraction)
    : stack_(stack), path_(path), least_thickness_(std::numeric_limits<double>::max()) {
  Polyline xs;
  Polyline uppers;
  Polyline lowers;
  for (const StackedSection& stacked : stack.sections) {
    const Section& section = stacked.section;
    const double x = stacked.x_at(chord_fraction);
    const auto y = [&](const Polyline& side) { return ordinate(side, stacked.section_x(x)); };
    const auto knot = [&](const Polyline& side, double height) {
      return Vec2{height, y(side) * unrolling(stack, path, stacked, height)};
    };
    const Vec2 upper = knot(section.upper, stacked.upper_height(x));
    const Vec2 lower = knot(section.lower, stacked.lower_height(x));
    if (!xs.empty() && !(upper.x > uppers.back().x && lower.x > lowers.back().x)) {
      throw InputError(
          fmt::format("sections {} and {} touch or cross at {}. List them from hub to casing, each "
                      "above the last",
                      xs.size(), xs.size() + 1, path.where(x, upper.x)));
    }
    xs.push_back({(upper.x + lower.x) / 2, x});
    heights_.push_back(xs.back().x);
    uppers.push_back(upper);
    lowers.push_back(lower);
    least_thickness_ =
        std::min(least_thickness_, (y(section.upper) - y(section.lower)) / (path.bend ? stacked.radius : 1));
  }
  x_ = Spline(std::move(xs), stack.tensions);
  upper_ = Spline(std::move(uppers), stack.tensions);
  lower_ = Spline(std::move(lowers), stack.tensions);
  const Section& first = stack.sections.front().section;
  root_ = path.height(first.leading_x() + first.axial_chord() / 2, 0);
  span_ = path.span(first.leading_x() + first.axial_chord() / 2);
}

double LoftLine::x_at(double height) const { return x_(height) + std::tan(stack_.sweep) * (height - root_); }

Station LoftLine::at(double span_fraction, double drop) const {
  double height = root_;
  double x = 0;
  for (int pass = 0; pass < 100; ++pass) {
    x = x_at(height);
    const double previous = height;
    height = path_.height(x, span_fraction) - drop;
    if (std::abs(height - previous) <= 1e-14 * std::abs(height)) break;
  }
  return station(x, height);
}

Station LoftLine::between(std::size_t section, double share) const {
  const double height = std::lerp(heights_[section], heights_[section + 1], share);
  return station(x_at(height), height);
}

Station LoftLine::station(double x, double height) const {
  // A bent passage may narrow several times over along one blade, whose tip must still stay where it is.
  const double span = path_.bend && stack_.compound_lean != 0 ? path_.span(x) : span_;
  const double bow = span > 0 ? std::tan(stack_.compound_lean) * (1 - (height - root_) / span) : 0;
  const double arm = loft_arm(path_, height);
  const double middle = (upper_(height) + lower_(height)) / 2 + (std::tan(stack_.lean) + bow) *
                                                                    (height - root_) /
                                                                    (path_.bend ? path_.arm(x, height) : 1);
  // Running straight on beyond the last section must not turn the blade inside out.
  const double half = std::max({upper_(height) - lower_(height), least_thickness_ / 4, 0.0}) / 2;
  return {x, height, (middle + half) / arm + stack_.turn, (middle - half) / arm + stack_.turn};
}

Vec2 edge_slopes(const BladeStack& stack, const FlowPath& path, const Station& leading,
                 const Station& trailing) {
  // As on the lofted surface, it is rise and run over the same fraction of each chord that are interpolated.
  const auto slope = [&](const Station& edge, double fraction, double Section::*angle) {
    Polyline rises;
    Polyline runs;
    double shortest = std::numeric_limits<double>::max();
    for (const StackedSection& stacked : stack.sections) {
      const Section& section = stacked.section;
      const double x = stacked.x_at(fraction);
      const double height = stacked.upper_height(x);
      const double chord = stacked.x_at(1) - stacked.x_at(0);
      // The chord that the section would have if it were mapped everywhere as it is here.
      const double stretched =
          path.bend ? 500 * (stacked.section_x(x + chord / 1000) - stacked.section_x(x - chord / 1000))
                    : chord;
      rises.push_back(
          {height, stretched * std::tan(section.*angle) * unrolling(stack, path, stacked, height)});
      runs.push_back({height, chord});
      shortest = std::min(shortest, chord);
    }
    const double run = std::max(Spline(std::move(runs), stack.tensions)(edge.height), shortest / 4);
    return Spline(std::move(rises), stack.tensions)(edge.height) / run / loft_arm(path, edge.height);
  };
  return {slope(leading, 0, &Section::inlet_angle), slope(trailing, 1, &Section::exit_angle)};
}

UnrolledSection unrolled_section(const BladeStack& stack, const FlowPath& path, double span_fraction) {
  return unroll(stack, path, stations_at(loft_lines(stack, path, 4000), span_fraction));
}

std::vector<SectionFacts> loft_facts(const BladeStack& stack, const FlowPath& path, double pitch,
                                     const std::vector<double>& span_fractions,
                                     const std::vector<BladeStack>& splitters) {
  std::vector<SectionFacts> facts(span_fractions.size());
  if (stack.sections.size() == 1 && !path.annular && splitters.empty()) {
    const SectionFacts only = section_facts(stack.sections.front().section, pitch);
    for (std::size_t k = 0; k < facts.size(); ++k) {
      facts[k] = only;
      facts[k].leading_x = LoftLine(stack, path, 0).at(span_fractions[k]).x;
      facts[k].trailing_x = LoftLine(stack, path, 1).at(span_fractions[k]).x;
    }
    return facts;
  }
  const std::vector<LoftLine> lines = loft_lines(stack, path, 95);
  std::vector<std::vector<LoftLine>> others;
  others.reserve(splitters.size());
  for (const BladeStack& splitter : splitters) others.push_back(loft_lines(splitter, path, 95));
#pragma omp parallel for if (facts.size() > 64)
  for (std::size_t k = 0; k < facts.size(); ++k) {
    const std::vector<Station> main = stations_at(lines, span_fractions[k]);
    const UnrolledSection unrolled = unroll(stack, path, main);
    facts[k] = section_facts(unrolled.section, pitch * unrolled.arm);
    facts[k].leading_x = main.front().x;
    facts[k].trailing_x = main.back().x;
    if (path.bend) {
      const std::vector<Vec3> camber = line_in_space(path, main, 0.5, 0);
      facts[k].chord = 0;
      for (std::size_t n = 1; n < camber.size(); ++n) facts[k].chord += norm(camber[n] - camber[n - 1]);
      facts[k].throat = gap_between(path, main, main, pitch);
    }
    if (others.empty()) continue;
    double gaps = 0;
    std::vector<Station> low = main;
    for (const std::vector<LoftLine>& other : others) {
      std::vector<Station> high = stations_at(other, span_fractions[k]);
      gaps += gap_between(path, low, high, 0);
      low = std::move(high);
    }
    facts[k].throat = std::min(facts[k].throat, gaps + gap_between(path, low, main, pitch));
  }
  return facts;
}

}  // namespace bladerow
