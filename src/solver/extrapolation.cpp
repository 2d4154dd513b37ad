#include "src/solver/extrapolation.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <ranges>

#include "src/solver/ranks.hpp"

namespace bladerow {
namespace {

using Flows = std::vector<std::vector<RowState>>;
constexpr int changes = Extrapolation::most_flows - 1;
using Products = Eigen::Matrix<double, changes, changes>;
using Weights = Eigen::Matrix<double, changes, 1>;

/// Of a node's density, or of its energy over the inlet's pressure.
constexpr double most_correction = 0.05;

/// The longer a run has lasted, the slower are the modes that are left.
long interval(const Problem& problem, long first_step) {
  // A radial machine rings with a period of one or two thousand steps.
  if (problem.setup->passage.bent) return 240;
  const long least = problem.levels[0][0].shape().nk > 1 ? 40 : 20;
  return std::max(least, first_step / 400 * 20);
}

/// Of each change with each. Planes are summed apart and then in order, so ranks cannot alter the rounding.
Products products_of(const Problem& problem, const Flows& flows) {
  Products total = Products::Zero();
  for (std::size_t row = 0; row < flows[0].size(); ++row) {
    const Slab slab = problem.slab(0, row);
    const Shape shape = problem.levels[0][row].shape();
    std::vector<Products> planes(shape.ni, Products::Zero());
#pragma omp parallel for if (shape.nodes() > 50000)
    for (int i = slab.own_begin; i < slab.own_end; ++i) {
      for (std::size_t variable = 0; variable < flows[0][row].nodes.size(); ++variable) {
        for (std::size_t at = i - slab.begin; at < flows[0][row].nodes[0].size(); at += slab.held()) {
          Weights change;
          for (int n = 0; n < changes; ++n)
            change[n] = flows[n + 1][row].nodes[variable][at] - flows[n][row].nodes[variable][at];
          planes[i] += change * change.transpose();
        }
      }
    }
    if (problem.ranks > 1) ranks::sum(planes[0].data(), shape.ni * changes * changes);
    for (const Products& plane : planes) total += plane;
  }
  return total;
}

/// Moves a row of the last flow to the blend, but no node so far that it might cease to be a gas.
void blend(Flows& flows, std::size_t row, const Weights& weights) {
  const auto correction = [&](const auto& value_in) {
    double sum = 0;
    for (int n = 0; n + 1 < changes; ++n)
      sum += weights[n] * (value_in(flows[n + 1][row]) - value_in(flows.back()[row]));
    return sum;
  };
  RowState& last = flows.back()[row];
  for (const auto part : {&RowState::nodes, &RowState::outside}) {
    BlockFlow& flow = last.*part;
#pragma omp parallel for if (flow[0].size() > 50000)
    for (std::size_t at = 0; at < flow[0].size(); ++at) {
      std::array<double, 5> shift{};
      for (std::size_t n = 0; n < shift.size(); ++n)
        shift[n] = correction([&](const RowState& state) { return (state.*part)[n][at]; });
      const double size =
          std::ranges::max(shift | std::views::transform([](double x) { return std::abs(x); }));
      const double share = std::min(most_correction * (1 + flow[0][at]) / size, 1.0);
      for (std::size_t n = 0; n < shift.size(); ++n) flow[n][at] += share * shift[n];
    }
  }
  for (std::size_t at = 0; at < last.eddy[0].size(); ++at) {
    double& eddy = last.eddy[0][at];
    eddy += std::clamp(correction([&](const RowState& state) { return state.eddy[0][at]; }), -eddy / 2, eddy);
  }
}

}  // namespace

bool Extrapolation::suits(const Case& setup) {
  constexpr std::size_t most_nodes = 12'000'000;
  std::size_t nodes = 0;
  for (const RowInput& row : setup.rows) nodes += row.nodes.nodes();
  return setup.solver.scheme != Scheme::classic && nodes <= most_nodes &&
         (setup.rows.front().nodes.nk == 1 || setup.rows.size() > 2 || setup.passage.bent);
}

void Extrapolation::visit(const Problem& problem, Backend& backend, long step) {
  constexpr long earliest = 60;
  if (!on || step < earliest || step % 20 != 0) return;
  if (flows.empty()) first_step = step;
  if (step != first_step + std::ssize(flows) * interval(problem, first_step)) return;
  flows.push_back(backend.save(false));
  if (flows.size() < most_flows) return;

  // Changes that are all but parallel must not be played off against each other's rounding.
  Products products = products_of(problem, flows);
  products.diagonal() *= 1 + 1e-7;
  Weights weights = products.ldlt().solve(Weights::Ones());
  weights /= weights.sum();
  if (weights.allFinite()) {
    for (std::size_t row = 0; row < flows[0].size(); ++row) blend(flows, row, weights);
    backend.load(0, flows.back(), step);
  }
  flows.clear();  // the next begins a reading later, when the blend's roughness has gone
}

}  // namespace bladerow
