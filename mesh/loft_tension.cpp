#include "mesh/loft_tension.hpp"

#include <algorithm>

#include "mesh/loft.hpp"

// Limiting each line up the span by itself, as a monotone cubic does, would bound y and not the angles, which
// are its differences, and would crease the blade along its chord. So all lines share one tension in each
// interval, and every cut through the blade is a weighted sum of its sections.
namespace bladerow {
namespace {

constexpr int chord_parts = 16;
constexpr int span_parts = 8;
constexpr double straight = 1e6;  // a tension that leaves no bulge

/// Where x and y of the two edges come in a cut's measures. They place it, and the rest are its shape.
constexpr std::size_t place_measures = 4;

using Measures = std::vector<double>;

/// Measures cuts through the loft. Those of shape are in units of the overshoot that they are allowed.
class Gauge {
 public:
  Gauge(const BladeStack& stack, const FlowPath& path) : stack_(stack), path_(path) {
    for (int n = 0; n <= chord_parts; ++n) lines_.emplace_back(stack, path, 1.0 * n / chord_parts);
  }

  Measures operator()(std::size_t section, double share) const {
    constexpr double angle_unit = 0.25 * degree;
    constexpr double length_unit = 0.01;  // of the thickest part, or of the chord
    std::vector<Station> cut;
    double thickest = 0;
    for (const LoftLine& line : lines_) {
      cut.push_back(line.between(section, share));
      thickest = std::max(thickest, thickness(line.between(section, 0)));
    }
    const double chord = stack_.sections[section].section.axial_chord();
    const double arm = arm_at(cut[chord_parts / 2]);
    const double radius = stack_.sections.front().radius;
    const Vec2 slopes = edge_slopes(stack_, path_, cut.front(), cut.back());
    Measures measures = {cut.front().x,
                         cut.back().x,
                         radius * camber(cut.front()),
                         radius * camber(cut.back()),
                         (cut.back().x - cut.front().x) / (length_unit * chord),
                         std::atan(slopes.x * arm_at(cut.front())) / angle_unit,
                         std::atan(slopes.y * arm_at(cut.back())) / angle_unit};
    for (int n = 1; n <= chord_parts; ++n) {
      measures.push_back(std::atan2(arm * (camber(cut[n]) - camber(cut[n - 1])), cut[n].x - cut[n - 1].x) /
                         angle_unit);
      measures.push_back(thickness(cut[n]) / (length_unit * std::max(thickest, 1e-3 * chord)));
    }
    return measures;
  }

 private:
  static double camber(const Station& at) { return (at.upper + at.lower) / 2; }
  double thickness(const Station& at) const { return (at.upper - at.lower) * arm_at(at); }
  double arm_at(const Station& at) const { return path_.arm(at.x, at.height); }

  const BladeStack& stack_;
  const FlowPath& path_;
  std::vector<LoftLine> lines_;
};

/// The range that each measure may take between two sections.
struct Bounds {
  Measures low, high;

  void include(const Measures& measures) {
    if (low.empty()) low = high = measures;
    for (std::size_t m = 0; m < measures.size(); ++m) {
      low[m] = std::min(low[m], measures[m]);
      high[m] = std::max(high[m], measures[m]);
    }
  }

  bool hold(const Measures& measures) const {
    for (std::size_t m = 0; m < measures.size(); ++m) {
      if (measures[m] < low[m] || measures[m] > high[m]) return false;
    }
    return true;
  }
};

/// What straight lines between the sections give, with a margin.
std::vector<Bounds> allowed_bounds(BladeStack stack, const FlowPath& path) {
  stack.tensions.assign(stack.sections.size() - 1, straight);
  const Gauge gauge(stack, path);
  std::vector<Bounds> intervals(stack.tensions.size());
  Bounds whole;
  for (std::size_t n = 0; n < intervals.size(); ++n) {
    for (int part = 0; part <= span_parts; ++part) intervals[n].include(gauge(n, 1.0 * part / span_parts));
    whole.include(intervals[n].low);
    whole.include(intervals[n].high);
  }
  const double chord = stack.sections.front().section.axial_chord();
  for (auto& [low, high] : intervals) {
    // Between two sections of one shape the blade has that shape.
    double change = 0;
    for (std::size_t m = place_measures; m < low.size(); ++m) change = std::max(change, high[m] - low[m]);
    for (std::size_t m = 0; m < low.size(); ++m) {
      // The crest of a bowed blade may well lie between two sections.
      const double margin = m < place_measures ? (whole.high[m] - whole.low[m]) / 4 + 0.002 * chord
                                               : std::clamp(change / 4, 1e-3, 1.0);
      low[m] -= margin;
      high[m] += margin;
    }
  }
  return intervals;
}

}  // namespace

void tension_loft(BladeStack& stack, const FlowPath& path) {
  if (stack.sections.size() < 3) return;
  const std::vector<Bounds> allowed = allowed_bounds(stack, path);
  std::vector<double> tensions(allowed.size());
  while (stack.tensions != tensions) {
    stack.tensions = tensions;
    const Gauge gauge(stack, path);
    for (std::size_t n = 0; n < tensions.size(); ++n) {
      bool within = true;
      // Under tension what is left of a bulge lies close to a section.
      for (const double share : {0.01, 0.04, 0.12, 0.25, 0.375, 0.5, 0.625, 0.75, 0.88, 0.96, 0.99})
        within = within && allowed[n].hold(gauge(n, share));
      if (!within) tensions[n] = std::min(1.5 * tensions[n] + 1, straight);
    }
  }
}

}  // namespace bladerow
