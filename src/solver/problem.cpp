#include "src/solver/problem.hpp"

#include "src/solver/inlet_lines.hpp"

namespace bladerow {
double knob(const char* name, double value);

Problem make_problem(const Case& setup, const std::vector<RowMesh>& rows, const FirstGuess& guess, int rank,
                     int ranks) {
  const int levels = setup.solver.scheme == Scheme::classic ? 1 : setup.solver.levels.value_or(knob("LV", 16));
  const RowMesh& first = rows.front();
  const double span = norm(first.point(0, 0, first.frame.shape.nk - 1) - first.point(0, 0, 0));
  const double viscosity = setup.solver.spanwise_mixing * span * displacement_flow(setup, guess.inlet_pressure_ratio());
  std::vector<double> diffusing;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    diffusing.push_back(std::clamp((1.4 - guess.speed_ratio(row)) / 0.3, 0.0, 1.0));
  }
  return {&setup, make_levels(rows, levels), viscosity, setup.solver.spanwise_mixing * knob("CT", 2.7) * guess.largest_mach(), rank, ranks, diffusing};
}

std::vector<RowState> guessed_state(const Problem& problem, const FirstGuess& guess, int level) {
  std::vector<RowState> rows;
  for (std::size_t row = 0; row < problem.levels[level].size(); ++row) {
    rows.push_back({guess.flow(row, problem.block(level, row))});
  }
  return rows;
}

double cycle_work(const Problem& problem, const Settings& settings, int level) {
  const auto nodes = [&](int n) { return static_cast<double>(node_count(problem.levels[n])); };
  const int coarsest = static_cast<int>(problem.levels.size()) - 1;
  double work = (steps_per_cycle + (level < coarsest ? 1 : 0)) * nodes(level);
  for (int n = level + 1; n <= coarsest; ++n) {
    work += nodes(n) * (n == coarsest ? settings.steps_at_bottom : settings.steps_down + 1 + settings.steps_up);
  }
  return work / nodes(0);
}

}  // namespace bladerow
