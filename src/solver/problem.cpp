#include "src/solver/problem.hpp"

#include <algorithm>

#include "src/solver/inlet_lines.hpp"
#include "src/solver/viscous_setup.hpp"

namespace bladerow {
namespace {

constexpr int most_levels = 16;

/// The eddy viscosity at a tip gap, over solver.spanwise_mixing times the gap times the flow's speed.
constexpr double tip_mixing = 2.7;

/// A row counts as diffusing if its exit speed over its inlet speed is under the first, and not above the
/// second.
constexpr double diffusing_ratio = 1.1;
constexpr double accelerating_ratio = 1.4;

}  // namespace

Problem make_problem(const Case& setup, const std::vector<RowMesh>& rows, const FirstGuess& guess, int rank,
                     int ranks) {
  const int levels = setup.solver.scheme == Scheme::classic ? 1 : setup.solver.levels.value_or(most_levels);
  if (setup.viscous()) {
    Problem problem{&setup, make_levels(rows, levels), 0, 0, rank, ranks, std::vector<double>(rows.size())};
    problem.fluid = case_fluid(setup, guess);
    problem.inlet_pressure_ratio = guess.inlet_pressure_ratio();
    problem.inlet_viscosity = inlet_viscosity(setup, problem.fluid, guess);
    return problem;
  }
  const RowMesh& first = rows.front();
  const double span = norm(first.point(0, 0, first.frame.shape.nk - 1) - first.point(0, 0, 0));
  const double viscosity =
      setup.solver.spanwise_mixing * span * displacement_flow(setup, guess.inlet_pressure_ratio());
  std::vector<double> diffusing;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double share =
        (accelerating_ratio - guess.speed_ratio(row)) / (accelerating_ratio - diffusing_ratio);
    diffusing.push_back(std::clamp(share, 0.0, 1.0));
  }
  return {&setup,    make_levels(rows, levels),
          viscosity, setup.solver.spanwise_mixing * tip_mixing * guess.largest_mach(),
          rank,      ranks,
          diffusing};
}

std::vector<RowState> guessed_state(const Problem& problem, const FirstGuess& guess, int level) {
  std::vector<RowState> rows;
  for (std::size_t row = 0; row < problem.levels[level].size(); ++row) {
    rows.push_back({.nodes = guess.flow(row, problem.block(level, row)),
                    .eddy = {starting_eddies(problem, level, row)}});
  }
  return rows;
}

double cycle_work(const Problem& problem, const Settings& settings, int level) {
  const auto nodes = [&](int n) { return static_cast<double>(node_count(problem.levels[n])); };
  const int coarsest = static_cast<int>(problem.levels.size()) - 1;
  double work = (steps_per_cycle + (level < coarsest ? 1 : 0)) * nodes(level);
  for (int n = level + 1; n <= coarsest; ++n) {
    work +=
        nodes(n) * (n == coarsest ? settings.steps_at_bottom : settings.steps_down + 1 + settings.steps_up);
  }
  return work / nodes(0);
}

}  // namespace bladerow
