// Annular and rotating rows, and stages.
#include <algorithm>

#include "src/post/figures.hpp"
#include "tests/solver/probes.hpp"

namespace bladerow::test {
namespace {

/// Uniform axial flow with a swirl that falls as 1 / r, between radii of 0.2 and 0.3 m.
GasAtPoint free_vortex(const Vec3& point) {
  return expanded({.total_pressure = 1e5, .total_temperature = 300},
                  from_polar(point, 120, 25 / radius_of(point)));
}

/// The flow varies with radius alone, so the mesh is refined that way, and round a passage that is wide.
Solution empty_annulus(int blades, int cells, double rpm) {
  std::string table = "span tangential_velocity";
  for (int n = 0; n <= 200; ++n)
    table += fmt::format("\\n{} {}", n / 200.0, 25 / std::lerp(0.2, 0.3, n / 200.0));
  const Case setup = parse_case(
      fmt::format(
          "passage: {{hub: 0.2, casing: 0.3}}\n"
          "rows: [{{profile: none, blade_count: {}, rpm: {}}}]\n"
          "inlet: {{total_pressure: 1 bar, total_temperature: 300, profile: {{table: \"{}\"}}}}\n"
          "outlet: {{static_pressure: {}}}\nmesh: {{nodes: [8, {}, {}], upstream: 0.1, downstream: 0.1}}\n"
          "solver: {{tolerance: 0.01}}\n",
          blades, rpm, table, free_vortex({0, 0.2, 0}).pressure, blades == 4 ? cells + 1 : 3, cells + 1),
      "annulus.yaml", {});
  return converged(setup);
}

/// The rms difference in velocity, over the axial velocity.
double distance(const Solution& first, const Solution& second) {
  const std::size_t nodes = first.mesh[0].points.size();
  double squares = 0;
  for (std::size_t node = 0; node < nodes; ++node) {
    squares +=
        std::pow(norm(gas_at(first.flow[0], node).velocity - gas_at(second.flow[0], node).velocity), 2);
  }
  return std::sqrt(squares / static_cast<double>(nodes)) / 120;
}

/// The largest departure from axisymmetry, as a part of the axial velocity or of its dynamic pressure.
double seam(const Solution& solution) {
  const Block& block = solution.mesh[0];
  double largest = 0;
  for (std::size_t node = 0; node < block.points.size(); ++node) {
    const auto [i, j, k] = block.shape.indices(node);
    const double angle = block.pitch * j / (block.shape.nj - 1);
    const GasAtPoint here = gas_at(solution, i, j, k);
    const GasAtPoint first = gas_at(solution, i, 0, k);
    const Vec3 turned = turn_about_x(first.velocity, std::cos(angle), std::sin(angle));
    largest = std::max({largest, norm(here.velocity - turned) / 120,
                        std::abs(here.pressure - first.pressure) / (density(first) * 120 * 120 / 2)});
  }
  return largest;
}

class EmptyAnnulus : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Blades, EmptyAnnulus, testing::Values(4, 36, 360),
                         testing::PrintToStringParamName());

// The frame turns against the swirl, so that the relative flow is transonic where the absolute is slow.
TEST_P(EmptyAnnulus, HoldsAFreeVortexAtSecondOrderWithNoSeamInEitherFrame) {
  std::vector<double> still_errors;
  std::vector<double> turning_errors;
  for (const int cells : {8, 16, 32}) {
    const Solution still = empty_annulus(GetParam(), cells, 0);
    const Solution turning = empty_annulus(GetParam(), cells, -6000);
    const Solution exact = given_on(still.setup, still.mesh[0], free_vortex);
    const double error = still_errors.emplace_back(distance(still, exact));
    turning_errors.push_back(distance(turning, exact));
    // Both are lost in the truncation error, and so vanish with it.
    const std::size_t mesh = still_errors.size();
    EXPECT_LT(recorded(fmt::format("between_frames_{}", mesh), distance(turning, still)), 0.5 * error);
    EXPECT_LT(recorded(fmt::format("seam_{}", mesh), std::max(seam(still), seam(turning))), 0.1 * error);
  }
  expect_second_order("still", still_errors);
  expect_second_order("turning", turning_errors);
}

TEST(Annulus, AtAVeryLargeRadiusIsTheLinearCascade) {
  constexpr int blades = 100000;
  constexpr double hub = blades * 0.05 / (360 * degree);
  for (const double speed : {0, -80}) {
    Case flat = cascade_3d({"outlet.static_pressure=70 kPa", "solver.tolerance=0.1"});
    if (speed != 0) flat.inlet.flow_angle = -10 * degree;
    flat.rows[0].speed = speed;
    Case round = flat;
    round.passage = {{}, {{0, hub}}, {{0, hub + 0.06}}};
    round.rows[0].blade_count = blades;
    round.rows[0].speed = speed / hub;
    const Solution linear = converged(flat);
    const Solution annular = converged(round);
    double worst = 0;
    for (std::size_t node = 0; node < linear.flow[0][0].size(); ++node) {
      worst =
          std::max(worst, std::abs(mach(gas_at(annular.flow[0], node)) - mach(gas_at(linear.flow[0], node))));
    }
    const std::string name = speed == 0 ? "vane" : "rotor";
    EXPECT_LT(recorded(name + "_mach_difference", worst), 2e-3);
    const double ratio = last(annular).mass_flow_out / blades / last(linear).mass_flow_out;
    EXPECT_NEAR(recorded(name + "_mass_flow_difference", ratio - 1), 0, 5e-4);
    EXPECT_NEAR(last(annular).exit_angle, last(linear).exit_angle, 0.02);
  }
}

const Changes rotor_mesh{"mesh.nodes=[48,17,13]"};

const Solution& solved_compressor() {
  static const Solution solution = converged(rotor(rotor_mesh));
  return solution;
}

const Solution& turbine() {
  static const Solution solution = converged(stage({"rows.0.nodes=[48,17,13]", "rows.1.nodes=[45,15,16]"}));
  return solution;
}

// To within what `converged` promises, and not to rounding: the smoothing is not quite symmetric in the
// pitch.
TEST(Rotor, ItsMirrorImageHasTheSameFlowAndWork) {
  const Solution& right = solved_compressor();
  const Solution left = converged(
      rotor(rotor_mesh + Changes{"rows.0.rpm=-7500", "rows.0.sections.0.inlet_angle=48",
                                 "rows.0.sections.0.exit_angle=22", "rows.0.sections.1.inlet_angle=55",
                                 "rows.0.sections.1.exit_angle=42"}));
  const Shape shape = right.mesh[0].shape;
  double worst = 0;
  for (std::size_t node = 0; node < shape.nodes(); ++node) {
    const auto [i, j, k] = shape.indices(node);
    worst =
        std::max(worst, std::abs(mach(gas_at(left, i, shape.nj - 1 - j, k)) - mach(gas_at(right, i, j, k))));
  }
  EXPECT_LT(recorded("mach_difference", worst), 5e-3);
  EXPECT_NEAR(recorded("mass_flow_difference", last(left).mass_flow_out / last(right).mass_flow_out - 1), 0,
              5e-4);
  EXPECT_NEAR(recorded("power_difference", compute_figures(left).power / compute_figures(right).power - 1), 0,
              5e-4);
  EXPECT_NEAR(last(left).exit_angle, -last(right).exit_angle, 0.02);
}

void expect_work_accounted_for(const Solution& solution, std::size_t row) {
  const double spin = solution.mesh[row].speed;
  const Fluxes in = end_fluxes(solution, 0, row);
  const Fluxes out = end_fluxes(solution, 1, row);
  const double work = out.energy / out.mass - in.energy / in.mass;
  const double euler = spin * (out.swirl / out.mass - in.swirl / in.mass);
  const double power = spin * blade_push(solution, row).swirl;
  EXPECT_GT(std::abs(work), 5000);
  EXPECT_NEAR(recorded("rothalpy_change_over_work", 1 - euler / work), 0, 0.005);
  EXPECT_NEAR(recorded("torque_power_error", power / (in.mass * work) - 1), 0, 0.005);
  const RowFigures reported = compute_figures(solution).rows[row];
  EXPECT_NEAR(reported.power / (solution.setup.rows[row].blade_count * power), 1, 0.002);
  EXPECT_NEAR(recorded("reported_power_error", reported.power / reported.power_from_enthalpy - 1), 0, 0.005);
}

TEST(Rotor, ACompressorsTorqueAccountsForItsWork) { expect_work_accounted_for(solved_compressor(), 0); }

TEST(Rotor, ATurbinesTorqueAccountsForItsWork) { expect_work_accounted_for(turbine(), 1); }

// The inflow's rothalpy is uniform, so it must be the same at every node, in the tip gap too.
TEST(Rotor, KeepsRothalpyAtEveryNode) {
  const Solution& solution = solved_compressor();
  const Block& block = solution.mesh[0];
  double worst = 0;
  for (std::size_t node = 0; node < block.points.size(); ++node) {
    const GasAtPoint at = gas_at(solution.flow[0], node);
    const double rothalpy = total_enthalpy(at) - block.speed * cross(block.points[node], at.velocity).x;
    worst = std::max(worst, std::abs(rothalpy / (air_cp * solution.setup.inlet.total_temperature) - 1));
  }
  EXPECT_LT(recorded("largest_change", worst), 0.005);
}

void expect_fluxes_cross(const Solution& solution) {
  const Fluxes up = end_fluxes(solution, 1, 0);
  const Fluxes down = end_fluxes(solution, 0, 1);
  const double passages = solution.mesh[0].pitch / solution.mesh[1].pitch;
  EXPECT_NEAR(recorded("mass_mismatch", passages * down.mass / up.mass - 1), 0, 2e-4);
  EXPECT_NEAR(recorded("axial_mismatch", passages * down.momentum.x / up.momentum.x - 1), 0, 2e-4);
  EXPECT_NEAR(recorded("swirl_mismatch", passages * down.swirl / up.swirl - 1), 0, 2e-4);
  EXPECT_NEAR(recorded("energy_mismatch", passages * down.energy / up.energy - 1), 0, 2e-4);
  EXPECT_NEAR(
      recorded("spanwise_mismatch", compute_figures(solution).mixing_planes[0].spanwise_momentum_mismatch), 0,
      2e-4);
}

TEST(MixingPlane, PassesTheFluxesIn2d) { expect_fluxes_cross(converged(stage_2d())); }

TEST(MixingPlane, PassesTheFluxesOfASupersonicVane) {
  const Solution solution =
      converged(stage_2d({"rows.0.profile.exit_angle=73", "rows.1.blade_speed=300",
                          "rows.1.profile.inlet_angle=50", "outlet.static_pressure=0.65 bar"}));
  EXPECT_GT(recorded("vane_exit_mach", compute_figures(solution).rows[0].outlet.mach), 1);
  expect_fluxes_cross(solution);
}

TEST(MixingPlane, PassesTheFluxesBetweenUnlikeAnnularMeshes) { expect_fluxes_cross(turbine()); }

}  // namespace
}  // namespace bladerow::test
