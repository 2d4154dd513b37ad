// The GPU's kernels, run on the CPU under the shim, against the reference path.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <random>

#include "src/backends/backends.hpp"
#include "src/solver/step_rule.hpp"
#include "tests/kernels/shim_backend.hpp"
#include "tests/support/small_cases.hpp"

// After the shim, which stands in for the hardware.
#include "cuda/tiling.cuh"

namespace bladerow::test {
namespace {

using cuda::KernelChoice;
using cuda::Order;
using Set = KernelChoice::Set;

constexpr long one_cycle_and_a_step = steps_per_cycle + 1;

KernelChoice fused(int rows = 0, int planes = 0) { return {.fused_rows = rows, .fused_planes = planes}; }
KernelChoice split(const std::array<int, 3>& tile = KernelChoice{}.tile) { return {Set::split, tile}; }

struct Outcome {
  std::vector<BlockFlow> flows;  ///< each row's nodes, then the states outside its ends
  double change = 0;
  double mass_flow = 0;
  std::vector<std::vector<double>> eddies;
};

/// Steps a case from its first guess, roughened so that no two nodes are alike and every sensor is awake.
class Trial {
 public:
  Trial(const Case& setup, long steps) : rig_(setup), steps_(steps) {
    EXPECT_TRUE(steps < steps_per_cycle || rig_.problem.levels.size() > 1) << "too few nodes for multigrid";
    std::mt19937 random(1);
    std::uniform_real_distribution<double> noise(0.98, 1.02);
    for (RowState& row : start_) {
      for (std::vector<double>& variable : row.nodes) {
        for (double& value : variable) value *= noise(random);
      }
      // From far below the gas's own viscosity to far above it, which reaches every branch of the model.
      for (double& value : row.eddy[0])
        value = rig_.problem.inlet_viscosity * std::exp(300 * (noise(random) - 1));
      const Block& block = rig_.mesh[&row - start_.data()];
      for (std::size_t node = 0; node < row.eddy[0].size(); ++node) {
        const auto [i, j, k] = block.shape.indices(node);
        if (block.splitters.after(j - 1)) row.eddy[0][node] = row.eddy[0][block.shape.index(i, j - 1, k)];
        if (j == block.shape.nj - 1) row.eddy[0][node] = row.eddy[0][block.shape.index(i, 0, k)];
      }
    }
    expected_ = run(*make_reference_backend(rig_.problem, true));
  }

  Outcome run(const ShimOptions& options) const { return run(*make_shim_backend(rig_.problem, options)); }

  double error(const Outcome& found) const {
    const double flow =
        std::max(difference(found.flows, expected_.flows), difference(found.eddies, expected_.eddies));
    const double monitors =
        std::abs(found.change / expected_.change - 1) + std::abs(found.mass_flow / expected_.mass_flow - 1);
    return std::isnan(monitors) ? std::numeric_limits<double>::infinity() : std::max(flow, monitors);
  }

  /// The order of the threads must not change one bit.
  void expect_match(ShimOptions options) const {
    const KernelChoice& kernels = options.kernels;
    SCOPED_TRACE(fmt::format("{} nodes of {}, kernel set {}, tile {}, {} rows, {} planes, single {}",
                             node_count(rig_.problem.levels[0]), rig_.setup.name,
                             static_cast<int>(kernels.set), fmt::join(kernels.tile, "x"), kernels.fused_rows,
                             kernels.fused_planes, options.single));
    const Outcome forwards = run(options);
    EXPECT_LT(error(forwards), options.single ? 1e-4 : 1e-11);
    options.queue.order = Order::backwards;
    const Outcome backwards = run(options);
    EXPECT_TRUE(backwards.flows == forwards.flows && backwards.eddies == forwards.eddies);
  }

 private:
  Outcome run(Backend& backend) const {
    backend.load(0, start_, 0);
    backend.advance(rig_.settings, steps_);
    const Reading reading = backend.read(rig_.settings);
    Outcome outcome{{}, reading.change};
    for (const LineSums& line : reading.outlet) outcome.mass_flow += line.of[Integral::mass_flux];
    for (const RowState& row : backend.save(false)) {
      outcome.flows.insert(outcome.flows.end(), {row.nodes, row.outside});
      outcome.eddies.push_back(row.eddy[0]);
    }
    return outcome;
  }

  Rig rig_;
  long steps_;
  std::vector<RowState> start_ = guessed_state(rig_.problem, rig_.guess, 0);
  Outcome expected_;
};

void expect_both_sets_match(const Case& setup, long steps) {
  const Trial trial(setup, steps);
  trial.expect_match({fused(8, 4)});
  trial.expect_match({split()});
}

TEST(Kernels, CascadeWithMultigrid) { expect_both_sets_match(cascade(), one_cycle_and_a_step); }

TEST(Kernels, LinearCascadeWithMultigrid) {
  expect_both_sets_match(cascade_3d({"mesh.nodes=[33,11,5]"}), one_cycle_and_a_step);
}

TEST(Kernels, RotorWithTipGapAndMultigrid) {
  expect_both_sets_match(rotor({"mesh.nodes=[29,12,7]"}), one_cycle_and_a_step);
}

TEST(Kernels, StagesAndTheirMixingPlanes) {
  expect_both_sets_match(stage_2d(), one_cycle_and_a_step);
  expect_both_sets_match(stage(one_mesh + Changes{"rows.0.nodes=[25,8,5]", "rows.1.nodes=[27,7,6]"}), 2);
}

TEST(Kernels, ImpellersWithSplitters) {
  expect_both_sets_match(impeller(one_mesh + Changes{"rows.0.nodes=[25,11,5]", "rows.1.nodes=[17,5,4]"}), 2);
  Trial(impeller(turbulent + split_twice + Changes{"rows.0.nodes=[29,25,6]"}), one_cycle_and_a_step)
      .expect_match({fused(8, 4)});
}

TEST(Kernels, ClassicScheme) {
  expect_both_sets_match(cascade(classic), 3);
  expect_both_sets_match(cascade_3d(classic + Changes{"mesh.nodes=[33,9,5]"}), 2);
  expect_both_sets_match(rotor(classic + Changes{"mesh.nodes=[29,8,7]"}), 2);
}

void expect_each_viscous_flow_matches(Case (*make)(const Changes&), const Changes& changes) {
  for (const Changes& flow : {laminar, turbulent, transitional, tripped}) {
    SCOPED_TRACE(flow.back());
    Trial(make(flow + changes), one_cycle_and_a_step).expect_match({fused(8, 4)});
  }
}

TEST(Kernels, ViscousCascade) { expect_each_viscous_flow_matches(cascade, {"mesh.nodes=[35,17]"}); }

TEST(Kernels, ViscousLinearCascade) {
  expect_each_viscous_flow_matches(cascade_3d, {"mesh.nodes=[33,11,5]", "rows.0.hub.speed=40"});
}

TEST(Kernels, ViscousRotorWithTipGap) { expect_each_viscous_flow_matches(rotor, {"mesh.nodes=[29,12,7]"}); }

TEST(Kernels, ViscousStages) {
  Trial(stage_2d(transitional), one_cycle_and_a_step).expect_match({fused(8, 4)});
  Trial(stage(turbulent + Changes{"rows.0.nodes=[25,9,5]", "rows.1.nodes=[27,9,6]"}), one_cycle_and_a_step)
      .expect_match({fused(8, 4)});
}

TEST(Kernels, ViscousFlowInSinglePrecision) {
  for (const Case& setup : {cascade(turbulent), rotor(tripped + one_mesh + Changes{"mesh.nodes=[29,19,7]"})})
    Trial(setup, 2).expect_match({fused(16, 4), true});
}

TEST(Kernels, AReplayedViscousCycleIsTheCycle) {
  Trial(cascade(turbulent + Changes{"mesh.nodes=[31,13]"}), 4 * steps_per_cycle + 1).expect_match({fused()});
}

TEST(Kernels, SinglePrecision) {
  for (const Case& setup : {cascade(), rotor(one_mesh + Changes{"mesh.nodes=[29,19,7]"})}) {
    const Trial trial(setup, 2);
    trial.expect_match({fused(16, 4), true});
    trial.expect_match({split(), true});
  }
}

TEST(Kernels, AReplayedCycleIsTheCycle) {
  const Trial trial(cascade({"mesh.nodes=[31,13]"}), 4 * steps_per_cycle + 1);
  trial.expect_match({fused()});
  trial.expect_match({split()});
}

TEST(Kernels, AnyFusedTile) {
  const Trial trial(rotor(one_mesh + Changes{"mesh.nodes=[33,9,7]"}), 2);
  for (const KernelChoice& kernels : {fused(4, 1), fused(5, 2), fused(7, 3), fused(6, 100)}) {
    trial.expect_match({kernels});
  }
  trial.expect_match({fused()});
  trial.expect_match({fused(), false, {.multiprocessors = 1, .shared_bytes = 96 << 10}});
}

TEST(Kernels, WholeTilesBesideCutOnes) {
  const Trial trial(rotor(one_mesh + Changes{"mesh.nodes=[67,15,13]"}), 2);
  const cuda::Tiling tiling = cuda::choose_tiling(Layout({67, 15, 13}), {0, 13}, 4, 8, 8);
  ASSERT_GT(tiling.uncut, 0);
  ASSERT_GT(tiling.cut(), 0);
  trial.expect_match({fused(), false, {.multiprocessors = 4}});
}

TEST(Kernels, AStepInRunsOfPlanesIsTheSameStep) {
  const Trial trial(rotor({"mesh.nodes=[29,12,7]"}), one_cycle_and_a_step);
  const Outcome in_runs = trial.run({.kernels = fused(8, 2), .runs = 3});
  EXPECT_LT(trial.error(in_runs), 1e-11);
  EXPECT_TRUE(in_runs.flows == trial.run({fused()}).flows);
}

TEST(Kernels, WallMixing) {
  for (const Case& setup : {compressor(), moving_compressor(), rotor({"mesh.nodes=[29,12,7]"})}) {
    const Rig rig(setup);
    EXPECT_GT(wall_mixing_of(rig.problem, rig.settings, 0), 0) << setup.name;
    expect_both_sets_match(setup, 2);
  }
}

TEST(Kernels, AnyMarcherTile) {
  const Trial trial(rotor(one_mesh + Changes{"mesh.nodes=[25,8,7]"}), 1);
  for (const KernelChoice& kernels :
       {split({5, 5, 2}), split({32, 8, 1}), split({7, 13, 100}), KernelChoice{Set::direct}}) {
    trial.expect_match({kernels});
  }
}

// One node short of a whole number of tiles, the whole number, and one over.
TEST(Kernels, MeshesThatEndAtOrBesideATilesEdge) {
  for (const int ni : {31, 32, 33, 61, 62, 63}) {
    for (const int nj : {13, 14, 15}) {
      expect_both_sets_match(cascade(one_mesh + Changes{fmt::format("mesh.nodes=[{},{}]", ni, nj)}), 2);
    }
  }
  for (const char* nodes : {"mesh.nodes=[31,7,5]", "mesh.nodes=[32,8,4]"}) {
    expect_both_sets_match(cascade_3d(one_mesh + Changes{nodes}), 2);
  }
}

TEST(Kernels, LinesLongerThanABlock) {
  Trial(cascade(one_mesh + Changes{"mesh.nodes=[25,301]", "outlet.mass_flow=4"}), 1).expect_match({fused()});
}

/// The larger error of the two orders.
double error_with_fault(const Trial& trial, ShimOptions options) {
  const double forwards = trial.error(trial.run(options));
  options.queue.order = Order::backwards;
  return std::max(forwards, trial.error(trial.run(options)));
}

TEST(Shim, ShowsADroppedBarrier) {
  const Trial flat(cascade(one_mesh + Changes{"mesh.nodes=[33,41]"}), 1);
  const Trial solid(cascade_3d(one_mesh + Changes{"mesh.nodes=[31,7,5]"}), 1);
  for (const int barrier : {1, 2}) {
    SCOPED_TRACE(barrier);
    const cuda::Queue faulty{.dropped_barrier = barrier};
    EXPECT_GT(error_with_fault(flat, {fused(8, 1), false, faulty}), 1e-4);
    EXPECT_GT(error_with_fault(solid, {fused(8, 5), false, faulty}), 1e-4);
    EXPECT_GT(error_with_fault(solid, {split(), false, faulty}), 1e-4);
  }
  EXPECT_GT(error_with_fault(flat, {.dropped_line_barrier = 1}), 1e-4);
  EXPECT_LT(error_with_fault(flat, {fused(8, 1)}), 1e-11);
  EXPECT_LT(error_with_fault(solid, {fused(8, 5)}), 1e-11);
}

void run_two_warps(const std::function<void()>& kernel) {
  cuda::run_blocks({}, cuda::Extent(1), cuda::Extent(2 * cuda::warp_lanes), sizeof(double), kernel);
}

TEST(Shim, RefusesThreadsThatPartCompany) {
  EXPECT_THROW(run_two_warps([] { cuda::thread_index().x < 40 ? cuda::barrier() : void(); }),
               std::logic_error);
  EXPECT_THROW(run_two_warps([] { cuda::thread_index().x < 40 ? cuda::from_lane_after(1.0) : 0; }),
               std::logic_error);
}

TEST(Shim, PoisonsSharedMemoryAndShufflesWithinAWarp) {
  run_two_warps([] {
    const double me = cuda::thread_index().x;
    const unsigned lane = cuda::thread_index().x % cuda::warp_lanes;
    EXPECT_TRUE(std::isnan(*cuda::shared_memory<double>()) && std::isnan(*cuda::shared_memory<float>()));
    EXPECT_EQ(cuda::from_lane_before(me), lane == 0 ? me : me - 1);
    EXPECT_EQ(cuda::from_lane_after(me, 4), lane >= 28 ? me : me + 4);
  });
}

}  // namespace
}  // namespace bladerow::test
