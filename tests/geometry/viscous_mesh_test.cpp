// The mesh of viscous flow, and the distance from its nodes to the walls.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "mesh/metrics.hpp"
#include "mesh/wall_spacing.hpp"
#include "src/solver/viscous_setup.hpp"
#include "tests/support/small_cases.hpp"

namespace bladerow::test {
namespace {

class ViscousMesh : public testing::Test {
 protected:
  double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  double spread(double low, double high) { return low * std::pow(high / low, between(0, 1)); }
  int count(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

  Changes any_cascade() {
    const double inlet = between(-50, 50);
    return {"flow=turbulent",
            fmt::format("rows.0.profile={{axial_chord: 56 mm, inlet_angle: {}, exit_angle: {}}}", inlet,
                        between(-72, 20)),
            fmt::format("inlet.flow_angle={}", inlet), fmt::format("rows.0.pitch={}", between(0.04, 0.07)),
            fmt::format("outlet.isentropic_mach={}", between(0.1, 0.5))};
  }

 private:
  std::mt19937 random_{1};
};

TEST_F(ViscousMesh, StretchingIsGentleAndMeetsItsEndsIfItCan) {
  for (int trial = 0; trial < 2000; ++trial) {
    const int cells = count(2, 200);
    const double first = spread(1e-6, 1) / cells;
    const double last = trial % 2 == 0 ? first : spread(1e-3, 1) / cells;
    SCOPED_TRACE(fmt::format("{} cells from {} to {}", cells, first, last));
    const std::vector<double> at = stretched(cells, first, last);
    ASSERT_EQ(at.size(), cells + 1U);
    ASSERT_EQ(at.front(), 0);
    ASSERT_EQ(at.back(), 1);
    double growth = 1;
    for (int n = 1; n < cells; ++n) {
      const double ratio = (at[n + 1] - at[n]) / (at[n] - at[n - 1]);
      ASSERT_GT(ratio, 0);
      growth = std::max({growth, ratio, 1 / ratio});
    }
    if (first == last) {
      ASSERT_LT(growth, 1.401);
    }
    if (growth > 1.3 || cells < 40) continue;
    ASSERT_NEAR(at[1] / first, 1, 0.2);
    ASSERT_NEAR((1 - at[cells - 1]) / last, 1, 0.2);
  }
}

TEST_F(ViscousMesh, RandomCasesHaveNoFoldedCellAndNodesInOrder) {
  for (int trial = 0; trial < 90; ++trial) {
    Changes changes{fmt::format("flow={}", trial % 4 == 0 ? "laminar" : "turbulent"),
                    fmt::format("gas.viscosity={} Pa s", spread(3e-7, 3e-3)),
                    fmt::format("mesh.y_plus={}", spread(0.3, 100)),
                    fmt::format("mesh.nodes=[{},{},{}]", count(17, 70), count(3, trial % 3 == 0 ? 130 : 25),
                                trial % 3 == 0 ? 1 : count(4, 34))};
    if (trial % 3 > 0) {
      changes.push_back(fmt::format("rows.0.tip_gap={}", trial % 2 == 0 ? 0 : spread(1e-4, 5e-3)));
      changes.push_back(fmt::format("passage.slip=[{}]", std::array{"", "", "hub", "casing"}[count(0, 3)]));
    }
    const Case setup = trial % 3 == 2   ? rotor(changes)
                       : trial % 3 == 1 ? cascade_3d(any_cascade() + changes)
                                        : cascade(any_cascade() + changes);
    SCOPED_TRACE(setup.display_text);
    const Block block = build_mesh(setup).mesh[0];
    const auto [ni, nj, nk] = block.shape;
    const auto height = [&](const Vec3& at) { return block.annular ? std::hypot(at.y, at.z) : at.z; };
    int folded = 0;
    int disordered = 0;
    for (std::size_t node = 0; node < block.points.size(); ++node) {
      const auto [i, j, k] = block.shape.indices(node);
      const Vec3& at = block.points[node];
      if (i > 0) disordered += !(at.x > block.at(i - 1, j, k).x);
      if (j > 0) disordered += !(dot(at - block.at(i, j - 1, k), pitchwise_direction(block, at)) > 0);
      if (k > 0) disordered += !(height(at) > height(block.at(i, j, k - 1)));
      if (i + 1 < ni && j + 1 < nj && (k + 1 < nk || nk == 1)) folded += !(cell_volume(block, i, j, k) > 0);
    }
    ASSERT_EQ(folded, 0);
    ASSERT_EQ(disordered, 0);
  }
}

TEST_F(ViscousMesh, TheFirstCellIsNearWhatWasAsked) {
  for (int trial = 0; trial < 30; ++trial) {
    const double y_plus = spread(1, 30);
    const Rig rig(cascade(any_cascade() + Changes{fmt::format("reynolds={}", spread(5e5, 5e6)),
                                                  fmt::format("mesh.y_plus={}", y_plus), "passage.span=60 mm",
                                                  "mesh.nodes=[49,81,65]", "solver.multigrid=off"}));
    SCOPED_TRACE(rig.setup.display_text);
    const double asked = y_plus * viscous_length(rig.setup, rig.problem.fluid, rig.guess, 0);
    const Block& block = rig.mesh[0];
    const int i = (block.blade.leading + block.blade.trailing) / 2;
    const auto off_blade = [&](int j, int first) {
      const Vec3 along = block.at(i + 1, j, 32) - block.at(i - 1, j, 32);
      return norm(cross(block.at(i, first, 32) - block.at(i, j, 32), along)) / norm(along);
    };
    // The size moves in steps of root 2, and the passage's width along the blade is an average.
    const auto within = [](double factor) {
      return testing::AllOf(testing::Gt(1 / factor), testing::Lt(factor));
    };
    EXPECT_THAT(std::sqrt(off_blade(0, 1) * off_blade(80, 79)) / asked, within(1.6));
    EXPECT_THAT(block.at(i, 0, 1).z / asked, within(1.45));
    EXPECT_THAT((0.06 - block.at(i, 0, 63).z) / asked, within(1.45));
  }
}

double to_segment(const Vec3& point, const Vec3& a, const Vec3& b) {
  return norm(point - a - std::clamp(dot(point - a, b - a) / dot(b - a, b - a), 0.0, 1.0) * (b - a));
}

double to_triangle(const Vec3& point, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = cross(b - a, c - a);
  const auto left_of = [&](const Vec3& from, const Vec3& to) {
    return dot(cross(to - from, point - from), normal) > 0;
  };
  if (left_of(a, b) && left_of(b, c) && left_of(c, a)) return std::abs(dot(point - a, normal)) / norm(normal);
  return std::min({to_segment(point, a, b), to_segment(point, b, c), to_segment(point, c, a)});
}

/// Tries every face of the blades of this passage and its neighbours, and every segment of the endwalls.
double brute_force(const Case& setup, const Block& block, const Vec3& point) {
  const auto [ni, nj, nk] = block.shape;
  const auto meridional = [&](const Vec3& at) {
    return Vec3{at.x, block.annular ? std::hypot(at.y, at.z) : at.z, 0};
  };
  double nearest = 1e9;
  for (int wall = 0; wall < 2 && nk > 1; ++wall) {
    for (int i = 0, k = wall * (nk - 1); i + 1 < ni && !setup.passage.slip[wall]; ++i) {
      nearest = std::min(nearest, to_segment(meridional(point), meridional(block.at(i, 0, k)),
                                             meridional(block.at(i + 1, 0, k))));
    }
  }
  for (int passage = -3; passage <= 3; ++passage) {
    const double shift = passage * block.pitch;
    const Vec3 image =
        block.annular ? turn_about_x(point, std::cos(shift), std::sin(shift)) : point + Vec3{0, shift, 0};
    for (int i = block.blade.leading; i < block.blade.trailing; ++i) {
      for (const int j : {0, nj - 1}) {
        if (nk == 1) nearest = std::min(nearest, to_segment(image, block.at(i, j, 0), block.at(i + 1, j, 0)));
        for (int k = 0; k < std::min(block.blade.tip, nk - 1); ++k) {
          for (const Vec3& corner : {block.at(i + 1, j, k), block.at(i, j, k + 1)})
            nearest =
                std::min(nearest, to_triangle(image, block.at(i, j, k), corner, block.at(i + 1, j, k + 1)));
        }
      }
    }
  }
  return nearest;
}

TEST_F(ViscousMesh, WallDistanceIsThatOfBruteForce) {
  const Changes flat{"mesh.nodes=[97,49]"};
  const Changes solid{"mesh.nodes=[65,21,21]"};
  int number = 0;
  for (const Case& setup : {cascade(turbulent + flat), compressor(turbulent + flat),
                            cascade_3d(turbulent + solid + Changes{"rows.0.lean=25", "passage.slip=casing"}),
                            rotor(turbulent + solid)}) {
    SCOPED_TRACE(setup.name);
    const Rig rig(setup);
    const Block& block = rig.mesh[0];
    const std::vector<double> found = viscous_shape(rig.problem, 0, 0, block)[Viscous<double>::wall_distance];
    double worst[2]{};  // within a tenth of the chord of a wall, and beyond
    for (int trial = 0; trial < (block.two_dimensional() ? 3000 : 600); ++trial) {
      const int node = count(0, static_cast<int>(found.size()) - 1);
      const double exact = brute_force(setup, block, block.points[node]);
      if (exact < 1e-12) {
        ASSERT_EQ(found[node], 0);
      } else {
        double& error = worst[exact < 0.005 ? 0 : 1];
        const auto [i, j, k] = block.shape.indices(node);
        if (std::abs(found[node] / exact - 1) > std::max(error, 0.05))
          fmt::print("DBG {} ({},{},{}) le {} te {} tip {} found {} exact {}\n", number, i, j, k,
                     block.blade.leading, block.blade.trailing, block.blade.tip, found[node], exact);
        error = std::max(error, std::abs(found[node] / exact - 1));
      }
    }
    RecordProperty(fmt::format("errors_{}", ++number), fmt::format("{:.3g} {:.3g}", worst[0], worst[1]));
    EXPECT_LT(worst[0], block.two_dimensional() ? 1e-9 : 0.1);
    EXPECT_LT(worst[1], 0.25);
  }
}

}  // namespace
}  // namespace bladerow::test
