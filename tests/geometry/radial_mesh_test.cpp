#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "mesh/errors.hpp"
#include "mesh/metrics.hpp"
#include "mesh/quality.hpp"
#include "src/driver/blade_stl.hpp"
#include "tests/support/small_cases.hpp"

namespace bladerow::test {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

double radius(const Vec3& point) { return std::hypot(point.y, point.z); }
double theta(const Vec3& point) { return std::atan2(point.z, point.y); }

/// Between flat walls 10 mm apart, from a radius of 0.1 to 0.3 m.
Case between_discs(const std::string& row, const Changes& changes = {}) {
  return parse_case(R"(
passage: {hub: [[0.01, 0.1], [0.01, 0.3]], casing: [[0, 0.1], [0, 0.3]]}
inlet: {total_pressure: 1 bar, total_temperature: 300}
outlet: {mass_flow: 0.5}
mesh: {nodes: [65, 17, 9]}
rows:
  - blade_count: 12
    trailing_edge: as_given
)" + row,
                    "discs.yaml", changes);
}

const std::string spiral =
    "    sections: [{leading_r: 0.15, trailing_r: 0.25, angles: 60, thickness: 2 mm}]\n";

TEST(Meridian, LinesAcrossABendAreItsRadiiAndEveryPointIsFoundAgain) {
  Polyline hub;
  Polyline casing;
  for (int n = 0; n <= 360; ++n) {  // a return bend, whose walls have different counts of points
    const Vec2 way{-std::cos(pi * n / 360), std::sin(pi * n / 360)};
    hub.push_back(Vec2{0, 1} + 0.2 * way);
    if (n % 3 == 0) casing.push_back(Vec2{0, 1} + 0.3 * way);
  }
  const Meridian bend(hub, casing);
  const double start = bend.spans().front().x;
  EXPECT_NEAR(bend.spans().back().x - start, 0.25 * pi, 1e-4);
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit;
  for (int trial = 0; trial < 200; ++trial) {
    const double angle = pi * unit(random);
    const double height = 0.12 * unit(random) - 0.01;
    const Vec2 point = Vec2{0, 1} + (0.2 + height) * Vec2{-std::cos(angle), std::sin(angle)};
    const Vec2 found = bend.locate(point);
    EXPECT_NEAR(found.x - start, 0.25 * angle, 1e-3);
    EXPECT_NEAR(found.y, height, 1e-4);
    EXPECT_LT(norm(bend.place(found.x, found.y) - point), 1e-9);
  }
}

TEST(RadialMesh, AVaneOfOneAngleIsALogarithmicSpiralOfItsThickness) {
  const Block block = build_mesh(between_discs(spiral)).mesh[0];
  for (int i = block.blade.leading; i <= block.blade.trailing; ++i) {
    const Vec3& upper = block.at(i, 0, 3);
    const double r = radius(upper);
    if (r < 0.156 || r > 0.246) continue;
    const double lower = theta(block.at(i, 16, 3)) - pi / 6;
    EXPECT_NEAR((theta(upper) + lower) / 2, std::sqrt(3) * std::log(r / 0.25), 2e-4);
    EXPECT_NEAR(r * (theta(upper) - lower) / 2, 0.002, 1e-5);
  }
  EXPECT_NEAR(block.sections[3].exit_metal_angle / degree, 60, 0.2);
  EXPECT_NEAR(block.sections[3].chord, 0.2, 0.002);
  EXPECT_NEAR(block.sections[3].trailing_x - block.sections[3].leading_x, 0.1, 0.002);
}

TEST(RadialMesh, LoopsInEitherKindOfCoordinatesLieWhereTheyAreGivenAndCanBeRestaggered) {
  std::string polar = "section,x,r,theta";
  std::string cartesian = "section,x,y,z";
  for (const int section : {0, 1}) {
    for (int n = 0; n < 120; ++n) {  // an ellipse in the conformal plane, across the cut in theta
      const double r = 0.2 * std::exp(0.2 * std::cos(pi * n / 60));
      const double angle = 3.1 + 0.1 * std::cos(pi * n / 60) + 0.01 * std::sin(pi * n / 60);
      polar += fmt::format("\n        {},{},{},{}", section, 0.014 * section - 0.002, r, angle);
      cartesian += fmt::format("\n        {},{},{},{}", section, 0.014 * section - 0.002, r * std::cos(angle),
                               r * std::sin(angle));
    }
  }
  for (const std::string& table : {polar, cartesian}) {
    const std::string row = "    sections:\n      table: |\n        " + table + "\n";
    const Block block = build_mesh(between_discs(row)).mesh[0];
    for (int i = block.blade.leading; i <= block.blade.trailing; ++i) {
      const Vec3& point = block.at(i, 0, 5);
      const double along = std::log(radius(point) / 0.2) / 0.2;
      EXPECT_NEAR(std::hypot(along, std::remainder(theta(point) - 3.1 - 0.1 * along, 2 * pi) / 0.01), 1,
                  0.005);
    }
    const Block turned = build_mesh(between_discs(row, {"rows.0.restagger=10"})).mesh[0];
    const auto slope = [](const Block& of) {
      const Vec3& nose = of.at(of.blade.leading, 0, 5);
      const Vec3& tail = of.at(of.blade.trailing, 0, 5);
      return std::atan(std::remainder(theta(tail) - theta(nose), 2 * pi) /
                       std::log(radius(tail) / radius(nose)));
    };
    EXPECT_NEAR((slope(turned) - slope(block)) / degree, 10, 0.1);
  }
}

TEST(RadialMesh, GapsHaveTheirSizesAtBothEdgesAndAnImpellerKeepsItsRadius) {
  const Block block =
      build_mesh(between_discs(spiral, {"rows.0.tip_gap=[1 mm, 0.4 mm]", "rows.0.hub_gap=0.5 mm",
                                        "rows.0.rpm=-1000", "rows.0.trailing_edge=cusp"}))
          .mesh[0];
  const auto [leading, trailing, tip, root] = block.blade;
  EXPECT_NEAR(block.at(leading, 0, tip).x, 1e-3, 1e-7);
  EXPECT_NEAR(block.at(trailing, 0, tip).x, 0.4e-3, 1e-7);
  EXPECT_NEAR(block.at(trailing, 0, root).x, 9.5e-3, 1e-7);
  EXPECT_NEAR(radius(block.at(trailing, 0, 4)), 0.25, 6e-4);
}

TEST(RadialMesh, RandomSplittersShareTheirOpenFacesAndFillThePassage) {
  std::mt19937 random(2);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 8; ++trial) {
    const Changes changes = {
        trial % 2 == 0
            ? fmt::format("rows.0.splitters=[{{start: {}, position: {}}}]", between(0.1, 0.7),
                          between(0.35, 0.65))
            : fmt::format("rows.0.splitters=[{{start: {}, position: 0.7}}, {{start: {}, position: 0.3}}]",
                          between(0.1, 0.3), between(0.4, 0.7)),
        fmt::format("rows.0.nodes=[{},{},{}]", 41 + random() % 40, 17 + random() % 20, 7 + random() % 12),
        fmt::format("rows.0.hub_gap={}", trial % 3 == 0 ? 5e-4 : 0),
        trial < 4 ? "flow=euler" : "flow=turbulent"};
    SCOPED_TRACE(changes[0] + changes[1]);
    const Block block = build_mesh(impeller(changes)).mesh[0];
    const auto [ni, nj, nk] = block.shape;
    EXPECT_EQ(mesh_quality(block).folded_cells, 0);
    ASSERT_EQ(block.channels(), 2 + trial % 2);
    for (const auto& [j, blade] : block.splitters) {
      for (int k = 0; k < nk; ++k) {
        for (int i = 0; i < ni; ++i) {
          const double apart =
              std::remainder(theta(block.at(i, j + 1, k)) - theta(block.at(i, j, k)), 2 * pi);
          ASSERT_TRUE(blade.twin(i, k) ? std::abs(apart) < 1e-12 : apart > 0) << i << " " << k;
        }
      }
    }
    double area = 0;
    for (int k = 0; k < nk; ++k) {
      for (int j = 0; j < nj; ++j) area += norm(node_area(block, Axis::i, 0, j, k));
    }
    EXPECT_NEAR(9 * area / (pi * (0.06 * 0.06 - 0.025 * 0.025)), 1, 0.005);
  }
  EXPECT_EQ(blade_stls(impeller(), 1e-4).at(1).name, "blade-1-splitter-1.stl");
}

TEST(RadialMesh, ARowWithNoBladeFillsTheRestOfThePassage) {
  Case setup = impeller();
  setup.rows[1].blade = {};
  const Mesh mesh = build_mesh(setup).mesh;
  EXPECT_LT(radius(mesh[1].at(0, 0, 0)), 0.125);
  EXPECT_NEAR(radius(mesh[1].points.back()), 0.19, 1e-9);
}

TEST(RadialMesh, WhatCannotBeMeshedIsRefusedWithItsPlace) {
  const auto expect_refused = [](const Changes& changes, const char* key, const char* words) {
    EXPECT_THAT([&] { build_mesh(between_discs(spiral, changes)); },
                ThrowsMessage<InputError>(AllOf(HasSubstr(key), HasSubstr(words))));
  };
  expect_refused({"passage.casing=[[0, 0.1], [0.02, 0.3]]"}, "passage.casing", "r = 0.2");
  expect_refused({"passage.casing=[[0, 0.3], [0, 0.1]]"}, "passage.casing", "order of the flow");
  expect_refused({"passage.casing=0.3"}, "passage.casing", "list of [x, r]");
  expect_refused({"passage.hub=[[0.01, 0.1], [0.01, 0.3], [0.01, 0.2]]"}, "passage.hub", "further along");
  expect_refused({"rows.0.splitters=[{start: 0.3, position: 0.02}]"}, "touches the main blade", "r = 0.179");
  expect_refused(
      {"rows.0.splitters=[{sections: [{leading_r: 0.2, trailing_r: 0.28, angles: 60, thickness: 1 mm}]}]"},
      "trailing edge", "r = 0.28");
  expect_refused({"rows.0.splitters=[{position: 0.5}]"}, "rows.0.splitters.0", "`start`");
  expect_refused({"rows.0.splitters=[{start: 0.5}]", "solver.scheme=classic"}, "solver.scheme", "splitters");
  expect_refused({"rows.0.sections.0.trailing_r=0.4"}, "rows.0.sections", "r = 0.4 m");
  expect_refused({"rows.0.sections.0.thickness=2"}, "rows.0.sections", "metres");
  expect_refused({"rows.0.tip_gap=[1 mm, 0]"}, "rows.0.tip_gap", "twentieth");
  expect_refused({"rows.0.hub_gap=6 mm"}, "hub gap", "span");
}

}  // namespace
}  // namespace bladerow::test
