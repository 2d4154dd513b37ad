#include "mesh/loft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "mesh/errors.hpp"

namespace bladerow {
namespace {

std::vector<LoftLine> loft_lines(const BladeStack& stack, const FlowPath& path, int parts) {
  std::vector<LoftLine> lines;
  for (int n = 0; n <= parts; ++n)
    lines.emplace_back(stack, path, (1 - std::cos(180 * degree * n / parts)) / 2);
  return lines;
}

UnrolledSection unroll(const BladeStack& stack, const FlowPath& path, const std::vector<LoftLine>& lines,
                       double span_fraction) {
  const int parts = static_cast<int>(lines.size()) - 1;
  std::vector<Station> stations;
  stations.reserve(lines.size());
  for (const LoftLine& line : lines) stations.push_back(line.at(span_fraction));
  const auto meridional = [&](int from, int to) {
    return Vec2{stations[to].x - stations[from].x, stations[to].height - stations[from].height};
  };
  const double arm = path.arm(stations[parts / 2].height);
  Section section;
  double distance = stations.front().x;
  for (int n = 0; n <= parts; ++n) {
    distance += norm(meridional(std::max(n - 1, 0), n));
    section.upper.push_back({distance, arm * stations[n].upper});
    section.lower.push_back({distance, arm * stations[n].lower});
  }
  const Vec2 slopes = edge_slopes(stack, path, stations.front(), stations.back());
  const auto angle = [&](double slope, int edge, Vec2 along) {
    return std::atan(slope * path.arm(stations[edge].height) * along.x / norm(along));
  };
  section.inlet_angle = angle(slopes.x, 0, meridional(0, parts / 6));
  section.exit_angle = angle(slopes.y, parts, meridional(parts - parts / 6, parts));
  return {std::move(section), arm};
}

}  // namespace

LoftLine::LoftLine(const BladeStack& stack, const FlowPath& path, double chord_fraction)
    : stack_(stack), path_(path), least_thickness_(std::numeric_limits<double>::max()) {
  Polyline xs;
  Polyline uppers;
  Polyline lowers;
  for (const StackedSection& stacked : stack.sections) {
    const Section& section = stacked.section;
    const double x = std::lerp(section.leading_x(), section.trailing_x(), chord_fraction);
    const auto knot = [&](const Polyline& side, double height) {
      const double unrolled = stack.sections.size() > 1 ? path.arm(height) / stacked.radius : 1;
      return Vec2{height, ordinate(side, x) * unrolled};
    };
    const Vec2 upper = knot(section.upper, stacked.upper_height(x));
    const Vec2 lower = knot(section.lower, stacked.lower_height(x));
    if (!xs.empty() && !(upper.x > uppers.back().x && lower.x > lowers.back().x)) {
      throw InputError(
          fmt::format("sections {} and {} touch or cross at x = {:.6g} m. List them from hub to casing, each "
                      "above the last",
                      xs.size(), xs.size() + 1, x));
    }
    xs.push_back({(upper.x + lower.x) / 2, x});
    uppers.push_back(upper);
    lowers.push_back(lower);
    least_thickness_ = std::min(least_thickness_, ordinate(section.upper, x) - ordinate(section.lower, x));
  }
  x_ = Spline(std::move(xs));
  upper_ = Spline(std::move(uppers));
  lower_ = Spline(std::move(lowers));
  const Section& first = stack.sections.front().section;
  root_ = path.height(first.leading_x() + first.axial_chord() / 2, 0);
}

Station LoftLine::at(double span_fraction, double drop) const {
  const auto x_at = [&](double height) { return x_(height) + std::tan(stack_.sweep) * (height - root_); };
  double height = root_;
  double x = 0;
  for (int pass = 0; pass < 100; ++pass) {
    x = x_at(height);
    const double previous = height;
    height = path_.height(x, span_fraction) - drop;
    if (std::abs(height - previous) <= 1e-14 * std::abs(height)) break;
  }
  const double middle = (upper_(height) + lower_(height)) / 2 + std::tan(stack_.lean) * (height - root_);
  // A spline can overshoot where the thickness changes quickly, and must not turn the blade inside out.
  const double half = std::max({upper_(height) - lower_(height), least_thickness_ / 4, 0.0}) / 2;
  return {x, height, (middle + half) / path_.arm(height), (middle - half) / path_.arm(height)};
}

Vec2 edge_slopes(const BladeStack& stack, const FlowPath& path, const Station& leading,
                 const Station& trailing) {
  Polyline inlet;
  Polyline exit;
  for (const StackedSection& stacked : stack.sections) {
    const Section& section = stacked.section;
    const auto knot = [&](double x, double angle, const Station& edge) {
      const double radius = stack.sections.size() > 1 ? stacked.radius : path.arm(edge.height);
      return Vec2{stacked.upper_height(x), std::tan(angle) / radius};
    };
    inlet.push_back(knot(section.leading_x(), section.inlet_angle, leading));
    exit.push_back(knot(section.trailing_x(), section.exit_angle, trailing));
  }
  return {Spline(std::move(inlet))(leading.height), Spline(std::move(exit))(trailing.height)};
}

UnrolledSection unrolled_section(const BladeStack& stack, const FlowPath& path, double span_fraction) {
  return unroll(stack, path, loft_lines(stack, path, 4000), span_fraction);
}

std::vector<SectionFacts> loft_facts(const BladeStack& stack, const FlowPath& path, double pitch,
                                     const std::vector<double>& span_fractions) {
  std::vector<SectionFacts> facts(span_fractions.size());
  if (stack.sections.size() == 1 && !path.annular) {
    const SectionFacts only = section_facts(stack.sections.front().section, pitch);
    for (std::size_t k = 0; k < facts.size(); ++k) {
      facts[k] = only;
      facts[k].leading_x = LoftLine(stack, path, 0).at(span_fractions[k]).x;
      facts[k].trailing_x = LoftLine(stack, path, 1).at(span_fractions[k]).x;
    }
    return facts;
  }
  const std::vector<LoftLine> lines = loft_lines(stack, path, 95);
#pragma omp parallel for if (facts.size() > 64)
  for (std::size_t k = 0; k < facts.size(); ++k) {
    const UnrolledSection unrolled = unroll(stack, path, lines, span_fractions[k]);
    facts[k] = section_facts(unrolled.section, pitch * unrolled.arm);
    facts[k].leading_x = lines.front().at(span_fractions[k]).x;
    facts[k].trailing_x = lines.back().at(span_fractions[k]).x;
  }
  return facts;
}

}  // namespace bladerow
