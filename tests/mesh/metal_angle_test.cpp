#include <gtest/gtest.h>

#include "mesh/blade_stack.hpp"
#include "mesh/section_design.hpp"

namespace bladerow {
namespace {

double inlet_angle_of(const Polyline& points) {
  const FlowPath path{{{0, 0}}, {{0, 0}}, false};
  return stack_blade(Outline{points}, path, 1, 0).sections.front().section.inlet_angle / degree;
}

/// The place along a side of point n, which is negative on the lower side.
double place(int n, int per_side, bool crowded) {
  const double even = std::abs(n) / (per_side - 1.0);
  return crowded ? (1 - std::cos(180 * degree * even)) / 2 : even;
}

/// Half of the NACA four-digit thickness, and of a biconvex one with round edges, for a thickness of 1.
double four_digit(double s) {
  return 5 * (0.2969 * std::sqrt(s) - s * (0.126 + s * (0.3516 - s * (0.2843 - s * 0.1036))));
}
double biconvex(double s) { return 0.3 * std::sqrt(s * (1 - s)) + 1.4 * s * (1 - s); }

TEST(InletMetalAngle, OfACircularArcIsFoundFromFewPointsOrMany) {
  for (const auto& [thickness, inlet, camber] :
       {std::array{0.1, 50.0, 30.0}, {0.05, 62.0, 12.0}, {0.08, -40.0, -60.0}}) {
    for (const auto half : {four_digit, biconvex}) {
      for (const int per_side : {15, 20, 30, 45, 60, 200}) {
        for (const bool crowded : {false, true}) {
          Polyline points;
          for (int n = 1 - per_side; n < per_side; ++n) {
            const double s = place(n, per_side, crowded);
            const double angle = (inlet - camber * s) * degree;
            const Vec2 square{-std::sin(angle), std::cos(angle)};
            points.push_back(1 / (camber * degree) * square + std::copysign(thickness * half(s), n) * square);
          }
          EXPECT_NEAR(inlet_angle_of(points), inlet, 1) << per_side << ' ' << crowded;
        }
      }
    }
  }
}

TEST(InletMetalAngle, OfACompressorTabulatedAtEvenStepsInXIsTheDesigners) {
  for (const auto& [inlet, exit] : {std::array{50.0, 20.0}, {60.0, 50.0}, {-35.0, 0.0}}) {
    const Section section = generate_section({1, inlet * degree, exit * degree}, 0.8);
    for (const int per_side : {15, 20, 30, 45, 60}) {
      Polyline points;
      for (int n = 1 - per_side; n < per_side; ++n) {
        const double x = place(n, per_side, false);
        points.push_back({x, ordinate(n < 0 ? section.lower : section.upper, x)});
      }
      EXPECT_NEAR(inlet_angle_of(points), inlet, per_side < 30 ? 3.5 : 1) << per_side;
    }
  }
}

}  // namespace
}  // namespace bladerow
