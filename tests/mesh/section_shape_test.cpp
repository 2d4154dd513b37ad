#include "mesh/section_shape.hpp"

#include <gmock/gmock.h>

#include <random>

#include "mesh/edges.hpp"
#include "mesh/errors.hpp"
#include "mesh/outline.hpp"
#include "mesh/outline_fit.hpp"
#include "mesh/section_design.hpp"

namespace bladerow {
namespace {

double width(const Section& section, double x) {
  return ordinate(section.upper, x) - ordinate(section.lower, x);
}
double middle(const Section& section, double x) {
  return (ordinate(section.upper, x) + ordinate(section.lower, x)) / 2;
}

/// Of unit chord and 0.04 thick, with a point only at each corner.
Section plate() {
  return {{{0, 0}, {0.02, 0.02}, {0.98, 0.02}, {1, 0}}, {{0, 0}, {0.02, -0.02}, {0.98, -0.02}, {1, 0}}};
}

Section changed(Section section, const Reshaping& change) {
  reshape(section, change);
  return section;
}

TEST(Reshape, NoChangeMovesNothing) {
  const Section vane = generate_section({1, 20 * degree, -60 * degree}, 0.8);
  EXPECT_EQ(changed(vane, {}).loop(), vane.loop());
}

TEST(Reshape, BendsThatRiseEvenlyGiveAPlateItsExactCamberLineAndKeepItsThickness) {
  const double turn = 40 * degree;
  const Section bent = changed(plate(), {.bend = {0, turn / 4, turn / 2, 3 * turn / 4, turn}});
  for (const double x : {0.1, 0.37, 0.5, 0.9}) {
    EXPECT_NEAR(middle(bent, x) - middle(bent, 0), -std::log(std::cos(turn * x)) / turn, 1e-6);
    EXPECT_NEAR(width(bent, x) * std::cos(turn * x), 0.04, 1e-7);
  }
  EXPECT_NEAR(centroid(bent.loop()).y, 0, 1e-12);
}

TEST(Reshape, EachNumberActsAtItsOwnStationAndAtNoOther) {
  for (std::size_t station = 1; station < 4; ++station) {
    Reshaping change;
    change.bend[station] = 5 * degree;
    change.thicken[station] = 0.3;
    const Section made = changed(plate(), change);
    for (const double x : {0.25, 0.5, 0.75}) {
      const bool here = 4 * x == static_cast<double>(station);
      const double angle = std::atan2(middle(made, x + 0.002) - middle(made, x - 0.002), 0.004);
      EXPECT_NEAR(angle / degree, here ? 5 : 0, 0.01);
      EXPECT_NEAR(width(made, x) * std::cos(angle), here ? 0.052 : 0.04, 1e-5);
    }
  }
}

TEST(Reshape, RandomChangesLeaveASoundBladeWithItsTrailingEdgeAndTheExitAngleAskedFor) {
  std::mt19937 random(18);
  const auto within = [&](double size) { return std::uniform_real_distribution(-size, size)(random); };
  for (int trial = 0; trial < 12; ++trial) {
    const SectionDesign design = trial % 2 == 0 ? SectionDesign{1, within(0.6), -1 + within(0.15)}
                                                : SectionDesign{1, 0.85 + within(0.15), 0.3 + within(0.2)};
    Section given = generate_section(design, 0.8);
    if (trial % 4 > 1) given = split_loop(fit_outline({given.loop()}).loop);
    measure_metal_angles(given);
    Reshaping change;
    for (double& bend : change.bend) bend = within(4 * degree);
    for (std::size_t n = 0; n < 4; ++n) change.thicken[n] = within(0.2);
    const Section made = changed(given, change);
    EXPECT_FALSE(find_crossing(made.loop()));
    EXPECT_EQ(made.axial_chord(), given.axial_chord());
    EXPECT_NEAR(section_sizes(made).trailing_edge_thickness / section_sizes(given).trailing_edge_thickness, 1,
                0.04);
    Section measured = made;
    measure_metal_angles(measured);
    EXPECT_NEAR((measured.exit_angle - given.exit_angle) / degree, change.bend.back() / degree, 0.7) << trial;
  }
}

TEST(Reshape, RefusesToBendPastSquareToTheAxis) {
  const Section vane = generate_section({1, 0, -70 * degree}, 1);
  EXPECT_THAT(
      [&] {
        changed(vane, {.bend = {0, 0, 0, 0, -25 * degree}});
      },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("Bend it less")));
}

TEST(SectionSizes, AreThoseOfAStaggeredEllipse) {
  Polyline points;
  for (int n = 0; n < 400; ++n) {
    const Vec2 point{0.5 * std::cos(0.9 * degree * n), 0.06 * std::sin(0.9 * degree * n)};
    points.push_back(std::cos(0.6) * point + std::sin(0.6) * Vec2{-point.y, point.x});
  }
  Section section = split_loop(fit_outline({points}).loop);
  measure_metal_angles(section);
  const SectionSizes sizes = section_sizes(section);
  EXPECT_NEAR(sizes.stagger, 0.6, 1e-3);
  EXPECT_NEAR(sizes.max_thickness, 0.12, 1e-4);
  EXPECT_NEAR(sizes.area, 180 * degree * 0.5 * 0.06, 1e-5);
}

TEST(SectionSizes, AreThoseThatASectionWasGeneratedWith) {
  for (const auto& [in, out, stagger, thickness] :
       {std::tuple{20, -55, -33, 0.16}, {45, -65, -30, 0.25}, {0, 70, 52, 0.2}, {55, 25, 38, 0.07}}) {
    const SectionSizes sizes =
        section_sizes(generate_section({1, in * degree, out * degree, stagger * degree, thickness}, 0.9));
    EXPECT_NEAR(sizes.stagger / degree, stagger, 0.05);
    EXPECT_NEAR(sizes.max_thickness, thickness, 2e-3 * thickness);
  }
}

}  // namespace
}  // namespace bladerow
