#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <future>

#include "src/driver/library/bladerow.hpp"
#include "src/driver/restart.hpp"
#include "src/post/node_state.hpp"

namespace bladerow {
namespace {

/// A bladeless sector of an annulus, holding a flow that is linear in x and r.
Solution swirling_sector(Shape shape, double sector) {
  Block block{.shape = shape, .annular = true, .pitch = sector};
  BlockFlow flow;
  for (int k = 0; k < shape.nk; ++k) {
    for (int j = 0; j < shape.nj; ++j) {
      for (int i = 0; i < shape.ni; ++i) {
        const double x = std::pow(i / (shape.ni - 1.0), 1.5);
        const double r = 1 + std::pow(k / (shape.nk - 1.0), 2);
        const double theta = sector * j / (shape.nj - 1);
        block.points.push_back({x, r * std::cos(theta), r * std::sin(theta)});
        const std::array state = {1 + 0.1 * x + 0.2 * r, 100 + 9 * x, -40 * r * std::sin(theta),
                                  40 * r * std::cos(theta), 2.5e5 + 1e4 * r};
        for (std::size_t v = 0; v < state.size(); ++v) flow[v].push_back(state[v]);
      }
    }
  }
  return {{.inlet = {.total_pressure = 1e5, .total_temperature = 300}}, {block}, {flow}, {}, {}};
}

TEST(FitStart, CarriesALinearSwirlingFlowExactlyToAnotherMeshAndPitch) {
  const Solution exact = swirling_sector({14, 4, 9}, 0.9);
  const Solution fitted = Start(swirling_sector({6, 7, 5}, 0.5), exact.setup, exact.mesh).solution();
  for (std::size_t v = 0; v < 5; ++v) {
    for (std::size_t n = 0; n < exact.flow[0][v].size(); ++n)
      ASSERT_NEAR(fitted.flow[0][v][n], exact.flow[0][v][n], 1e-8);
  }
}

TEST(FitStart, KeepsMachNumberAndRatiosInAnotherGas) {
  const Solution start = swirling_sector({4, 3, 3}, 0.5);
  const Case hot{.gas = {1.3, 400}, .inlet = {.total_pressure = 2e6, .total_temperature = 1500}};
  const Solution fitted = Start(start, hot, start.mesh).solution();
  for (std::size_t n = 0; n < start.flow[0][0].size(); ++n) {
    const NodeState before = node_state(start, 0, n);
    const NodeState after = node_state(fitted, 0, n);
    EXPECT_NEAR(after.mach(), before.mach(), 1e-12);
    EXPECT_NEAR(after.pressure / before.pressure, 20, 1e-11);
    EXPECT_NEAR(after.temperature() / before.temperature(), 5, 1e-11);
  }
}

constexpr const char* vane = R"(
rows: [{pitch: 32 mm, profile: {axial_chord: 40 mm, inlet_angle: 20, exit_angle: -55}}]
inlet: {total_pressure: 1 bar, total_temperature: 300, flow_angle: 20}
outlet: {static_pressure: 80 kPa}
mesh: {nodes: [41, 13]}
output: {report: false}
)";

TEST(Library, GivesFiguresFieldsAndFilesThatAgree) {
  const Result result = solve_text(vane, {.threads = 1});
  ASSERT_TRUE(result.converged()) << result.message();
  EXPECT_NEAR(result.figure("outlet.static_pressure"), 80000, 100);
  EXPECT_EQ(result.nodes(), (std::array{41, 13, 1}));
  EXPECT_NEAR(result.field("pressure").back(), 80000, 1000);
  EXPECT_NEAR(result.field("y")[41 * 12] - result.field("y")[0], 0.032, 1e-12);
  const auto [upper, lower] = result.surface();
  EXPECT_GT(std::ranges::max(upper.isentropic_mach), std::ranges::max(lower.isentropic_mach));

  const std::string folder = testing::TempDir() + "library-" + std::to_string(getpid());
  result.write(folder);
  const Result stored = Result::read(folder + "/solution.cgns");
  std::filesystem::remove_all(folder);
  EXPECT_EQ(stored.field("mach"), result.field("mach"));
  EXPECT_EQ(stored.figure("rows.0.deviation"), result.figure("rows.0.deviation"));

  EXPECT_THROW(result.figure("outlet.colour"), Error);
  EXPECT_THROW(result.field("colour"), Error);
  EXPECT_THROW(result.surface(0.5, 1), Error);
  EXPECT_THAT([] { solve_text(vane, {.set = {"inlet.flow_angel=1"}}); },
              testing::Throws<Error>(testing::Property(&Error::bad_input, true)));
}

TEST(Library, SolvesViscousFlowFromAnInviscidResultAndContinuesIt) {
  const std::vector<std::string> viscous{"flow=turbulent", "mesh.nodes=[81,33]"};
  const Result inviscid = solve_text(vane, {.set = {viscous[1]}, .threads = 1});
  const Result cold = solve_text(vane, {.set = viscous, .threads = 1});
  const Result warm = solve_text(vane, {.set = viscous, .threads = 1, .start = inviscid});
  ASSERT_TRUE(cold.converged() && warm.converged()) << cold.message() << warm.message();
  EXPECT_GT(cold.figure("loss_coefficient"), inviscid.figure("loss_coefficient") + 0.02);
  EXPECT_NEAR(warm.figure("loss_coefficient"), cold.figure("loss_coefficient"), 6e-4);

  const auto steps = [&](long count, const Result& start) {
    return solve_text(vane, {.set = viscous, .threads = 1, .steps = count, .start = start});
  };
  EXPECT_EQ(steps(13, steps(7, cold)).field("density"), steps(20, cold).field("density"));
}

TEST(Library, ThreadsDoNotDisturbEachOtherAndACallerCanStopARun) {
  const auto steps = [](long count, std::optional<Result> start) {
    return solve_text(vane, {.threads = 1, .steps = count, .start = std::move(start)});
  };
  auto other = std::async(std::launch::async, steps, 40, std::nullopt);
  const Result in_two_parts = steps(20, steps(20, std::nullopt));
  EXPECT_EQ(in_two_parts.field("density"), other.get().field("density"));
  EXPECT_EQ(solve_text(vane, {.threads = 1, .progress = [](long, double) { return false; }}).status(),
            "interrupted");
}

}  // namespace
}  // namespace bladerow
