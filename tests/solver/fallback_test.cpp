// What a run does about a start that breaks down.
#include <gmock/gmock.h>

#include "src/solver/march.hpp"
#include "tests/solver/probes.hpp"

namespace bladerow::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

/// The last two stages of a steam turbine, in a casing that flares steeply, on a very coarse mesh.
Case steam_turbine() {
  return parse_case(R"(
gas: {gamma: 1.1, gas_constant: 450}
passage:
  hub: [[-0.2, 1.0], [0.45, 1.0], [0.8, 0.92], [1.5, 0.92]]
  casing: [[-0.2, 1.35], [0, 1.4], [0.22, 1.62], [0.42, 1.65], [0.95, 2.2], [1.5, 2.2]]
rows:
  - blade_count: 40
    sections:
      - {span: 0, axial_chord: 110 mm, inlet_angle: 0, exit_angle: 77}
      - {span: 1, axial_chord: 170 mm, inlet_angle: 0, exit_angle: 81}
  - blade_count: 48
    rpm: 3000
    axial_offset: 230 mm
    sections:
      - {span: 0, axial_chord: 180 mm, inlet_angle: 15, exit_angle: -68}
      - {span: 0.5, axial_chord: 125 mm, inlet_angle: -35, exit_angle: -72}
      - {span: 1, axial_chord: 70 mm, inlet_angle: -67, exit_angle: -76}
  - blade_count: 36
    axial_offset: 620 mm
    sections:
      - {span: 0, axial_chord: 150 mm, inlet_angle: 5, exit_angle: 64}
      - {span: 1, axial_chord: 240 mm, inlet_angle: 10, exit_angle: 74}
  - blade_count: 46
    rpm: 3000
    axial_offset: 950 mm
    sections:
      - {span: 0, axial_chord: 250 mm, inlet_angle: 40, exit_angle: -50}
      - {span: 0.5, axial_chord: 140 mm, inlet_angle: -25, exit_angle: -60}
      - {span: 1, axial_chord: 85 mm, inlet_angle: -74, exit_angle: -70}
inlet: {total_pressure: 80 kPa, total_temperature: 375}
outlet: {static_pressure: 7000}
mesh: {nodes: [33, 9, 7]}
)",
                    "steam.yaml", {});
}

TEST(Fallback, SmoothingThatOnlyTheStartNeededIsGivenUp) {
  const Solution cold = converged(steam_turbine());
  EXPECT_THAT(cold.record.warnings, Contains(HasSubstr("went on with the usual smoothing")));
  EXPECT_THAT(cold.record.warnings, testing::Not(Contains(HasSubstr("false loss"))));
  Solution start = cold;
  start.restart.clear();
  const Solution warm = solve(cold.setup, one_core, {}, &start);
  EXPECT_THAT(warm.record.warnings, testing::IsEmpty());
  EXPECT_NEAR(last(cold).isentropic_efficiency, last(warm).isentropic_efficiency, 1e-3);
}

/// The cpu backend, but with no more than the usual smoothing its flow breaks down: always, or only while the
/// start is young.
class Fragile final : public Backend {
 public:
  Fragile(const Rig& rig, bool always)
      : sound_(make_backend(rig.problem, choose_backend(one_core), {})),
        usual_(rig.settings.fine.fourth),
        always_(always) {}

  void load(int level, const std::vector<RowState>& rows, long steps) override {
    broken_ = false;
    steps_ = steps;
    sound_->load(level, rows, steps);
  }
  void advance(const Settings& settings, long steps) override {
    broken_ = broken_ || (settings.fine.fourth <= usual_ && (always_ || steps_ < 40));
    steps_ += steps;
    sound_->advance(settings, steps);
  }
  Reading read(const Settings& settings) override {
    Reading reading = sound_->read(settings);
    if (broken_) reading.change = NAN;
    return reading;
  }
  std::vector<RowState> save(bool with_history) override { return sound_->save(with_history); }
  std::vector<BlockFlow> viscous_report(const Settings& settings) override {
    return sound_->viscous_report(settings);
  }
  void hold_flow(int number) override { sound_->hold_flow(number); }
  std::vector<RowState> held_flow(int number) override { return sound_->held_flow(number); }
  void refine() override { sound_->refine(); }

 private:
  std::unique_ptr<Backend> sound_;
  double usual_;
  bool always_;
  bool broken_ = false;
  long steps_ = 0;
};

Solution fragile_run(bool always, const SolveControl& control = {}) {
  const Rig rig(cascade());
  Solution solution{rig.setup, rig.mesh};
  Fragile backend(rig, always);
  march(rig.problem, rig.guess, backend, control, solution);
  return solution;
}

TEST(Fallback, TheAnswerIsThenThatOfARunThatNeverBrokeDown) {
  const Solution eased = fragile_run(false);
  ASSERT_EQ(eased.record.status, Status::converged) << eased.record.message;
  EXPECT_THAT(eased.record.warnings, Contains(HasSubstr("went on with the usual smoothing")));
  EXPECT_NEAR(last(eased).loss_coefficient, last(converged(cascade())).loss_coefficient, 3e-4);
}

TEST(Fallback, ARestartFromTheCautiousPartStillGivesItUp) {
  const Solution stopped = fragile_run(false, {.should_stop = [] { return true; }});
  ASSERT_EQ(stopped.record.status, Status::interrupted);
  EXPECT_TRUE(solve(stopped.setup, one_core, {}, &stopped).flow == fragile_run(false).flow);
}

TEST(Fallback, SmoothingThatTheFlowNeedsIsKeptAndOwnedUpTo) {
  const Solution kept = fragile_run(true);
  ASSERT_EQ(kept.record.status, Status::converged) << kept.record.message;
  EXPECT_THAT(kept.record.warnings, Contains(HasSubstr("started again and kept it")));
  EXPECT_THAT(kept.record.warnings.back(), HasSubstr("carries false loss"));
  EXPECT_GT(last(kept).loss_coefficient, last(converged(cascade())).loss_coefficient + 1e-3);
}

}  // namespace
}  // namespace bladerow::test
