#include "src/post/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "mesh/errors.hpp"
#include "src/post/figures.hpp"

namespace bladerow {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

void require_same_shapes(const Mesh& first, const Mesh& second) {
  if (first.size() != second.size()) {
    throw InputError(fmt::format("the solutions cannot be compared node by node: they have {} and {} rows",
                                 first.size(), second.size()));
  }
  for (std::size_t row = 0; row < first.size(); ++row) {
    const Shape a = first[row].shape;
    const Shape b = second[row].shape;
    if (a == b) continue;
    throw InputError(
        fmt::format("the solutions cannot be compared node by node: row {} has {} x {} x {} nodes in one and "
                    "{} x {} x {} in the other; solve both with the same mesh.nodes",
                    row + 1, a.ni, a.nj, a.nk, b.ni, b.nj, b.nk));
  }
}

/// The largest finite magnitude of a variable in either solution; of the momentum vector for its components.
double scale_of(const Solution& first, const Solution& second, std::size_t variable) {
  const bool momentum = variable >= 1 && variable <= 3;
  double largest = 0;
  for (const Solution* solution : {&first, &second}) {
    for (const BlockFlow& flow : solution->flow) {
#pragma omp parallel for reduction(max : largest)
      for (std::size_t node = 0; node < flow[0].size(); ++node) {
        const double size = momentum ? norm(Vec3{flow[1][node], flow[2][node], flow[3][node]})
                                     : std::abs(flow[variable][node]);
        if (std::isfinite(size)) largest = std::max(largest, size);
      }
    }
  }
  return largest > 0 ? largest : 1;
}

VariableDifference difference_in(const Solution& first, const Solution& second, std::size_t variable) {
  constexpr std::array names = {"density", "momentum_x", "momentum_y", "momentum_z", "energy"};
  VariableDifference result{names.at(variable)};
  std::size_t worst = 0;
  double squares = 0;
  double count = 0;
  for (std::size_t row = 0; row < first.flow.size(); ++row) {
    const std::vector<double>& a = first.flow[row][variable];
    const std::vector<double>& b = second.flow[row][variable];
    for (std::size_t node = 0; node < a.size(); ++node) {
      double gap = std::abs(a[node] - b[node]);
      if (std::isnan(gap)) gap = infinity;
      squares += gap * gap;
      if (gap > result.largest) {
        result.largest = gap;
        result.row = row;
        worst = node;
      }
    }
    count += static_cast<double>(a.size());
  }
  const double scale = scale_of(first, second, variable);
  result.largest /= scale;
  result.rms = std::sqrt(squares / count) / scale;
  const Block& block = first.mesh[result.row];
  result.node = block.shape.indices(worst);
  result.position = block.points[worst];
  return result;
}

std::vector<FigurePair> paired_figures(const Figures& a, const Figures& b) {
  std::vector<FigurePair> pairs = {
      {"inlet.mass_flow", a.inlet.mass_flow, b.inlet.mass_flow},
      {"outlet.mass_flow", a.outlet.mass_flow, b.outlet.mass_flow},
      {"outlet.flow_angle", a.outlet.flow_angle, b.outlet.flow_angle},
      {"outlet.mach", a.outlet.mach, b.outlet.mach},
      {"loss_coefficient", a.loss_coefficient, b.loss_coefficient},
      {"total_pressure_ratio", a.total_pressure_ratio, b.total_pressure_ratio},
      {"power", a.power, b.power},
      {"isentropic_efficiency", a.isentropic_efficiency, b.isentropic_efficiency}};
  std::erase_if(pairs,
                [](const FigurePair& pair) { return std::isnan(pair.first) && std::isnan(pair.second); });
  return pairs;
}

/// The furthest that a node of one mesh is from its counterpart, if that is more than round-off.
double mesh_gap(const Mesh& first, const Mesh& second) {
  double gap = 0;
  for (std::size_t row = 0; row < first.size(); ++row) {
    for (std::size_t node = 0; node < first[row].points.size(); ++node) {
      gap = std::max(gap, norm(first[row].points[node] - second[row].points[node]));
    }
  }
  return gap > 1e-9 * norm(first.back().points.back() - first.front().points.front()) ? gap : 0;
}

}  // namespace

Comparison compare_solutions(const Solution& first, const Solution& second) {
  require_same_shapes(first.mesh, second.mesh);
  Comparison result;
  for (std::size_t variable = 0; variable < result.variables.size(); ++variable) {
    result.variables[variable] = difference_in(first, second, variable);
    result.largest = std::max(result.largest, result.variables[variable].largest);
  }
  result.figures = paired_figures(compute_figures(first), compute_figures(second));

  const RunRecord& a = first.record;
  const RunRecord& b = second.record;
  result.default_tolerance = a.precision == "single" || b.precision == "single" ? 1e-4 : 1e-10;
  result.speed_up =
      a.solve_seconds > 0 && b.solve_seconds > 0 ? b.solve_seconds / a.solve_seconds : no_figure;
  if (const double gap = mesh_gap(first.mesh, second.mesh); gap > 0) {
    result.notes.push_back(fmt::format("the meshes differ: matching nodes are up to {:.3g} m apart", gap));
  }
  if (a.steps != b.steps)
    result.notes.push_back(fmt::format("the runs took {} and {} steps", a.steps, b.steps));
  return result;
}

}  // namespace bladerow
