#include "mesh/loft.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace bladerow {
namespace {

FlowPath cascade() { return {{{0, 0}}, {{0, 0.1}}, false}; }
FlowPath annulus() { return {{{0, 0.2}}, {{0, 0.3}}, true}; }

SectionDesign design(double inlet, double exit) { return {0.04, inlet * degree, exit * degree}; }

TEST(Loft, BetweenTwoEqualSectionsOfAnEndBendIsThatSection) {
  const StackedDesigns bent{{0, 0.05, 0.95, 1},
                            {design(20, -50), design(20, -55), design(20, -55), design(20, -50)}};
  const BladeStack stack = stack_blade(bent, cascade(), 0.032, 0);
  const double throat = section_facts(stack.sections[1].section, 0.032).throat;
  for (const SectionFacts& facts : loft_facts(stack, cascade(), 0.032, {0.1, 0.3, 0.5, 0.9})) {
    EXPECT_NEAR(facts.exit_metal_angle / degree, -55, 1e-3);
    EXPECT_NEAR(facts.throat / throat, 1, 2e-4);
  }
}

TEST(Loft, OfASmoothTwistedAndBowedBladeIsTheCubicSpline) {
  for (const int count : {4, 7, 12}) {
    StackedLoops blade;
    for (int section = 0; section < count; ++section) {
      const double span = section / (count - 1.0);
      auto& loop = blade.loops.emplace_back();
      for (int n = 0; n < 120; ++n) {
        const double x = (0.02 - 0.005 * span) * std::cos(3 * degree * n);
        const double y = (0.3 + span) * x + (0.003 - 0.001 * span) * std::sin(3 * degree * n);
        loop.push_back({x, y + 0.04 * span * (1 - span), 0.1 * span});
      }
    }
    EXPECT_EQ(stack_blade(blade, cascade(), 0.03, 0).tensions, std::vector<double>(count - 1)) << count;
  }
}

/// Angles in degrees, then pitchwise thicknesses in mm, at places that the loft itself does not watch.
std::vector<double> shape_of(const Section& section) {
  std::vector<double> shape = {section.inlet_angle / degree, section.exit_angle / degree};
  const auto at = [&](const Polyline& side, double fraction) {
    return ordinate(side, section.leading_x() + fraction * section.axial_chord());
  };
  const auto camber = [&](double fraction) {
    return (at(section.upper, fraction) + at(section.lower, fraction)) / 2;
  };
  for (const double fraction : {0.15, 0.4, 0.6, 0.85})
    shape.push_back(
        std::atan2(camber(fraction + 0.05) - camber(fraction - 0.05), 0.1 * section.axial_chord()) / degree);
  for (const double fraction : {0.1, 0.3, 0.55, 0.9})
    shape.push_back(1e3 * (at(section.upper, fraction) - at(section.lower, fraction)));
  return shape;
}

TEST(Loft, RandomBladesKeepTheirAnglesAndThicknessWithinThoseOfTheNeighbouringSections) {
  std::mt19937 random(4);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 24; ++trial) {
    const FlowPath path = trial % 2 == 0 ? cascade() : annulus();
    StackedDesigns blade;
    for (int n = 0; n < 3 + trial % 5; ++n) {
      blade.spans.push_back(n == 0 ? 0 : blade.spans.back() + std::pow(30, between(0, 1)));
      blade.designs.push_back({between(0.03, 0.05),
                               between(0, 40) * degree,
                               between(-65, -40) * degree,
                               {},
                               between(0.004, 0.009)});
    }
    const double whole = blade.spans.back();
    for (double& span : blade.spans) span /= whole;
    const BladeStack stack = stack_blade(blade, path, path.annular ? 0.2 : 0.05, 0);
    for (std::size_t n = 0; n + 1 < blade.spans.size(); ++n) {
      const std::vector<double> below = shape_of(stack.sections[n].section);
      const std::vector<double> above = shape_of(stack.sections[n + 1].section);
      const double span = std::lerp(blade.spans[n], blade.spans[n + 1], between(0, 1));
      const std::vector<double> found = shape_of(unrolled_section(stack, path, span).section);
      for (std::size_t m = 0; m < found.size(); ++m) {
        const auto [low, high] = std::minmax(below[m], above[m]);
        EXPECT_NEAR(found[m], std::clamp(found[m], low, high), m < 6 ? 0.35 : 0.15)
            << trial << ' ' << n << ' ' << m;
      }
    }
  }
}

}  // namespace
}  // namespace bladerow
