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
    heights_.push_back(xs.back().x);
    uppers.push_back(upper);
    lowers.push_back(lower);
    least_thickness_ = std::min(least_thickness_, ordinate(section.upper, x) - ordinate(section.lower, x));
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
  const double bow = span_ > 0 ? std::tan(stack_.compound_lean) * (1 - (height - root_) / span_) : 0;
  const double middle =
      (upper_(height) + lower_(height)) / 2 + (std::tan(stack_.lean) + bow) * (height - root_);
  // Running straight on beyond the last section must not turn the blade inside out.
  const double half = std::max({upper_(height) - lower_(height), least_thickness_ / 4, 0.0}) / 2;
  return {x, height, (middle + half) / path_.arm(height), (middle - half) / path_.arm(height)};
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
      const double height =
          stacked.upper_height(std::lerp(section.leading_x(), section.trailing_x(), fraction));
      const double unrolled = stack.sections.size() > 1 ? path.arm(height) / stacked.radius : 1;
      rises.push_back({height, section.axial_chord() * std::tan(section.*angle) * unrolled});
      runs.push_back({height, section.axial_chord()});
      shortest = std::min(shortest, section.axial_chord());
    }
    const double run = std::max(Spline(std::move(runs), stack.tensions)(edge.height), shortest / 4);
    return Spline(std::move(rises), stack.tensions)(edge.height) / run / path.arm(edge.height);
  };
  return {slope(leading, 0, &Section::inlet_angle), slope(trailing, 1, &Section::exit_angle)};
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
