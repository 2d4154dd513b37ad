// What any right scheme keeps: a uniform flow, and mass, momentum and energy.
#include <random>

#include "tests/solver/probes.hpp"

namespace bladerow::test {
namespace {

/// An empty passage, bent, leaned and swept, with its inner nodes then moved at random. Hub and casing stay
/// parallel to x, and so do the mesh lines at the inlet, which give the inflow its spanwise direction.
Block warped(const PassagePlan& plan) {
  Block block = passage(plan);
  const auto [ni, nj, nk] = plan.shape;
  std::mt19937 random(1);
  const auto shift = [&](int nodes) { return std::uniform_real_distribution(-0.25, 0.25)(random) / nodes; };
  for (int k = 0; k < nk; ++k) {
    for (int i = 2; i < ni - 2; ++i) {
      const bool wall = k == 0 || k == nk - 1;
      const double along = shift(ni);
      const double up = wall ? 0 : shift(nk);
      for (int j = 0; j < nj; ++j) {
        const double across = j == 0 || j == nj - 1 || (wall && plan.annular) ? 0 : plan.pitch * shift(nj);
        Vec3& point = block.at(i, j, k);
        const double outwards = plan.annular ? up / radius_of(point) : 0;
        point = plan.annular ? turn_about_x(point + Vec3{along, outwards * point.y, outwards * point.z},
                                            std::cos(across), std::sin(across))
                             : point + Vec3{along, across, up};
      }
    }
  }
  return block;
}

void expect_uniform_flow_kept(const PassagePlan& plan, double angle) {
  const Block block = warped(plan);
  const Vec3 velocity = 150 * Vec3{std::cos(angle * degree), std::sin(angle * degree), 0};
  double worst[2]{};
  for (const Changes& scheme : {Changes{}, Changes{"solver.multigrid=off"}, classic}) {
    Case setup = cascade(scheme + Changes{fmt::format("inlet.flow_angle={}", angle)});
    const GasAtPoint uniform = expanded(setup.inlet, velocity);
    setup.outlet = {OutletInput::Kind::static_pressure, uniform.pressure};
    const Solution start = given_on(setup, block, [&](const Vec3&) { return uniform; });
    for (const BackendOptions& options :
         {BackendOptions{BackendKind::reference}, one_core_double, one_core}) {
      const Solution end = solve_case(setup, {block}, options, {.steps = 20, .start = &start});
      double& largest = worst[end.record.precision == "single" ? 1 : 0];
      largest = std::max(largest, difference(end.flow, start.flow));
    }
  }
  EXPECT_LT(recorded("double_change", worst[0]), 1e-12);
  EXPECT_LT(recorded("single_change", worst[1]), 1e-5);
}

TEST(UniformFlow, StaysOnAWarped2dMesh) {
  expect_uniform_flow_kept({.shape = {35, 22, 1}, .shear = 0.8}, 35);
}

TEST(UniformFlow, StaysOnAWarped3dMesh) {
  expect_uniform_flow_kept({.shape = {21, 12, 9}, .shear = 0.8}, -35);
}

TEST(UniformFlow, StaysOnAWarpedMeshThatMoves) {
  expect_uniform_flow_kept({.shape = {21, 12, 9}, .shear = 0.8, .speed = 120}, 20);
}

// Unsheared, since skewed facets on a cylinder would not lie along the flow.
TEST(UniformFlow, StaysInAWarpedAnnulus) {
  expect_uniform_flow_kept({.shape = {21, 12, 9}, .annular = true, .pitch = 40 * degree}, 0);
}

TEST(UniformFlow, StaysInAWarpedAnnulusThatTurns) {
  expect_uniform_flow_kept({.shape = {21, 12, 9}, .annular = true, .pitch = 40 * degree, .speed = 70}, 0);
}

/// What leaves a linear row is what enters plus what the blade puts in, to the imbalance that `converged`
/// allows. Energy is counted from the inlet's, and momentum from the blade's force, which is far stricter
/// than counting either from zero.
void expect_balance(const Case& setup) {
  const Solution solution = converged(setup);
  const Fluxes in = end_fluxes(solution, 0);
  const Fluxes out = end_fluxes(solution, 1);
  const Vec3 force = blade_push(solution).momentum;
  const Vec3 left = out.momentum - in.momentum - force;
  const double work =
      out.energy / out.mass - in.energy / in.mass - force.y * solution.mesh[0].speed / in.mass;
  const double kinetic =
      std::pow(norm(gas_at(solution, solution.mesh[0].shape.ni - 1, 0, 0).velocity), 2) / 2;
  EXPECT_NEAR(recorded("mass_imbalance", out.mass / in.mass - 1), 0, 2e-4);
  EXPECT_NEAR(recorded("axial_force_imbalance", left.x / norm(force)), 0, 1e-3);
  EXPECT_NEAR(recorded("pitchwise_force_imbalance", left.y / norm(force)), 0, 1e-3);
  EXPECT_NEAR(recorded("energy_imbalance", work / kinetic), 0, 1e-3);
  EXPECT_NEAR(last(solution).mass_flow_in / in.mass, 1, 1e-5);
  EXPECT_NEAR(last(solution).mass_flow_out / out.mass, 1, 1e-5);
}

TEST(Balance, Cascade) { expect_balance(cascade()); }

TEST(Balance, CascadeAtLowSpeed) { expect_balance(cascade({"outlet.isentropic_mach=0.1"})); }

TEST(Balance, CascadeWithShocks) { expect_balance(cascade({"outlet.isentropic_mach=1.2"})); }

TEST(Balance, LeaningCascadeWithAnInletBoundaryLayer) {
  expect_balance(cascade_3d({"mesh.nodes=[49,17,13]"}));
}

TEST(Balance, MovingCascade) {
  expect_balance(
      cascade({"rows.0.blade_speed=-80", "inlet.flow_angle=-10", "outlet.static_pressure=70 kPa"}));
}

}  // namespace
}  // namespace bladerow::test
