// The flow round a blade's nose and its cusp.
#include <gmock/gmock.h>

#include "mesh/cusp.hpp"
#include "mesh/section_design.hpp"
#include "src/post/figures.hpp"
#include "tests/solver/probes.hpp"

namespace bladerow::test {
namespace {

Case vane(const Changes& changes) {
  return cascade(Changes{"rows.0.pitch=32 mm", "inlet.flow_angle=20", "outlet.isentropic_mach=0.7",
                         "rows.0.profile={axial_chord: 40 mm, inlet_angle: 20, exit_angle: -55}"} +
                 changes);
}

/// The height of the tallest tooth, which is a step against the steps on both sides of it.
double sawtooth(const std::vector<SurfacePoint>& side) {
  const auto step = [&](std::size_t n) { return side[n + 1].isentropic_mach - side[n].isentropic_mach; };
  double tallest = 0;
  for (std::size_t n = 1; side[n].x_over_cx < 0.9; ++n) {
    if (step(n - 1) * step(n) < 0 && step(n) * step(n + 1) < 0)
      tallest =
          std::max(tallest, std::min({std::abs(step(n - 1)), std::abs(step(n)), std::abs(step(n + 1))}));
  }
  return tallest;
}

TEST(Edges, AreCleanHoweverThinTheCells) {
  for (const Changes& mesh : {Changes{"mesh.nodes=[161,33]"}, Changes{"mesh.nodes=[161,129]"},
                              Changes{"mesh.nodes=[161,49]"} + turbulent}) {
    SCOPED_TRACE(mesh.front());
    const Solution solution = converged(vane(mesh));
    const Figures figures = compute_figures(solution);
    const RowFigures& row = figures.rows[0];
    const SurfaceDistribution surface = surface_distributions(solution).front();
    const double head = 1e5 - figures.outlet.static_pressure;
    for (const auto* side : {&surface.upper, &surface.lower}) {
      EXPECT_LT(sawtooth(*side), 0.01);
      EXPECT_LT(std::ranges::max(*side, {}, &SurfacePoint::pressure).pressure, 1e5 + 0.005 * head);
    }
    const SurfacePoint peak = std::ranges::max(surface.upper, {}, &SurfacePoint::isentropic_mach);
    EXPECT_EQ(row.peak_isentropic_mach, peak.isentropic_mach);
    EXPECT_LT(peak.x_over_cx, 0.9);
    EXPECT_LT(std::ranges::max(surface.lower, {}, &SurfacePoint::isentropic_mach).isentropic_mach,
              peak.isentropic_mach);
  }
}

TEST(Edges, TheLengthOfTheCuspHardlyTurnsTheFlow) {
  const auto exit_angle = [](double thicknesses) {
    Case setup = vane({"mesh.nodes=[161,33]", "rows.0.trailing_edge=as_given"});
    Section section = generate_section(std::get<SectionDesign>(setup.rows[0].blade), setup.rows[0].pitch);
    add_cusp(section, setup.rows[0].pitch, {thicknesses});
    setup.rows[0].blade = Outline{section.loop(), Fit::linear};
    return recorded(fmt::format("exit_angle_{:.0f}", thicknesses), last(converged(setup)).exit_angle);
  };
  const double usual = exit_angle(CuspReach{}.thicknesses);
  for (const double thicknesses : {4, 9}) EXPECT_NEAR(exit_angle(thicknesses), usual, 0.1) << thicknesses;
}

TEST(Edges, AThickOneDoesNotChokeThePassageInSilence) {
  const auto solved = [](const char* radius, double mach) {
    return converged(vane({fmt::format("rows.0.profile.trailing_edge_radius={}", radius),
                           fmt::format("outlet.isentropic_mach={}", mach), "mesh.nodes=[161,33]"}));
  };
  const Solution thick = solved("0.4 mm", 0.7);
  EXPECT_LT(last(thick).loss_coefficient, 0.003);
  EXPECT_FALSE(compute_figures(thick).rows[0].chokes_on_cusp);
  const Solution thicker = solved("1 mm", 0.8);
  EXPECT_THAT(result_warnings(thicker, compute_figures(thicker)),
              testing::Contains(testing::HasSubstr("too thick for its cusp")));
}

}  // namespace
}  // namespace bladerow::test
