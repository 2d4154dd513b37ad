#include "src/solver/extrapolation.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

namespace bladerow {

bool Extrapolation::suits(const Case& setup) {
  constexpr std::size_t most_nodes = 12'000'000;
  std::size_t nodes = 0;
  for (const RowInput& row : setup.rows) nodes += row.nodes.nodes();
  return setup.solver.scheme != Scheme::classic && nodes <= most_nodes;
}

void Extrapolation::visit(const Problem& problem, Backend& backend, long step) {
  constexpr long reading = 20;
  // In 3D most runs are over before a slow mode stands out, and so never need the memory.
  // But a radial machine rings from the start, with a period of one or two thousand steps.
  const bool rings = problem.setup->passage.bent;
  const long earliest = problem.levels[0][0].shape().nk > 2 && !rings ? 800 : 60;
  if (!on || step < earliest || step % reading != 0) return;
  if (held == 0) first_step = step;
  // The longer a run has lasted, the slower are the modes that are left.
  if (step != first_step + held * reading * (rings ? 10 : std::max(first_step / 400, 1L))) return;
  backend.hold_flow(held);
  held = (held + 1) % (earlier_flows + 1);
}

std::array<double, earlier_flows> blend_weights(std::span<const ChangeProducts> planes) {
  const ChangeProducts total = std::accumulate(planes.begin(), planes.end(), ChangeProducts{});
  Eigen::Matrix<double, earlier_flows, earlier_flows> products;
  for (int a = 0, place = 0; a < earlier_flows; ++a) {
    for (int b = 0; b <= a; ++b) products(a, b) = products(b, a) = total.of[place++];
  }
  // Changes that are all but parallel must not be played off against each other's rounding.
  products.diagonal() *= 1 + 1e-7;
  using Weights = Eigen::Vector<double, earlier_flows>;
  Weights found = products.ldlt().solve(Weights::Ones());
  found /= found.sum();
  std::array<double, earlier_flows> weights{};
  if (found.allFinite()) std::ranges::copy(found, weights.begin());
  return weights;
}

}  // namespace bladerow
