#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "mesh/cusp.hpp"
#include "mesh/edges.hpp"
#include "mesh/errors.hpp"
#include "mesh/outline.hpp"
#include "mesh/outline_fit.hpp"
#include "mesh/section_design.hpp"

namespace bladerow {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Vec2 turned(Vec2 point, double angle) {
  return std::cos(angle) * point + std::sin(angle) * Vec2{-point.y, point.x};
}

/// An ellipse of length 1 and thickness 0.2.
Polyline ellipse(int count) {
  Polyline points;
  for (int n = 0; n < count; ++n) {
    points.push_back({0.5 * std::cos(360 * degree * n / count), 0.1 * std::sin(360 * degree * n / count)});
  }
  return points;
}

double furthest_from_ellipse(const Polyline& loop) {
  double furthest = 0;
  for (const auto [x, y] : loop) {
    furthest = std::max(furthest, std::abs(4 * x * x + 100 * y * y - 1) / std::hypot(8 * x, 200 * y));
  }
  return furthest;
}

/// The NACA four-digit thickness, 12 %, on a straight camber line; its trailing edge is cut off at `end`.
Polyline naca(int per_side, double angle, double end = 1) {
  Polyline points;
  for (int n = -per_side; n <= per_side; ++n) {
    const double x = end * (1 - std::cos(180 * degree * n / per_side)) / 2;
    const double half =
        0.6 * (0.2969 * std::sqrt(x) - x * (0.126 + x * (0.3516 - x * (0.2843 - x * 0.1036))));
    points.push_back(turned({x, n < 0 ? -half : half}, angle));
  }
  return points;
}

Section section_of(const Polyline& points, Fit fit = Fit::smooth) {
  Section section = split_loop(fit_outline({points, fit}).loop);
  measure_metal_angles(section);
  return section;
}

/// How often the loop's curvature changes sign.
int inflections(const Polyline& loop) {
  int count = 0;
  for (int n = 0; n < static_cast<int>(loop.size()); ++n)
    count += turn_at(loop, n) * turn_at(loop, n + 1) < 0;
  return count;
}

TEST(Outline, OrderStartClosureAndRepeatsMakeNoDifference) {
  const Polyline clean = naca(40, -0.7, 0.95);
  const Polyline expected = fit_outline({clean}).loop;
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    Polyline points = clean;
    if (random() % 2 == 0) std::ranges::reverse(points);
    std::rotate(points.begin(), points.begin() + static_cast<int>(random() % points.size()), points.end());
    if (random() % 2 == 0) points.push_back(points.front());
    const int repeated = static_cast<int>(random() % points.size());
    points.insert(points.begin() + repeated, Vec2(points[repeated]));
    EXPECT_TRUE(fit_outline({points}).loop == expected) << trial;
  }
}

TEST(Outline, CleanPointsKeepTheirShapeAndAnExactFitIsFourthOrder) {
  EXPECT_LT(furthest_from_ellipse(fit_outline({ellipse(120)}).loop), 5e-5);
  const double coarse = furthest_from_ellipse(fit_outline({ellipse(100), Fit::exact}).loop);
  const double fine = furthest_from_ellipse(fit_outline({ellipse(200), Fit::exact}).loop);
  EXPECT_GT(coarse / fine, 10);
}

TEST(Outline, SmoothingRemovesNoiseAndReportsWhatItMoved) {
  std::mt19937 random(2);
  std::normal_distribution<double> noise(0, 1e-4);
  Polyline points = ellipse(200);
  for (Vec2& point : points) point = point + Vec2{noise(random), noise(random)};
  const FittedOutline fitted = fit_outline({points});
  EXPECT_GT(inflections(fit_outline({points, Fit::exact}).loop), 40);
  EXPECT_EQ(inflections(fitted.loop), 0);
  EXPECT_EQ(fitted.corners, 0);
  EXPECT_LT(furthest_from_ellipse(fitted.loop), furthest_from_ellipse(points));
  double furthest = 0;
  for (const Vec2& point : points) {
    double nearest = 1;
    for (int n = 0; n < static_cast<int>(fitted.loop.size()); ++n) {
      nearest = std::min(nearest, distance_to_segment(point, fitted.loop[n], around(fitted.loop, n + 1)));
    }
    furthest = std::max(furthest, nearest);
  }
  EXPECT_NEAR(fitted.deviation / furthest, 1, 0.1);
}

TEST(Outline, SmoothingKeepsTheCornersOfAWedge) {
  const Polyline corners = {{0, 0}, {0.6, 0.04}, {1, 0}, {0.5, -0.02}};
  Polyline points;
  for (int side = 0; side < 4; ++side) {
    for (int n = 0; n < 20; ++n)
      points.push_back(corners[side] + n / 20.0 * (around(corners, side + 1) - corners[side]));
  }
  EXPECT_EQ(fit_outline({points}).corners, 4);
  for (Section section : {section_of(points), section_of(corners, Fit::linear)}) {
    EXPECT_NEAR(ordinate(section.upper, 0.6), 0.04, 1e-12);
    EXPECT_NEAR(ordinate(section.lower, 0.49), -0.0196, 1e-12);
    EXPECT_EQ(add_cusp(section, 5).thickness, 0);
  }
}

TEST(Outline, AHundredThousandRoundedPointsGiveTheSameSmoothShape) {
  for (const double unit : {1e-9, 1e-6, 1e-5}) {
    Polyline points = ellipse(100000);
    for (Vec2& point : points) point = {unit * std::round(point.x / unit), unit * std::round(point.y / unit)};
    const FittedOutline fitted = fit_outline({points});
    EXPECT_LT(furthest_from_ellipse(fitted.loop), 2e-6 + 3 * unit) << unit;
    EXPECT_EQ(fitted.corners, 0) << unit;
    EXPECT_LT(fitted.loop.size(), 20000);
  }
}

TEST(Outline, RefusesWhatIsNotABlade) {
  const auto refuses = [](const Polyline& points, const char* cause) {
    EXPECT_THAT([&] { section_of(points, Fit::linear); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  refuses({{0, 0}, {1, 0.2}, {1, -0.1}, {0.1, 0.1}}, "crosses itself");
  refuses({{0, 0}, {1, 1}, {0, 0}}, "distinct points");
  refuses({{0, 0}, {1, 1}, {2, 2}, {3, 3}}, "no area");
  refuses({{0, 0}, {1, NAN}, {2, 0}}, "finite");
  refuses({{0, 0}, {0.6, 0.1}, {0.3, 0.3}, {1, 0.4}, {1, -0.1}}, "doubles back");
}

TEST(Section, FactsOfAStaggeredAerofoilAndOfEllipses) {
  const SectionFacts facts = section_facts(section_of(naca(60, 50 * degree)), 2);
  EXPECT_NEAR(facts.chord, 1, 1e-5);
  EXPECT_NEAR(facts.inlet_metal_angle / degree, 50, 0.1);
  EXPECT_NEAR(facts.exit_metal_angle / degree, 50, 0.1);
  EXPECT_NEAR(section_facts(section_of(ellipse(200)), 0.5).throat, 0.3, 1e-5);
}

TEST(Cusp, ContinuesRoundAndCutOffEdgesAndLeavesSharpOnes) {
  for (const double angle : {0.0, 40 * degree, -70 * degree}) {
    Section sharp = section_of(naca(60, angle));
    EXPECT_EQ(add_cusp(sharp, 5).thickness, 0);

    const Section round = generate_section({1, angle, angle, {}, 0.08 / std::cos(angle), {}, {}, 0.02}, 5);
    Section upright = round;
    for (Polyline* side : {&upright.upper, &upright.lower}) {
      const Vec2 end{0.9, ordinate(*side, 0.9)};
      std::erase_if(*side, [](Vec2 point) { return point.x >= 0.9; });
      side->push_back(end);
    }
    for (const Section& given : {round, upright, section_of(naca(60, angle, 0.95))}) {
      Section cusped = given;
      const Cusp cusp = add_cusp(cusped, 5);
      EXPECT_GT(cusp.thickness, 0.01);
      EXPECT_EQ(cusped.upper.back(), cusped.lower.back());
      EXPECT_GT(cusped.trailing_x(), given.trailing_x());
      EXPECT_NEAR(cusped.exit_angle / degree, angle / degree, 0.3);
      const double ahead = given.leading_x() + 0.6 * given.axial_chord();
      EXPECT_EQ(ordinate(cusped.upper, ahead), ordinate(given.upper, ahead));
      const Polyline loop = cusped.loop();
      int corners = 0;
      for (int n = 0; n < static_cast<int>(loop.size()); ++n) {
        corners += loop[n].x > ahead && std::abs(turn_at(loop, n)) > 1.5 * degree;
      }
      EXPECT_EQ(corners, 1) << "only the tip";
    }
  }
}

TEST(Design, HasTheParametersAskedFor) {
  const Section section =
      generate_section({0.04, 30 * degree, -65 * degree, -40 * degree, 0.008, {}, 0.002, 0}, 0.035);
  EXPECT_NEAR(section.axial_chord(), 0.04, 1e-12);
  const Polyline loop = section.loop();
  const Vec2 nose = std::ranges::min(loop, {}, [](Vec2 point) { return turned(point, -30 * degree).x; });
  const Vec2 chord = section.upper.back() - nose;
  EXPECT_NEAR(std::atan2(chord.y, chord.x) / degree, -40, 0.05);
  const int at = static_cast<int>(std::ranges::find(loop, nose) - loop.begin());
  EXPECT_NEAR(norm(around(loop, at + 1) - around(loop, at - 1)) / 2 / turn_at(loop, at), 0.002, 1e-4);
  double thickest = 0;
  for (std::size_t n = 0; n < section.upper.size(); n += 5) {
    const auto distance = [&](Vec2 point) { return norm(point - section.upper[n]); };
    thickest = std::max(thickest, distance(std::ranges::min(section.lower, {}, distance)));
  }
  EXPECT_NEAR(thickest, 0.008, 1e-4);
  Section measured = section;
  measure_metal_angles(measured);
  EXPECT_NEAR(measured.exit_angle / degree, -65, 0.3);
  EXPECT_NEAR(measured.inlet_angle / degree, 30, 10);  // a thick nose hides the start of the camber line
}

TEST(Design, MeetsAThroatOrSaysWhatCanBeHad) {
  SectionDesign design{.axial_chord = 1, .inlet_angle = 0, .exit_angle = -70 * degree, .throat = 0.4};
  EXPECT_NEAR(section_facts(generate_section(design, 1.2), 1.2).throat, 0.4, 4e-4);
  design.throat = 0.9;
  EXPECT_THAT([&] { generate_section(design, 1.2); }, ThrowsMessage<InputError>(HasSubstr("lies between")));
}

TEST(Design, RandomSectionsAreSmoothInCurvature) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> angle(-75 * degree, 75 * degree);
  for (int trial = 0; trial < 100; ++trial) {
    const SectionDesign design{1, angle(random), angle(random)};
    const Section section = generate_section(design, 0.5 + trial / 80.0);
    for (const Polyline* side : {&section.upper, &section.lower}) {
      const auto curvature = [&](int n) {
        return 2 * turn_at(*side, n) / norm((*side)[n + 1] - (*side)[n - 1]);
      };
      for (int n = 2; (*side)[n].x < 0.9; ++n) {
        ASSERT_NEAR(curvature(n), curvature(n - 1), 0.1 * (1 + std::abs(curvature(n)))) << trial << " " << n;
      }
    }
  }
}

}  // namespace
}  // namespace bladerow
