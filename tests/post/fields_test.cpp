#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "cuda/device.hpp"
#include "mesh/errors.hpp"
#include "src/post/scene.hpp"
#include "tests/support/given_flow.hpp"

namespace bladerow::test {
namespace {

using std::numbers::pi;
constexpr double wave = 2 * pi;

/// A Taylor-Green array of vortices with their axes along x, one period to the pitch, in a stream along them.
GasAtPoint vortex_array(const Vec3& at) {
  const double y = wave * at.y;
  const double z = 2 * at.z;
  return {1e5 + 500 * std::cos(y) * std::cos(z) * std::exp(at.x),
          300,
          {50, 2 * std::sin(y) * std::cos(z), -wave * std::cos(y) * std::sin(z)}};
}

using Exact = std::function<double(const Vec3&)>;

/// The largest error anywhere, walls and periodic faces included, over the field's largest size.
double largest_error(const FlowFields& fields, const char* name, const Exact& exact) {
  const std::vector<double> values = fields.values(0, name);
  double error = 0;
  double size = 0;
  for (std::size_t node = 0; node < values.size(); ++node) {
    const double wanted = exact(fields.solution().mesh[0].points[node]);
    EXPECT_TRUE(std::isfinite(values[node]));
    error = std::max(error, std::abs(values[node] - wanted));
    size = std::max(size, std::abs(wanted));
  }
  return error / size;
}

void expect_second_order(PassagePlan plan, const GivenFlow& flow, const std::map<std::string, Exact>& exact) {
  const auto on = [&](int count) {
    plan.shape = {count, count, count};
    return solution_of({plan}, flow);
  };
  const Solution coarse = on(49);
  const Solution fine = on(97);
  const FlowFields coarse_fields(coarse);
  const FlowFields fine_fields(fine);
  for (const auto& [name, formula] : exact) {
    const double error = largest_error(fine_fields, name.c_str(), formula);
    const double order = std::log2(largest_error(coarse_fields, name.c_str(), formula) / error);
    testing::Test::RecordProperty(name, std::to_string(order));
    EXPECT_GT(order, 1.85) << name;
    EXPECT_LT(error, 0.02) << name;
  }
}

TEST(VortexFields, ConvergeAtSecondOrderOnAShearedMesh) {
  // The gradient in the y-z plane has no trace, so its square is -Q times the identity there.
  const Exact q = [](const Vec3& at) {
    return 4 * wave * wave *
           (std::pow(std::sin(wave * at.y) * std::sin(2 * at.z), 2) -
            std::pow(std::cos(wave * at.y) * std::cos(2 * at.z), 2));
  };
  expect_second_order(
      {.shear = 0.4}, vortex_array,
      {{"vorticity_x",
        [](const Vec3& at) { return (wave * wave + 4) * std::sin(wave * at.y) * std::sin(2 * at.z); }},
       {"q_criterion", q},
       {"lambda2", [&](const Vec3& at) { return -q(at); }},
       {"pressure_laplacian",
        [](const Vec3& at) { return -(wave * wave + 3) * (vortex_array(at).pressure - 1e5); }}});
}

TEST(VortexFields, ConvergeAtSecondOrderAcrossTheFacesOfAnAnnulus) {
  const GivenFlow swirl = [](const Vec3& at) {
    const double radius = radius_of(at);
    return GasAtPoint{1e5 + 100 * std::pow(radius, 4), 300, from_polar(at, 50, 10 * std::pow(radius, 3))};
  };
  expect_second_order(
      {.annular = true, .pitch = pi / 2, .shear = 0.4}, swirl,
      {{"vorticity_x", [](const Vec3& at) { return 40 * std::pow(radius_of(at), 2); }},
       {"lambda2", [](const Vec3& at) { return -300 * std::pow(radius_of(at), 4); }},
       {"pressure_laplacian", [](const Vec3& at) { return 1600 * std::pow(radius_of(at), 2); }}});
}

TEST(VortexFields, DoNotReachThroughABlade) {
  const Solution solution = solution_of(
      {{.shape = {11, 7, 1}, .shear = 0.5, .blade = {2, 8, 1}, .thickness = 0.3}}, [](const Vec3& at) {
        return GasAtPoint{1e5, 300, {7 * at.y, 0, 0}};
      });
  const FlowFields fields(solution);
  for (const int j : {0, 3, 6}) EXPECT_NEAR(fields.view(0, "vorticity_z")(j * 11 + 5), -7, 1e-5);
}

TEST(Fields, EachKnownNameGivesNumbersAndAnotherIsRefused) {
  const Solution solution = solution_of({{.shape = {5, 5, 3}, .shear = 0.3}}, vortex_array);
  const FlowFields fields(solution);
  for (const FieldInfo& field : known_fields()) {
    if (field.viscous) {
      EXPECT_THROW(fields.view(0, field.name), InputError);
      continue;
    }
    for (const double value : fields.values(0, field.name)) ASSERT_TRUE(std::isfinite(value)) << field.name;
  }
  EXPECT_THROW(fields.view(0, "Mach number"), InputError);
}

/// Whether every edge is run along once in each direction, so that the surface is closed and faces one way.
bool is_closed(const std::vector<std::array<std::uint32_t, 3>>& triangles) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> uses;
  for (const auto& triangle : triangles) {
    for (int n = 0; n < 3; ++n) ++uses[{triangle[n], triangle[(n + 1) % 3]}];
  }
  return std::ranges::all_of(uses, [&](const auto& use) {
    return use.second == 1 && uses.contains({use.first.second, use.first.first});
  });
}

TEST(Isosurface, OfASphereIsClosedAndHasItsAreaAndVolume) {
  constexpr double radius = 0.3;
  for (const bool annular : {false, true}) {
    const Vec3 centre = annular ? Vec3{0.5, 1.5 * std::cos(0.35), 1.5 * std::sin(0.35)} : Vec3{0.5, 0.5, 0.5};
    const Solution solution =
        solution_of({{.shape = {41, 37, 39}, .annular = annular, .pitch = annular ? 0.7 : 1, .shear = 0.3}},
                    [&](const Vec3& at) {
                      return GasAtPoint{1e5 + 1e3 * norm(at - centre), 300, {50, 0, 0}};
                    });
    const PolyData surface = isosurface(FlowFields(solution), 0, "pressure", 1e5 + 1e3 * radius);
    double area = 0;
    double volume = 0;
    for (const auto& [a, b, c] : surface.triangles) {
      const Vec3 normal = cross(surface.points[b] - surface.points[a], surface.points[c] - surface.points[a]);
      area += norm(normal) / 2;
      volume += dot(surface.points[a] - centre, normal) / 6;
    }
    RecordProperty(annular ? "annular_area" : "linear_area",
                   std::to_string(area / (4 * pi * radius * radius)));
    EXPECT_TRUE(is_closed(surface.triangles));
    EXPECT_EQ(surface.points.size(), surface.triangles.size() / 2 + 2);  // Euler's formula for a sphere
    EXPECT_NEAR(area / (4 * pi * radius * radius), 1, 0.005);
    EXPECT_NEAR(volume / (4 * pi / 3 * std::pow(radius, 3)), 1, 0.01);
  }
}

/// Values of -1, 0 and 1 at random inside, and 1 on the boundary.
std::vector<float> noise(const Shape& shape, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<float> values(shape.nodes(), 1);
  for (std::size_t node = 0; node < values.size(); ++node) {
    const auto [i, j, k] = shape.indices(node);
    const bool inside = i % (shape.ni - 1) != 0 && j % (shape.nj - 1) != 0 && k % (shape.nk - 1) != 0;
    if (inside) values[node] = static_cast<float>(random() % 3) - 1;
  }
  return values;
}

TEST(Isosurface, OfNoiseIsClosedEvenThroughNodesOnTheLevel) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Shape shape{7, 6, 5};
    const std::vector<float> values = noise(shape, seed);
    const CutSurface surface = cut_surface({shape, values.data(), 0}, Processor::cpu);
    EXPECT_FALSE(surface.triangles.empty());
    EXPECT_TRUE(is_closed(surface.triangles)) << seed;
  }
}

void expect_circle(const Solution& solution, const Vec3& seed, const Vec3& centre, double tolerance) {
  const double radius = norm(seed - centre);
  const PolyData line =
      trace_streamlines(FlowFields(solution), {seed}, {.upstream_too = false, .length = 2 * pi * radius})
          .lines;
  ASSERT_GT(line.points.size(), 20U);
  testing::Test::RecordProperty("gap_in_millionths_of_radius",
                                std::to_string(1e6 * norm(line.points.back() - seed) / radius));
  EXPECT_LT(norm(line.points.back() - seed), tolerance * radius);
  for (const Vec3& point : line.points) EXPECT_NEAR(norm(point - centre), radius, tolerance * radius);
}

TEST(Streamlines, InSolidBodyRotationCloseOnThemselves) {
  const Vec3 centre{0.5, 0.5, 0.5};
  const Vec3 axis{10, 20, 20};
  const Solution solution = solution_of({{.shape = {21, 19, 17}, .shear = 0.3}}, [&](const Vec3& at) {
    return GasAtPoint{1e5, 300, cross(axis, at - centre)};
  });
  expect_circle(solution, centre + Vec3{0.2, -0.2, 0.1}, centre, 1e-4);
}

TEST(Streamlines, GoRightRoundAnAnnulusThroughThePeriodicFaces) {
  const Solution solution =
      solution_of({{.shape = {9, 9, 9}, .annular = true, .pitch = pi / 4, .shear = 0.3}}, [](const Vec3& at) {
        return GasAtPoint{1e5, 300, cross({30, 0, 0}, at)};
      });
  const Vec3 centre{0.5, 0, 0};
  expect_circle(solution, centre + Vec3{0, -1.0, -0.5}, centre, 1e-4);
}

TEST(Streamlines, FollowEachRowsOwnFrameAcrossPassagesAndRows) {
  const Solution solution =
      solution_of({{.shape = {9, 7, 4}, .pitch = 0.3, .shear = 0.5},
                   {.shape = {8, 6, 5}, .pitch = 0.4, .shear = 0.5, .speed = 300, .start_x = 1}},
                  [](const Vec3&) {
                    return GasAtPoint{1e5, 300, {100, 200, 0}};
                  });
  const Streamlines traced =
      trace_streamlines(FlowFields(solution), {{0.5, 0.1, 0.4}, {0.5, 0.1, 1.5}, {3, 0, 0.5}});
  EXPECT_EQ(traced.outside.size(), 2U);
  ASSERT_EQ(traced.lines.line_ends.size(), 1U);
  EXPECT_NEAR(traced.lines.points.front().x, 0, 1e-9);
  EXPECT_NEAR(traced.lines.points.back().x, 2, 1e-9);
  for (const auto& [x, y, z] : traced.lines.points) {
    EXPECT_NEAR(y, x < 1 ? 0.1 + 2 * (x - 0.5) : 1.1 - (x - 1), 1e-4) << x;
  }
}

TEST(Scene, HasDefaultsInThreeDimensionsAndWarnsOfWhatItCannotDraw) {
  Solution solution = solution_of({{.shape = {9, 13, 11}, .shear = 0.3}}, vortex_array);
  const Scene plain = make_scene(FlowFields(solution));
  EXPECT_EQ(plain.streamlines.line_ends.size(), 36U);
  EXPECT_LT(plain.isosurfaces.at(0).level, 0);
  EXPECT_FALSE(plain.isosurfaces.at(0).surface.triangles.empty());
  EXPECT_TRUE(plain.warnings.empty());

  solution.setup.output.isosurfaces = {{"mach", 3}};
  solution.setup.output.streamline_seeds = {{50, 20, 10}};
  EXPECT_EQ(make_scene(FlowFields(solution)).warnings.size(), 2U);
  solution.setup.output.isosurfaces = {{"mac"}};
  EXPECT_THROW(check_scene_request(solution.setup), InputError);
}

class GpuPost : public testing::Test {
 protected:
  void SetUp() override {
#ifdef BLADEROW_HAS_CUDA
    if (cuda::device_info().usable) return;
#endif
    GTEST_SKIP() << "needs a GPU";
  }
};

TEST_F(GpuPost, VortexFieldsMatchTheCpu) {
  for (const PassagePlan& plan :
       {PassagePlan{.shape = {37, 23, 19}, .shear = 0.4, .blade = {8, 27, 19}, .thickness = 0.2},
        PassagePlan{.shape = {37, 23, 19}, .annular = true, .pitch = 0.5, .shear = 0.4, .blade = {8, 27, 16}},
        PassagePlan{.shape = {37, 23, 1}, .shear = 0.4}}) {
    const Solution solution = solution_of({plan}, [](const Vec3& at) {
      GasAtPoint gas = vortex_array(at);
      gas.velocity.x += 10 * std::sin(wave * at.y);
      gas.velocity.y += 7 * std::sin(wave * at.x);  // or lambda-2 is only rounding in 2D
      return gas;
    });
    const FlowFields cpu(solution, Processor::cpu);
    const FlowFields gpu(solution, Processor::gpu);
    for (const char* name :
         {"vorticity", "vorticity_z", "q_criterion", "lambda2", "pressure_laplacian", "density_gradient"}) {
      const std::vector<double> wanted = cpu.values(0, name);
      const std::vector<double> got = gpu.values(0, name);
      const double size = std::max(std::ranges::max(wanted), -std::ranges::min(wanted));
      for (std::size_t node = 0; node < got.size(); ++node) {
        ASSERT_NEAR(got[node], wanted[node], 1e-6 * size) << name << " at " << node;
      }
    }
  }
}

TEST_F(GpuPost, IsosurfacesMatchTheCpuExactly) {
  const Shape shape{43, 29, 17};
  const std::vector<float> values = noise(shape, 5);
  for (const float level : {0.0F, 0.5F, 9.0F}) {
    const CutSurface cpu = cut_surface({shape, values.data(), level}, Processor::cpu);
    const CutSurface gpu = cut_surface({shape, values.data(), level}, Processor::gpu);
    EXPECT_TRUE(gpu.edges == cpu.edges) << level;
    EXPECT_TRUE(gpu.triangles == cpu.triangles) << level;
  }
}

}  // namespace
}  // namespace bladerow::test
