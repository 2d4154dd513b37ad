#include "src/solver/divergence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/solver/ranks.hpp"
#include "src/solver/scales.hpp"

namespace bladerow {
namespace {

constexpr const char* faults[] = {"the density is not positive", "the pressure is not positive",
                                  "the density and pressure are not numbers"};

/// An index into `faults`, or -1.
int fault_of(const Gas<double>& gas, const Conserved<double>& state) {
  const Node<double> node = to_node(gas, state);
  if (node.density <= 0) return 0;
  if (pressure_ratio(gas, node.pressure) <= 0) return 1;
  return std::isfinite(node.density + node.pressure) ? -1 : 2;
}

/// All doubles, so that ranks can share it by adding.
struct Suspect {
  double roughness = 0;
  double row = 0;
  double node[3]{};
  double fault = 0;
};

double roughness(const BlockFlow& flow, const Shape& shape, int i, int j, int k) {
  const Conserved<double> here = get_state(flow, shape.index(i, j, k));
  double sum = 1e-300;
  for (const int side : {-1, 1}) {
    for (const std::size_t other : {shape.index(std::clamp(i + side, 0, shape.ni - 1), j, k),
                                    shape.index(i, std::clamp(j + side, 0, shape.nj - 1), k)}) {
      const Conserved<double> step = get_state(flow, other) - here;
      sum += std::abs(step.mass) + norm(step.momentum) + std::abs(step.energy);
    }
  }
  return std::isfinite(sum) ? sum : 1e300;
}

}  // namespace

std::string breakdown_place(const Problem& problem, int level, const std::vector<RowState>& before,
                            const std::vector<RowState>& after) {
  const Gas<double> gas{problem.setup->gas.gamma};
  std::vector<Suspect> suspects(problem.ranks);
  Suspect& mine = suspects[problem.rank];
  for (std::size_t row = 0; row < after.size(); ++row) {
    const Slab slab = problem.slab(level, row);
    Shape shape = problem.levels[level][row].shape();
    shape.ni = slab.held();
    for (std::size_t node = 0; node < shape.nodes(); ++node) {
      const int fault = fault_of(gas, get_state(after[row].nodes, node));
      const auto [i, j, k] = shape.indices(node);
      if (fault < 0 || !slab.owns(slab.begin + i)) continue;
      const double rough = roughness(before[row].nodes, shape, i, j, k);
      if (rough <= mine.roughness) continue;
      mine = {rough, static_cast<double>(row), {1.0 * (slab.begin + i), 1.0 * j, 1.0 * k}, 1.0 * fault};
    }
  }
  if (problem.ranks > 1)
    ranks::sum(&suspects[0].roughness, problem.ranks * static_cast<int>(sizeof(Suspect) / sizeof(double)));

  const Suspect worst = std::ranges::max(suspects, {}, &Suspect::roughness);
  const auto row = static_cast<std::size_t>(worst.row);
  const LevelRow& mesh = problem.levels[level][row];
  const auto finest = [&](int axis) { return mesh.nodes[axis][static_cast<std::size_t>(worst.node[axis])]; };
  const Vec3 point = mesh.finest->point(finest(0), finest(1), finest(2));
  return fmt::format("in row {} ({}) at node ({}, {}, {}), position ({:.5g}, {:.5g}, {:.5g}) m, {}", row,
                     problem.setup->rows[row].name, finest(0), finest(1), finest(2), point.x, point.y,
                     point.z, faults[static_cast<int>(worst.fault)]);
}

}  // namespace bladerow
