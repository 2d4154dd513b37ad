#include "src/driver/build_mesh.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <random>

#include "io/case_reader.hpp"
#include "mesh/errors.hpp"
#include "mesh/metrics.hpp"
#include "mesh/quality.hpp"
#include "mesh/tessellation.hpp"
#include "src/driver/blade_stl.hpp"
#include "tests/support/folders.hpp"

namespace bladerow {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using testing::ThrowsMessage;

Case cascade(Shape nodes) {
  Case setup{.rows = {{.name = "blade",
                       .blade = SectionDesign{0.04, 30 * degree, -65 * degree},
                       .pitch = 0.035,
                       .nodes = nodes}}};
  if (nodes.nk > 1) setup.passage.span = 0.1;
  return setup;
}

/// An analytic blade: elliptic in (x, r theta), twisted, tapered and swept. `phase` runs round the section.
Vec3 twisted_point(double radius, double phase) {
  const double along = 0.02 * (1.5 - 2 * radius) * std::cos(phase);
  const double pitchwise = (4 * radius - 0.2) * along + 0.002 * std::sin(phase);
  return {along + 0.1 * radius, radius * std::cos(pitchwise / radius + 3.1),
          radius * std::sin(pitchwise / radius + 3.1)};
}

/// How far a point is from that blade's surface, to first order.
double off_twisted_blade(const Vec3& point) {
  const double radius = std::hypot(point.y, point.z);
  const double semi = 0.02 * (1.5 - 2 * radius);
  const double along = point.x - 0.1 * radius;
  const double slope = 4 * radius - 0.2;
  const double u = along / semi;
  const double v =
      (radius * std::remainder(std::atan2(point.z, point.y) - 3.1, 2 * pi) - slope * along) / 0.002;
  return std::abs(u * u + v * v - 1) / (2 * std::hypot(u / semi - slope * v / 0.002, v / 0.002));
}

/// That blade, across the cut in theta, between conical endwalls.
Case rotor(double first_radius, double last_radius, Shape nodes) {
  StackedLoops stack;
  for (int section = 0; section < 6; ++section) {
    auto& loop = stack.loops.emplace_back();
    for (int n = 0; n < 240; ++n)
      loop.push_back(twisted_point(std::lerp(first_radius, last_radius, section / 5.0), pi * n / 120));
  }
  return {.passage = {.hub = {{-0.1, 0.19}, {0.2, 0.22}}, .casing = {{-0.1, 0.3}, {0.2, 0.28}}},
          .rows = {{.name = "rotor",
                    .blade = stack,
                    .trailing_edge = TrailingEdge::as_given,
                    .blade_count = 30,
                    .nodes = nodes}}};
}

double height_of(const Block& block, const Vec3& point) {
  return block.annular ? std::hypot(point.y, point.z) : point.z;
}

/// What block.hpp promises. Returns the volume.
double expect_sound(const Block& block) {
  const auto [ni, nj, nk] = block.shape;
  double volume = 0;
  int faults = 0;
  for (int k = 0; k < nk; ++k) {
    faults +=
        block.at(0, 0, k).x != block.at(0, 0, 0).x || block.at(ni - 1, 0, k).x != block.at(ni - 1, 0, 0).x;
    for (int i = 0; i < ni; ++i) {
      const Vec3& first = block.at(i, 0, k);
      const Vec3 image = block.annular ? turn_about_x(first, std::cos(block.pitch), std::sin(block.pitch))
                                       : first + Vec3{0, block.pitch, 0};
      faults += block.blade.twin(i, k) != (norm(block.at(i, nj - 1, k) - image) < 1e-12);
      for (int j = 0; j + 1 < nj; ++j) {
        const Vec3& point = block.at(i, j + 1, k);
        faults += point.x != first.x || std::abs(height_of(block, point) - height_of(block, first)) > 1e-12;
        if (i + 1 == ni || (k + 1 == nk && nk > 1)) continue;
        faults += !(cell_volume(block, i, j, k) > 0);
        volume += cell_volume(block, i, j, k);
      }
    }
  }
  EXPECT_EQ(faults, 0);
  return volume;
}

TEST(BuildMesh, RandomCasesOfAnySizeAreSound) {
  std::mt19937 random(4);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 200; ++trial) {
    SCOPED_TRACE(trial);
    const int nk = trial % 3 == 0 ? 1 : static_cast<int>(between(2, 16));
    Case setup = cascade({5 + trial % 97, static_cast<int>(between(2, 20)), nk});
    RowInput& row = setup.rows[0];
    row.blade = SectionDesign{0.04, between(-70, 70) * degree, between(-76, 76) * degree};
    row.pitch = between(0.02, 0.07);
    row.trailing_edge = trial % 5 == 0 ? TrailingEdge::as_given : TrailingEdge::cusp;
    setup.mesh = {between(0.1, 3), between(0.1, 3)};
    if (nk > 1) {
      row.lean = between(-20, 20) * degree;
      row.sweep = between(-20, 20) * degree;
      if (nk > 3 && trial % 2 == 0) row.tip_gap = {between(2e-4, 5e-3)};
    }
    if (trial % 3 == 2) {
      setup.passage = {.hub = {{-1, 0.25}, {1, 0.35}}, .casing = {{0, 0.4}}};
      row.blade_count = static_cast<int>(2 * pi * 0.35 / row.pitch);
    }
    const Block block = build_mesh(setup).mesh[0];
    EXPECT_EQ(block.shape, row.nodes);
    EXPECT_EQ(block.sections.size(), nk);
    EXPECT_TRUE(block.blade.leading > 0 && block.blade.trailing < block.shape.ni - 1);
    expect_sound(block);
  }
}

TEST(BuildMesh, VolumeIsThePassageLessTheBladeAtSecondOrder) {
  Outline lens;  // parabolic sides, with an area of 0.2 / 3
  for (int n = -100; n < 100; ++n)
    lens.points.push_back({std::abs(n) / 100.0, 0.002 * n * (1 - std::abs(n) / 100.0)});
  const auto error = [&](int cells) {
    const Case setup{.rows = {{.blade = lens, .pitch = 0.5, .nodes = {cells + 1, 9, 1}}}};
    return expect_sound(build_mesh(setup).mesh[0]) - (1.5 - 0.2 / 3);
  };
  EXPECT_LT(std::abs(error(320)), 1e-5);
  EXPECT_NEAR(std::log2(error(160) / error(320)), 2, 0.3);
}

TEST(BuildMesh, IsSmoothClusteredAndReadyForMultigrid) {
  const Block block = build_mesh(cascade({161, 41, 25})).mesh[0];
  EXPECT_EQ(block.blade.leading % 8, 0);
  EXPECT_EQ(block.blade.trailing % 8, 0);
  const auto step = [&](int i) { return block.at(i + 1, 0, 0).x - block.at(i, 0, 0).x; };
  const double middle = step((block.blade.leading + block.blade.trailing) / 2);
  EXPECT_LT(step(block.blade.leading), middle / 2);
  EXPECT_LT(step(block.blade.trailing), middle);
  EXPECT_LT(block.at(0, 0, 1).z, 0.6 * 0.1 / 24);
  const MeshQuality quality = mesh_quality(block);
  // Equal arcs round a nose advance in x as 1, 3, 5, 7.
  EXPECT_LT(quality.stretching.value, 3);
  for (int i = 1; i + 1 < block.shape.ni; ++i) {
    if (i > block.blade.leading && i <= block.blade.leading + 3) continue;
    EXPECT_LT(std::abs(std::log(step(i) / step(i - 1))), std::log(1.4)) << i;
  }
  EXPECT_EQ(quality.folded_cells, 0);
  const Vec3 inlet = block.at(1, 0, 0) - block.at(0, 0, 0);
  EXPECT_NEAR(std::atan2(inlet.y, inlet.x) / degree, 30, 1e-6);
}

TEST(BuildMesh, QualityOfAShearedBoxIsKnown) {
  Block block{.shape = {3, 2, 1}, .points = {{0, 0}, {1, 1}, {4, 4}, {0, 1}, {1, 2}, {4, 5}}};
  const MeshQuality quality = mesh_quality(block);
  EXPECT_NEAR(quality.skew.value / degree, 45, 1e-9);
  EXPECT_NEAR(quality.stretching.value, 3, 1e-12);
  EXPECT_NEAR(quality.aspect.value, 3 * std::sqrt(2), 1e-12);
  EXPECT_EQ(quality.aspect.i, 1);
  block.points[5].y = -4;
  EXPECT_EQ(mesh_quality(block).folded_cells, 1);
}

TEST(BuildMesh, LeanAndSweepTiltTheStackingLine) {
  Case setup = cascade({41, 9, 5});
  setup.rows[0].lean = 10 * degree;
  setup.rows[0].sweep = -20 * degree;
  const Block block = build_mesh(setup).mesh[0];
  const Vec3 edge = block.at(block.blade.leading, 0, 4) - block.at(block.blade.leading, 0, 0);
  EXPECT_LT(norm(edge - 0.1 * Vec3{std::tan(-20 * degree), std::tan(10 * degree), 1}), 1e-12);
  EXPECT_NEAR(block.sections[4].leading_x, edge.x, 1e-12);
}

TEST(BuildMesh, LoftMeetsTheEndwallsWhetherSectionsOvershootOrStopShort) {
  for (const auto& [first, last, tolerance] : {std::tuple{0.18, 0.32, 2e-6}, {0.205, 0.285, 2e-5}}) {
    const Case setup = rotor(first, last, {65, 5, 13});
    const Block block = build_mesh(setup).mesh[0];
    expect_sound(block);
    for (int i = 0; i < 65; ++i) {
      EXPECT_NEAR(height_of(block, block.at(i, 0, 0)), ordinate(setup.passage.hub, block.at(i, 0, 0).x),
                  1e-12);
      EXPECT_NEAR(height_of(block, block.at(i, 0, 12)), ordinate(setup.passage.casing, block.at(i, 0, 12).x),
                  1e-12);
      for (int k = 0; k < 13 && !block.blade.twin(i, k); ++k)
        ASSERT_LT(off_twisted_blade(block.at(i, 0, k)), tolerance);
    }
  }
}

TEST(BuildMesh, TipGapIsTheSameAllAlongTheChord) {
  Case setup = rotor(0.18, 0.32, {33, 5, 25});
  setup.rows[0].tip_gap = {5e-4};
  const Block block = build_mesh(setup).mesh[0];
  expect_sound(block);
  for (int i = block.blade.leading; i <= block.blade.trailing; ++i) {
    const Vec3& tip = block.at(i, 0, block.blade.tip);
    EXPECT_NEAR(ordinate(setup.passage.casing, tip.x) - height_of(block, tip), 5e-4, 1e-12);
  }
}

TEST(BuildMesh, AMirroredRotorHasTheMirroredMesh) {
  Case setup = rotor(0.18, 0.32, {41, 9, 9});
  setup.rows[0].trailing_edge = TrailingEdge::cusp;
  setup.rows[0].tip_gap = {5e-4};
  const Block block = build_mesh(setup).mesh[0];
  for (auto& loop : std::get<StackedLoops>(setup.rows[0].blade).loops) {
    for (Vec3& point : loop) point.z = -point.z;
  }
  const Block mirror = build_mesh(setup).mesh[0];
  double worst = 0;
  for (int k = 0; k < 9; ++k) {
    for (int n = 0; n < 41 * 9; ++n) {
      Vec3 point =
          turn_about_x(mirror.at(n % 41, 8 - n / 41, k), std::cos(block.pitch), -std::sin(block.pitch));
      point.z = -point.z;
      worst = std::max(worst, norm(point - block.at(n % 41, n / 41, k)));
    }
  }
  EXPECT_LT(worst, 1e-7);
}

TEST(BuildMesh, SlabsArePartsOfTheWhole) {
  const BlockPlan plan = plan_mesh(rotor(0.18, 0.32, {33, 5, 5})).blocks[0];
  const Block whole = fill_block(plan);
  const Block slab = fill_block(plan, 10, 7);
  EXPECT_EQ(slab.blade.leading, whole.blade.leading - 10);
  for (int i = 0; i < 7; ++i) EXPECT_EQ(norm(slab.at(i, 3, 2) - whole.at(10 + i, 3, 2)), 0);
}

TEST(BuildMesh, AnEmptyAnnulusFillsItsLines) {
  Case setup = rotor(0.2, 0.3, {9, 65, 5});
  setup.rows[0].blade = {};
  const auto cone = [](double a, double b) { return pi * 0.3 * (a * a + a * b + b * b) / 3; };
  EXPECT_NEAR(30 * expect_sound(build_mesh(setup).mesh[0]) / (cone(0.3, 0.28) - cone(0.19, 0.22)), 1, 1e-5);
}

TEST(BuildMesh, EveryExampleIsSoundAndItsRowsMeet) {
  for (const auto& file : std::filesystem::directory_iterator(test::source_folder() / "cases")) {
    if (file.path().extension() != ".yaml") continue;
    SCOPED_TRACE(file.path());
    Case setup = read_case(file.path());
    int extra = 0;
    for (RowInput& row : setup.rows) {
      row.nodes = {49 + extra, row.splitters.empty() ? 9 : 19, row.nodes.nk > 1 ? 14 + extra : 1};
      ++extra;
    }
    const BuiltMesh built = build_mesh(setup);
    EXPECT_THAT(setup.warnings, testing::IsEmpty());
    EXPECT_THAT(built.warnings, testing::IsEmpty());
    for (std::size_t row = 0; row < built.mesh.size(); ++row) {
      EXPECT_EQ(mesh_quality(built.mesh[row]).folded_cells, 0);
      if (!setup.passage.bent) expect_sound(built.mesh[row]);
      if (row > 0 && !setup.passage.bent) {
        EXPECT_EQ(built.mesh[row - 1].points.back().x, built.mesh[row].points.front().x);
      }
    }
  }
}

TEST(BuildMesh, RefusalsNameTheKeyAndTheCause) {
  const auto refuses = [](const Case& setup, const char* key, const char* cause) {
    EXPECT_THAT([&] { build_mesh(setup); },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr(key), HasSubstr(cause))));
  };
  Case setup = cascade({33, 9, 1});
  setup.rows.push_back(setup.rows[0]);
  refuses(setup, "rows.1.axial_offset", "no room for a mixing plane");
  setup = rotor(0.18, 0.32, {33, 9, 5});
  setup.rows[0].blade_count = 500;
  refuses(setup, "rows.0.sections", "neighbouring blades intersect");
  refuses(rotor(0.4, 0.5, {33, 9, 5}), "rows.0.sections", "miss the passage");
  setup = rotor(0.18, 0.32, {33, 9, 5});
  setup.passage.hub.back().x = 0.02;
  refuses(setup, "passage.hub", "Extend it");
  setup = rotor(0.18, 0.32, {33, 9, 5});
  setup.passage.hub.insert(setup.passage.hub.begin(), {-5, 0});
  EXPECT_NO_THROW(build_mesh(setup));
  setup.passage.casing.front().x = -5;
  setup.mesh.upstream = 1000;
  refuses(setup, "passage.hub", "meets the axis");
  setup = rotor(0.18, 0.32, {33, 9, 5});
  auto& loops = std::get<StackedLoops>(setup.rows[0].blade).loops;
  std::swap(loops[1], loops[2]);
  refuses(setup, "rows.0.sections", "sections 2 and 3 touch or cross");
}

TEST(BuildMesh, PublishedThroatOfLs89) {
  if (test::data_folder().empty()) GTEST_SKIP() << "no public data";
  const Case setup = parse_case(
      "rows: [{pitch: 57.5 mm, profile: ls89/profile.dat}]\n"
      "inlet: {total_pressure: 1 bar, total_temperature: 300}\noutlet: {isentropic_mach: 0.8}\n",
      test::data_folder() / "case.yaml");
  EXPECT_NEAR(build_mesh(setup).mesh[0].sections[0].throat, 14.93e-3, 1e-5);
}

/// Every edge must be used once in each direction. Returns the volume enclosed.
double expect_watertight(const TriangleMesh& mesh) {
  std::map<std::pair<int, int>, int> edges;
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    for (const auto& edge : {std::pair{a, b}, {b, c}, {c, a}}) ++edges[edge];
    const auto from_first = [&](int n) { return mesh.points[n] - mesh.points[0]; };
    volume += dot(from_first(a), cross(from_first(b), from_first(c))) / 6;
  }
  EXPECT_TRUE(std::ranges::all_of(edges, [&](const auto& edge) {
    return edge.second == 1 && edges.contains({edge.first.second, edge.first.first});
  }));
  return volume;
}

TEST(Stl, IsWatertightAndWithinItsTolerance) {
  Case setup = rotor(0.18, 0.32, {33, 5, 5});
  setup.passage = {.hub = {{0, 0.2}}, .casing = {{0, 0.3}}};
  const MeshPlan plan = plan_mesh(setup);
  for (const double tolerance : {1e-4, 1e-5}) {
    const TriangleMesh mesh = tessellate_blade(plan.rows[0].given, plan.blocks[0].path, {}, {}, tolerance);
    EXPECT_NEAR(expect_watertight(mesh) / (pi * 0.002 * 0.02 * 0.1), 1, tolerance / 0.002);
    double worst = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
      const Vector3<float> sum = mesh.points[a] + mesh.points[b] + mesh.points[c];
      const Vec3 centre = 1.0 / 3 * Vec3{sum.x, sum.y, sum.z};
      const double radius = std::hypot(centre.y, centre.z);
      worst = std::max(worst,
                       std::min({off_twisted_blade(centre), std::abs(radius - 0.2), std::abs(radius - 0.3)}));
    }
    EXPECT_LT(worst, tolerance);
    EXPECT_GT(worst, tolerance / 10) << "far more triangles than were asked for";
  }
}

TEST(Stl, ClosesACutOffEdgeAndWritesEveryTriangle) {
  Case setup = cascade({33, 9, 5});
  setup.rows[0].blade = Outline{{{0, 0}, {0.04, 0.002}, {0.04, -0.002}}, Fit::linear};
  const MeshPlan plan = plan_mesh(setup);
  const TriangleMesh mesh = tessellate_blade(plan.rows[0].given, plan.blocks[0].path, {}, {}, 1e-5);
  EXPECT_NEAR(expect_watertight(mesh), 0.04 * 0.002 * 0.1, 1e-10);
  const std::string bytes = blade_stls(setup, 1e-5).at(0).bytes;
  std::uint32_t count = 0;
  std::memcpy(&count, bytes.data() + 80, sizeof count);
  EXPECT_EQ(count, mesh.triangles.size());
  EXPECT_EQ(bytes.size(), 84 + 50 * count);
}

}  // namespace
}  // namespace bladerow
