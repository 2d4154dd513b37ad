// Flow that changes its radius, and rows with splitters.
#include "src/post/figures.hpp"
#include "tests/solver/probes.hpp"

namespace bladerow::test {
namespace {

using std::numbers::pi;

/// A vaneless passage with a free vortex coming in at one radius.
Case duct(const std::string& walls, Shape nodes, double rpm, double mass_flow) {
  return parse_case(fmt::format(R"(
passage: {{{}}}
rows: [{{profile: none, blade_count: 90, rpm: {}}}]
inlet: {{total_pressure: 1 bar, total_temperature: 300, flow_angle: 45}}
outlet: {{mass_flow: {}}}
mesh: {{nodes: [{}, {}, {}]}}
solver: {{tolerance: 0.01}}
)",
                                walls, rpm, mass_flow, nodes.ni, nodes.nj, nodes.nk),
                    "duct.yaml", {});
}

/// The rms errors in angular momentum and total pressure, which are uniform in the exact flow.
std::array<double, 2> vortex_errors(const Case& setup) {
  const Solution solution = converged(setup, one_core_double);
  const Block& block = solution.mesh[0];
  const auto moment = [&](std::size_t node) {
    return cross(block.points[node], gas_at(solution.flow[0], node).velocity).x;
  };
  const std::size_t inlet = block.shape.index(0, 0, block.shape.nk / 2);
  const double head = setup.inlet.total_pressure - gas_at(solution.flow[0], inlet).pressure;
  std::array<double, 2> sums{};
  for (std::size_t node = 0; node < block.points.size(); ++node) {
    sums[0] += std::pow(moment(node) / moment(inlet) - 1, 2);
    sums[1] +=
        std::pow((total_pressure(gas_at(solution.flow[0], node)) - setup.inlet.total_pressure) / head, 2);
  }
  for (double& sum : sums) sum = std::sqrt(sum / static_cast<double>(block.points.size()));
  return sums;
}

void expect_free_vortex(const std::string& walls, Shape coarse, double mass_flow) {
  for (const int rpm : {0, 5000}) {
    const auto rough = vortex_errors(duct(walls, coarse, rpm, mass_flow));
    const auto fine =
        vortex_errors(duct(walls, {2 * coarse.ni - 1, 2 * coarse.nj - 1, 2 * coarse.nk - 1}, rpm, mass_flow));
    expect_second_order(fmt::format("angular_momentum_at_{}_rpm", rpm), {rough[0], fine[0]});
    expect_second_order(fmt::format("total_pressure_at_{}_rpm", rpm), {rough[1], fine[1]});
    EXPECT_LT(std::max(fine[0], fine[1]), 0.006);
  }
}

const char* const diffuser = "hub: [[0.02, 0.1], [0.02, 0.2]], casing: [[0, 0.1], [0, 0.2]]";

TEST(Radial, AVanelessDiffuserKeepsAngularMomentumAndTotalPressure) {
  expect_free_vortex(diffuser, {17, 3, 3}, 1.2);
}

TEST(Radial, SoDoesABendFromRadialInflowToAxial) {
  const auto wall = [](double radius) {
    std::string text = fmt::format("[[{}, 0.25]", -radius);
    for (int n = 0; n <= 180; ++n)
      text +=
          fmt::format(", [{}, {}]", -radius * std::cos(pi * n / 360), 0.2 - radius * std::sin(pi * n / 360));
    return text + fmt::format(", [0.05, {}]]", 0.2 - radius);
  };
  expect_free_vortex(fmt::format("hub: {}, casing: {}", wall(0.06), wall(0.04)), {65, 3, 9}, 1.5);
}

TEST(Radial, TheCasingMayLieOnEitherSide) {
  const auto solved = [](const char* walls) {
    return solve(duct(walls, {17, 5, 5}, 5000, 1.2), one_core_double, 60);
  };
  const Solution usual = solved(diffuser);
  Solution mirrored = solved("hub: [[-0.02, 0.1], [-0.02, 0.2]], casing: [[0, 0.1], [0, 0.2]]");
  ASSERT_TRUE(mirrored.mesh[0].mirrored);
  for (double& momentum : mirrored.flow[0][1]) momentum = -momentum;
  EXPECT_LT(difference(mirrored.flow, usual.flow), 1e-9);
}

Case lone_impeller(const Changes& changes) {
  Case setup = impeller(changes);
  setup.rows.pop_back();
  return setup;
}

/// The two meshes have the same nodes, so the flows agree step by step, to within the blade's tabulation.
TEST(Splitters, OneOfFullLengthMakesTheRowWithTwiceTheBlades) {
  for (const Changes& flow : {Changes{}, turbulent}) {
    const Changes both = flow + Changes{"rows.0.hub_gap=1 mm", "solver.multigrid=2"};
    const Solution split =
        solve(lone_impeller(both + Changes{"rows.0.splitters=[{start: 0}]", "rows.0.nodes=[41,25,9]"}),
              one_core_double, 600);
    const Solution doubled =
        solve(lone_impeller(
                  both + Changes{"rows.0.splitters=[]", "rows.0.blade_count=18", "rows.0.nodes=[41,13,9]"}),
              one_core_double, 600);
    ASSERT_EQ(split.mesh[0].shape, (Shape{41, 26, 9}));
    double worst = 0;
    for (std::size_t node = 0; node < split.mesh[0].points.size(); ++node) {
      const auto [i, j, k] = split.mesh[0].shape.indices(node);
      worst = std::max(
          worst, std::abs(gas_at(split, i, j, k).pressure / gas_at(doubled, i, j % 13, k).pressure - 1));
    }
    const std::string name = flow.empty() ? "euler" : "turbulent";
    EXPECT_LT(recorded(name + "_pressure_difference", worst), 2e-3);
    const Figures one = compute_figures(split);
    const Figures other = compute_figures(doubled);
    EXPECT_NEAR(recorded(name + "_power_ratio", one.power / other.power), 1, 2e-4);
    EXPECT_NEAR(one.total_pressure_ratio / other.total_pressure_ratio, 1, 2e-4);
    EXPECT_NEAR(one.rows[0].throat_area / other.rows[0].throat_area, 1, 2e-4);
  }
}

TEST(Splitters, AnImpellerKeepsRothalpyAndItsTorqueIsItsWork) {
  for (const Changes& flow : {Changes{}, turbulent}) {
    const Solution solution = converged(impeller(flow + Changes{"rows.0.nodes=[65,25,13]"}));
    const double spin = solution.mesh[0].speed;
    const Fluxes in = end_fluxes(solution, 0);
    const Fluxes out = end_fluxes(solution, 1);
    const double work = out.energy / out.mass - in.energy / in.mass;
    const Figures figures = compute_figures(solution);
    const std::string name = flow.empty() ? "euler" : "turbulent";
    EXPECT_NEAR(recorded(name + "_torque_over_work", -figures.rows[0].torque * spin / (9 * in.mass * work)),
                1, 0.005);
    EXPECT_NEAR(9 * in.mass, 1.05, 5e-4);
    EXPECT_NEAR(17 * end_fluxes(solution, 1, 1).mass, 1.05, 5e-4);
    // The casing stands still, and its friction takes angular momentum but no energy.
    if (!flow.empty()) continue;
    EXPECT_NEAR(recorded("swirl_over_work", spin * (out.swirl / out.mass - in.swirl / in.mass) / work), 1,
                0.002);
  }
}

TEST(Radial, ThinRadialBladesSlipAsWiesnerFound) {
  for (const int blades : {12, 20}) {
    const Case setup = parse_case(fmt::format(R"(
passage:
  hub: [[0.01, 0.025], [0.01, 0.15]]
  casing: [[0.002, 0.025], [0.00333, 0.03], [0.005, 0.04], [0.006, 0.05], [0.00667, 0.06], [0.0075, 0.08], [0.008, 0.1], [0.00867, 0.15]]
rows:
  - blade_count: {}
    rpm: 6000
    sections: [{{leading_r: 0.035, trailing_r: 0.1, angles: [-35, -6, 0, 0, 0], thickness: 0.2 mm}}]
inlet: {{total_pressure: 1 bar, total_temperature: 300}}
outlet: {{mass_flow: 0.045}}
mesh: {{nodes: [73, 17, 5]}}
)",
                                              blades),
                                  "slip.yaml", {});
    const Solution solution = converged(setup);
    const Fluxes out = end_fluxes(solution, 1);
    const double slip = out.swirl / out.mass / (setup.rows[0].speed * 0.1 * 0.1);
    EXPECT_NEAR(recorded(fmt::format("slip_with_{}", blades), slip), 1 - std::pow(blades, -0.7), 0.03);
    EXPECT_NEAR(compute_figures(solution).rows[0].slip_factor, slip, 0.005);
  }
}

TEST(Radial, SweptRowsShareAMixingPlaneThatFollowsTheirEdges) {
  const Solution solution =
      converged(stage({"rows.0.sweep=25", "rows.1.sweep=25", "rows.1.axial_offset=52 mm"}));
  const Block& rotor = solution.mesh[1];
  EXPECT_GT(rotor.at(0, 0, rotor.shape.nk - 1).x - rotor.at(0, 0, 0).x, 0.02);
  const Fluxes before = end_fluxes(solution, 1, 0);
  const Fluxes after = end_fluxes(solution, 0, 1);
  EXPECT_NEAR(59 * after.mass / (36 * before.mass), 1, 1e-4);
  EXPECT_NEAR(59 * after.energy / (36 * before.energy), 1, 1e-4);
  EXPECT_NEAR(59 * after.swirl / (36 * before.swirl), 1, 2e-3);
}

}  // namespace
}  // namespace bladerow::test
