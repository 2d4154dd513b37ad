#include "src/post/figures.hpp"

#include <gtest/gtest.h>

#include <random>

#include "mesh/errors.hpp"
#include "src/post/averages.hpp"
#include "src/post/comparison.hpp"
#include "src/post/fields.hpp"
#include "tests/support/given_flow.hpp"

namespace bladerow::test {
namespace {

using std::numbers::pi;
constexpr double gas_constant = 287.05;
constexpr double specific_heat = 3.5 * gas_constant;

GivenFlow uniform(const Vec3& velocity) {
  return [=](const Vec3&) { return GasAtPoint{1e5, 300, velocity}; };
}

TEST(Averages, OfAUniformDuctAreItsState) {
  for (const double speed : {20.0, 200.0, 600.0}) {  // the last must not mix out to the subsonic root
    for (const int nk : {1, 5}) {
      const Figures figures = compute_figures(
          solution_of({{.shape = {7, 6, nk}, .pitch = 0.5, .shear = 0.5}}, uniform({speed, -speed, 0})));
      const double mach = std::sqrt(2 / (1.4 * gas_constant * 300)) * speed;
      const double total_pressure = 1e5 * std::pow(1 + 0.2 * mach * mach, 3.5);
      EXPECT_NEAR(figures.outlet.mass_flow, 1e5 / (gas_constant * 300) * speed * 0.5, 1e-10);
      for (const MeanState& state : {static_cast<MeanState>(figures.outlet), figures.outlet.mixed_out}) {
        EXPECT_NEAR(state.total_pressure, total_pressure, 1e-5);
        EXPECT_NEAR(state.static_pressure, 1e5, 1e-6);
        EXPECT_NEAR(state.mach, mach, 1e-10);
        EXPECT_NEAR(state.flow_angle, -45, 1e-8);
      }
      EXPECT_NEAR(figures.mass_imbalance, 0, 1e-14);
      EXPECT_NEAR(figures.loss_coefficient, 0, 1e-10);
      EXPECT_TRUE(std::isnan(figures.power));
    }
  }
}

// Two streams of half a square metre each carry 58.062 and 97.979 kg/s, which are the weights of the mass
// averages. The mixed-out values come from iterating p = I - m u, T = T0 - V^2 / 2 cp and u = m R T / p.
TEST(Averages, OfTwoStreamsMatchAHandCalculation) {
  const Solution solution = solution_of({{.shape = {3, 4, 6}}}, [](const Vec3& at) {
    return at.z < 0.5 ? GasAtPoint{1e5, 300, {100, 0, 0}} : GasAtPoint{9e4, 320, {200, 100, 0}};
  });
  const PlaneFigures plane = average_plane(solution, 0, 1).figures;
  EXPECT_NEAR(plane.mass_flow, 156.041, 1e-3);
  EXPECT_NEAR(plane.static_pressure, 95000, 1e-6);
  EXPECT_NEAR(plane.total_pressure, 112860.7, 0.1);
  EXPECT_NEAR(plane.total_temperature, 330.035, 1e-3);
  EXPECT_NEAR(plane.mach, 0.49869, 1e-5);
  EXPECT_NEAR(plane.flow_angle, 21.092, 1e-3);
  EXPECT_NEAR(plane.mixed_out.static_pressure, 97682.9, 0.1);
  EXPECT_NEAR(plane.mixed_out.total_pressure, 111832.0, 0.1);
  EXPECT_NEAR(plane.mixed_out.flow_angle, 23.329, 1e-3);
  EXPECT_NEAR(plane.mixed_out.mach, 0.44388, 1e-5);

  const std::vector<SpanPoint> profile = span_profile(solution, 0, 1);
  ASSERT_EQ(profile.size(), 6U);
  EXPECT_NEAR(profile[1].span, 0.2, 1e-12);
  EXPECT_NEAR(profile[1].flow_angle, 0, 1e-12);
  EXPECT_NEAR(profile[4].flow_angle, 26.565, 1e-3);
}

TEST(Averages, MixingOutStreamsAtOnePressureKeepsMassAndEnergyAndLosesTotalPressure) {
  std::mt19937 random(14);
  std::uniform_real_distribution<double> spread(-1, 1);
  for (int trial = 0; trial < 100; ++trial) {
    const double axial = 110 + 80 * spread(random);
    const double swirl = 300 * spread(random);
    const Solution solution = solution_of({{.shape = {2, 7, 1}}}, [&](const Vec3&) {
      const Vec3 velocity{axial * (1 + 0.3 * spread(random)), swirl + 30 * spread(random), 0};
      return GasAtPoint{1e5, 400 - dot(velocity, velocity) / (2 * specific_heat), velocity};
    });
    const PlaneFigures plane = average_plane(solution, 0, 0).figures;
    const MeanState& mixed = plane.mixed_out;
    const double density = mixed.static_pressure / (gas_constant * mixed.static_temperature);
    EXPECT_NEAR(density * mixed.velocity * std::cos(mixed.flow_angle * degree), plane.mass_flow, 1e-9);
    EXPECT_NEAR(mixed.total_temperature, 400, 1e-9);
    EXPECT_NEAR(mixed.tangential_velocity, plane.tangential_velocity, 1e-9);
    EXPECT_LT(mixed.total_pressure, plane.total_pressure);
  }
}

TEST(Figures, LossCoefficientsHaveTheirStatedDenominators) {
  const Solution solution = solution_of({{.shape = {3, 3, 1}}}, [](const Vec3& at) {
    return at.x < 0.5 ? GasAtPoint{1.1e5, 300, {80, 0, 0}} : GasAtPoint{1e5, 300, {90, 110, 0}};
  });
  const double in = 1.1e5 * std::pow(1 + 80 * 80 / (600 * specific_heat), 3.5);
  const double out = 1e5 * std::pow(1 + (90 * 90 + 110 * 110) / (600 * specific_heat), 3.5);
  const Figures figures = compute_figures(solution);
  EXPECT_NEAR(figures.loss_coefficient, (in - out) / (in - 1e5), 1e-12);
  EXPECT_NEAR(figures.compressor_loss_coefficient, (in - out) / (in - 1.1e5), 1e-12);
  EXPECT_NEAR(figures.mass_imbalance, 1e5 * 90 / (1.1e5 * 80) - 1, 1e-12);
  // The local coefficient is measured from the free stream instead.
  EXPECT_NEAR(FlowFields(solution).view(0, "loss_coefficient")(2), (1.2e5 - out) / (1.2e5 - 1e5), 1e-12);
}

TEST(Figures, WarnOfReverseFlowByAreaAndOfAMissedBackPressure) {
  Solution solution = solution_of({{.shape = {3, 3, 6}}}, [](const Vec3& at) {
    return GasAtPoint{1e5, 300, {at.x > 0.9 && at.z < 0.1 ? -20.0 : 100.0, 0, 0}};
  });
  solution.record.status = Status::not_converged;
  solution.setup.outlet = {OutletInput::Kind::static_pressure, 5e4};
  const Figures figures = compute_figures(solution);
  EXPECT_NEAR(figures.outlet.reverse_flow_area, 0.1, 1e-12);
  ASSERT_EQ(figures.warnings.size(), 3U);
  EXPECT_NE(figures.warnings[0].find("100000 Pa, not the 50000 Pa"), std::string::npos);
  EXPECT_NE(figures.warnings[1].find("10 % of the outlet"), std::string::npos);
  EXPECT_NE(figures.warnings[2].find("negative loss"), std::string::npos);
}

TEST(Figures, ALossBelowZeroOrAnEfficiencyAboveOneIsCalledUnphysical) {
  const auto warnings = [](double exit_pressure, double exit_temperature, double speed) {
    Solution solution = solution_of({{.shape = {3, 3, 1}, .speed = speed}}, [&](const Vec3& at) {
      return at.x < 0.5 ? GasAtPoint{1e5, 300, {100, 0, 0}}
                        : GasAtPoint{exit_pressure, exit_temperature, {100, 0, 0}};
    });
    solution.record.status = Status::converged;
    std::string all;
    for (const std::string& warning : compute_figures(solution).warnings) all += warning;
    return all;
  };
  EXPECT_EQ(warnings(0.99e5, 300, 0), "");
  EXPECT_EQ(warnings(1e5 + 1, 300, 0), "");
  EXPECT_NE(warnings(1.001e5, 300, 0).find("negative loss"), std::string::npos);
  // A pressure ratio of 1.2 needs 316.04 K.
  EXPECT_NE(warnings(1.2e5, 314, 100).find("an efficiency of"), std::string::npos);
}

TEST(BladeFigures, IncidenceAndDeviationAreTakenBesideTheEdges) {
  // The blade runs from x = 0.4 to 0.6, and the flow has other angles at the ends of the mesh.
  const Solution solution =
      solution_of({{.shape = {101, 5, 3}, .blade = {40, 60, 3}, .thickness = 0.1}}, [](const Vec3& at) {
        const double angle = at.x < 0.35 ? 0 : at.x < 0.5 ? 14 : at.x < 0.65 ? -43 : -55;
        return GasAtPoint{1e5, 300, {100, 100 * std::tan(angle * degree), 0}};
      });
  const RowFigures row = compute_figures(solution).rows[0];
  EXPECT_NEAR(row.incidence, 14 - 10, 1e-9);
  EXPECT_NEAR(row.deviation, 50 - 43, 1e-9);
}

/// Raises the pressure all along the high pitchwise face, which is the blade's lower side.
void load_blade(Solution& solution, double extra) {
  const Shape shape = solution.mesh[0].shape;
  for (std::size_t node = 0; node < shape.nodes(); ++node) {
    const auto [i, j, k] = shape.indices(node);
    if (j == shape.nj - 1 && i > 0 && i < shape.ni - 1) solution.flow[0][4][node] += extra / 0.4;
  }
}

TEST(BladeFigures, ForceIsThePressureDifferenceTimesTheProjectedArea) {
  for (const int nk : {1, 4}) {
    Solution solution =
        solution_of({{.shape = {11, 5, nk}, .blade = {2, 8, nk}, .thickness = 0.2}}, uniform({150, 0, 0}));
    load_blade(solution, 2000);
    const RowFigures row = compute_figures(solution).rows[0];
    EXPECT_NEAR(row.tangential_force, 2000 * 0.6, 1e-7);
    EXPECT_NEAR(row.axial_force, 0, 1e-7);
    EXPECT_NEAR(row.zweifel_coefficient, 2000 / (row.inlet.total_pressure - 1e5), 1e-10);
    EXPECT_EQ(row.suction_side, "upper");
    EXPECT_NEAR(row.peak_isentropic_mach, row.inlet.mach, 1e-10);
    EXPECT_NEAR(row.incidence, -10, 1e-10);
    EXPECT_NEAR(row.deviation, 50, 1e-10);
    EXPECT_NEAR(row.throat_area, 0.4, 1e-12);

    const std::vector<SurfaceDistribution> surfaces = surface_distributions(solution);
    ASSERT_EQ(surfaces.size(), nk == 1 ? 1U : 3U);
    EXPECT_NEAR(surfaces[0].upper[3].x_over_cx, 0.5, 1e-12);
    EXPECT_NEAR(surfaces[0].upper[3].y - surfaces[0].lower[3].y, 0.2, 1e-12);
    EXPECT_NEAR(surfaces[0].lower[3].pressure, 1.02e5, 1e-6);
  }
}

TEST(BladeFigures, TorqueIsOnAllTheBladesAndStopsAtTheTip) {
  Solution solution = solution_of(
      {{.shape = {11, 5, 11}, .annular = true, .pitch = 2 * pi / 36, .blade = {2, 8, 8}, .speed = -100}},
      uniform({150, 0, 0}));
  load_blade(solution, 2000);
  const Figures figures = compute_figures(solution);
  const double torque = 36 * 2000 * 0.6 * (1.8 * 1.8 - 1) / 2;
  EXPECT_NEAR(figures.rows[0].torque, torque, 1e-6);
  EXPECT_NEAR(figures.power, 100 * torque, 1e-4);  // the blades move against the force, so they do work
}

// A rotor adds a free vortex with no loss, so Euler's equation gives its work.
TEST(MachineFigures, AnIdealRotorHasEulersWorkAndNoLoss) {
  constexpr double rate = 120;
  constexpr double moment = 90;
  const Solution solution = solution_of(
      {{.shape = {4, 17, 17}, .annular = true, .pitch = 2 * pi / 36, .speed = rate}}, [](const Vec3& at) {
        const double share = at.x > 0.5 ? 1 : 0;
        const Vec3 velocity = from_polar(at, 150, share * moment / radius_of(at));
        const double temperature =
            310 + (share * rate * moment - dot(velocity, velocity) / 2) / specific_heat;
        return GasAtPoint{1.2e5 * std::pow(temperature / 310, 3.5), temperature, velocity};
      });
  const Figures figures = compute_figures(solution);
  const double density = figures.inlet.static_pressure / (gas_constant * figures.inlet.static_temperature);
  EXPECT_NEAR(figures.inlet.mass_flow / (density * 150 * 3 * pi), 1, 1e-4);
  const double mass_flow = (figures.inlet.mass_flow + figures.outlet.mass_flow) / 2;
  EXPECT_NEAR(figures.power_from_enthalpy / mass_flow, rate * moment, 1e-6);
  EXPECT_NEAR(figures.total_pressure_ratio, std::pow(1 + rate * moment / (310 * specific_heat), 3.5), 1e-12);
  EXPECT_NEAR(figures.isentropic_efficiency, 1, 1e-10);
  EXPECT_TRUE(std::isnan(figures.loss_coefficient));
  const RowFigures& rotor = figures.rows[0];
  EXPECT_NEAR(rotor.rothalpy_change, 0, 1e-12);
  EXPECT_NEAR(rotor.loss_coefficient, 0, 1e-10);
  EXPECT_NEAR(rotor.outlet.mixed_out.total_pressure / rotor.outlet.total_pressure, 1, 1e-5);
  EXPECT_NEAR(span_profile(solution, 0, 0)[8].relative.flow_angle, std::atan2(-1.5 * rate, 150) / degree,
              1e-9);

  // With no loss, the isentropic Mach number is the relative one at any radius.
  const FlowFields fields(solution);
  const std::size_t node = solution.mesh[0].shape.index(3, 5, 13);
  EXPECT_NEAR(fields.view(0, "isentropic_mach")(node), fields.view(0, "relative_mach")(node), 1e-10);
  EXPECT_NEAR(fields.view(0, "loss_coefficient")(node), 0, 1e-10);
}

TEST(MachineFigures, RowsOfDifferentPitchAreComparedPerUnitWidth) {
  const Figures figures = compute_figures(solution_of(
      {{.shape = {3, 4, 3}, .pitch = 0.3}, {.shape = {3, 5, 4}, .pitch = 0.5, .speed = 50, .start_x = 1}},
      uniform({100, 50, 0})));
  EXPECT_NEAR(figures.mass_imbalance, 0, 1e-14);
  const MixingPlaneFigures& plane = figures.mixing_planes.at(0);
  for (const double mismatch : {plane.mass_mismatch, plane.axial_momentum_mismatch,
                                plane.tangential_momentum_mismatch, plane.energy_mismatch}) {
    EXPECT_NEAR(mismatch, 0, 1e-14);
  }
  EXPECT_NEAR(figures.rows[1].inlet.relative.flow_angle, 0, 1e-12);
}

TEST(Comparison, ScalesMomentaTogetherAndFindsThePlace) {
  const Solution first = solution_of({{.shape = {5, 4, 3}}}, uniform({30, 40, 0}));
  Solution second = first;
  EXPECT_EQ(compare_solutions(first, second).largest, 0);
  EXPECT_EQ(compare_solutions(first, second).default_tolerance, 1e-10);

  const std::size_t node = first.mesh[0].shape.index(3, 1, 2);
  second.flow[0][3][node] = 1e-6 * 50 * first.flow[0][0][node];
  second.record.precision = "single";
  const Comparison comparison = compare_solutions(first, second);
  EXPECT_NEAR(comparison.largest, 1e-6, 1e-15);
  EXPECT_NEAR(comparison.variables[3].rms, 1e-6 / std::sqrt(60), 1e-15);
  EXPECT_EQ(comparison.variables[3].node, (std::array{3, 1, 2}));
  EXPECT_EQ(comparison.default_tolerance, 1e-4);

  second.flow[0][0][node] = no_figure;
  EXPECT_TRUE(std::isinf(compare_solutions(first, second).largest));
  EXPECT_THROW(compare_solutions(first, solution_of({{.shape = {5, 4, 4}}}, uniform({}))), InputError);
}

}  // namespace
}  // namespace bladerow::test
