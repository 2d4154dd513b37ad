#include "src/post/report/pictures.hpp"

#include <gtest/gtest.h>

#include "mesh/errors.hpp"
#include "src/post/figures.hpp"
#include "src/post/report/parts.hpp"
#include "tests/output/examples.hpp"
#include "tests/report/pixels.hpp"
#include "tests/support/given_flow.hpp"

namespace bladerow::report {
namespace {

using plot::Plot;
using test::GasAtPoint;
using test::Kind;
constexpr double turn = 2 * std::numbers::pi;

/// Compares the colour of each pixel with a formula of the plot's coordinates, which are given to it in
/// metres. Returns the share of the frame that is coloured.
double expect_contours(const Solution& solution, const std::string& field, const std::string& cut,
                       const std::function<double(Vec2)>& exact, const PictureOptions& options = {}) {
  constexpr int size = 120;
  const Plot plot = field_plot(FlowFields(solution), field, parse_cut(cut), {400, 400}, options);
  const plot::Shading shading = plot.shading.value_or(plot::Shading{});
  const plot::ColourScale& scale = shading.scale;
  const plot::Box window{{plot.x.range.low, plot.y.range.low}, {plot.x.range.high, plot.y.range.high}};
  const plot::Image image = plot::shade({shading.patches, scale, false}, window, size, size);
  double worst = 0;
  int coloured = 0;
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      if (image.at(x, y) == plot::white) continue;
      const Vec2 at{window.low.x + window.size().x * (x + 0.5) / size,
                    window.high.y - window.size().y * (y + 0.5) / size};
      const double wanted = scale.range.fraction(exact(1e-3 * at)) * scale.bands;
      worst = std::max(worst, std::abs(image.bytes[y * size + x] + 0.5 - wanted));
      ++coloured;
    }
  }
  EXPECT_LT(worst, 0.65) << field << " on " << cut << ", in bands from the middle of the one shown";
  EXPECT_GT(coloured, size * size / 4) << cut;
  return 1.0 * coloured / (size * size);
}

TEST(Contours, MatchAKnownFieldOnEveryCutOfAShearedCascade) {
  const auto pressure = [](double x, double y, double z) {
    return 1e5 + 2e3 * x + 1e3 * std::sin(turn * y / 0.5) + 3e3 * z * z;
  };
  const Solution solution =
      test::solution_of({{.shape = {61, 41, 21}, .pitch = 0.5, .shear = 0.8}}, [&](const Vec3& at) {
        return GasAtPoint{pressure(at.x, at.y, at.z), 300, {100, 0, 0}};
      });
  const double filled =
      expect_contours(solution, "pressure", "span=0.37", [&](Vec2 at) { return pressure(at.x, at.y, 0.37); });
  EXPECT_EQ(filled, 1) << "the passages must meet with no seam";
  expect_contours(solution, "pressure", "axial=0.7", [&](Vec2 at) { return pressure(0.7, at.x, at.y); },
                  {.passages = 3});
  expect_contours(solution, "pressure", "pitch=0.3", [&](Vec2 at) {
    return pressure(at.x, 0.5 * (0.3 + 0.8 * (at.x * at.x - 0.4 * at.y)), at.y);
  });
  expect_contours(solution, "pressure", "meridional", [&](Vec2 at) { return pressure(at.x, 0, at.y); });
}

TEST(Contours, UnrollAnAnnulusAndTurnVectorsWithEachPassage) {
  // The passage crosses theta = 180 degrees, where an arctangent jumps.
  Solution solution = test::solution_of(
      {{.shape = {41, 31, 21}, .annular = true, .pitch = turn / 12, .shear = 0.5, .speed = 50}},
      [](const Vec3&) { return GasAtPoint{}; });
  for (std::size_t node = 0; node < solution.mesh[0].points.size(); ++node) {
    Vec3& at = solution.mesh[0].points[node];
    at = turn_about_x(at, std::cos(2.9), std::sin(2.9));
    test::set_node(solution, 0, node,
                   {1e5, 300, test::from_polar(at, 100 + 40 * at.x, 80 / test::radius_of(at))});
  }
  const auto on_cylinder = [](Vec2 at) { return -80 / 1.5 * std::sin(at.y / 1.5); };
  EXPECT_EQ(expect_contours(solution, "velocity_y", "span=0.5", on_cylinder, {.passages = 6}), 1);
  const auto relative_speed = [](double x, double radius) {
    return std::hypot(100 + 40 * x, 80 / radius - 50 * radius);
  };
  expect_contours(solution, "relative_speed", "axial=0.5",
                  [&](Vec2 at) { return relative_speed(0.5, norm(at)); }, {.passages = 12});
  expect_contours(solution, "relative_speed", "meridional",
                  [&](Vec2 at) { return relative_speed(at.x, at.y); });
}

TEST(Contours, MeridionalAverageIsWeightedByMass) {
  // With a mass flux of 1 + s / 2 and a temperature of 300 + 20 s, for a sine s, the mean is 300 + 20 / 4.
  const Solution solution = test::solution_of({{.shape = {9, 41, 5}}}, [](const Vec3& at) {
    const double wave = std::sin(turn * at.y);
    const double temperature = 300 + 20 * wave + 10 * at.x;
    return GasAtPoint{1e5, temperature, {(1 + wave / 2) * temperature / 3, 0, 0}};
  });
  expect_contours(solution, "temperature", "meridional", [](Vec2 at) { return 305 + 10 * at.x; });
}

TEST(Png, ShowsACircleAsACircleOfTheRightSizeAndPlace) {
  const Solution solution = test::solution_of({{.shape = {81, 61, 1}, .pitch = 0.6}}, [](const Vec3& at) {
    return GasAtPoint{1e5 - 1e4 * std::hypot(at.x - 0.3, at.y - 0.4), 300, {100, 0, 0}};
  });
  // Of twenty bands, the last starts at a radius of 0.15.
  const plot::Image image =
      test::decode_png(field_png(solution, "pressure", {}, {1, {{98500 - 19, 98500 + 1}}}));
  const plot::ColourScale scale;
  const int before_bar = image.width - 200;
  const test::Region disc = test::region_of(image, scale.colour(19), before_bar);
  const test::Region frame = test::region_of(image, scale.colour(0), before_bar);
  EXPECT_NEAR(frame.y.size() / frame.x.size(), 0.6, 0.005);
  EXPECT_NEAR(disc.count / (frame.x.size() * frame.x.size()), turn / 2 * 0.15 * 0.15, 0.002);
  EXPECT_NEAR(frame.x.fraction(disc.x.middle()), 0.3, 0.005);
  EXPECT_NEAR(1 - frame.y.fraction(disc.y.middle()), 0.4 / 0.6, 0.005);
}

TEST(Png, DrawsEveryKindOfCase) {
  for (const Kind kind : {Kind::flat, Kind::stage}) {
    const Solution solution = test::example(kind);
    const plot::Image mesh = test::decode_png(mesh_png(solution.setup, solution.mesh));
    EXPECT_GT(test::region_of(mesh, plot::rgb(0xb8c0c8), mesh.width).count, 1000) << "the blades";
    EXPECT_EQ(mesh_plots(solution.setup, solution.mesh).size(), 1 + solution.mesh.size());
  }
  const plot::Image view = test::decode_png(vortex_png(test::example(Kind::linear)));
  EXPECT_GT(test::region_of(view, plot::rgb(0x0b5cad), view.width).count, 1000) << "the streamlines";
}

TEST(Png, RefusesWhatCannotBeDrawn) {
  const Solution flat = test::example(Kind::flat);
  const Solution linear = test::example(Kind::linear);
  EXPECT_THROW(field_png(flat, "mack", {}), InputError);
  EXPECT_THROW(field_png(flat, "mach", parse_cut("meridional")), InputError);
  EXPECT_THROW(vortex_png(flat), InputError);
  EXPECT_THROW(field_png(linear, "mach", parse_cut("axial=40")), InputError);
  EXPECT_THROW(field_png(linear, "mach", parse_cut("axial=0.5,row=1")), InputError);
  EXPECT_THROW(field_png(linear, "mach", {}, {.passages = 0}), InputError);
  EXPECT_THROW(field_png(linear, "mach", {}, {.range = {{1, 1}}}), InputError);
  for (const char* text : {"", "span", "span=", "span=1.1", "span=nan", "span=0.5x", "span=0.5,row=0",
                           "radial=0.5", "axial=0.5,row=-1", "axial=0.5,", "meridional=1", "=", ",row=1"}) {
    EXPECT_THROW(parse_cut(text), InputError) << text;
  }
  EXPECT_EQ(cut_file_name(parse_cut("axial = -0.25, row=2")), "axial--0.25-row-2");
}

TEST(SecondaryFlow, IsWhatIsAddedToThePrimaryFlow) {
  // The primary angle varies across the pitch, as in a blade passage. The addition vanishes at mid-span.
  const auto added = [](double y, double z) {
    return Vec2{8 * (z - 0.5), -5 * std::sin(turn * y) * z * (1 - z)};
  };
  const Solution solution = test::solution_of({{.shape = {9, 81, 41}}}, [&](const Vec3& at) {
    const Vec2 extra = added(at.y, at.z);
    const double axial = 60 + 10 * at.z;
    return GasAtPoint{1e5 + 3e3 * std::abs(at.z - 0.5),
                      300,
                      {axial, axial * (0.3 * std::cos(turn * at.y) - 2) + extra.x, extra.y}};
  });
  const Sheet sheet = axial_sheet(solution.mesh[0], 0.7);
  const SecondaryFlow flow(solution, 0, sheet);
  for (const Vec2 at : {Vec2{0.2, 0.1}, Vec2{0.63, 0.41}, Vec2{0.9, 0.95}}) {
    EXPECT_LT(norm(flow.at(at.x, at.y) - added(at.x, at.y)), 0.02);
  }
}

TEST(Surface, MeasuredPointsTakenFromTheSolutionLieOnItsCurves) {
  Solution solution = test::example(Kind::linear);
  solution.setup.rows[0].axial_offset = 0.25;
  const SurfacePoint tap = surface_distribution(solution, 0, 0.5).lower.at(2);
  ASSERT_GT(tap.isentropic_mach, 0.05);
  solution.setup.rows[0].measured = {
      {"rig",
       {{.x = tap.x - 0.25, .pressure = tap.pressure},
        {.x_over_cx = tap.x_over_cx, .isentropic_mach = tap.isentropic_mach}}}};
  const std::vector<Plot> plots = surface_plots(solution, 0, true);
  for (const int reading : {0, 1}) {
    EXPECT_LT(norm(plots[0].curves.back().points.at(reading) - Vec2{tap.x_over_cx, tap.isentropic_mach}),
              1e-4);
    EXPECT_LT(norm(plots[1].curves.back().points.at(reading) - Vec2{tap.x_over_cx, tap.pressure_coefficient}),
              1e-3);
  }
}

}  // namespace
}  // namespace bladerow::report
