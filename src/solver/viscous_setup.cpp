#include "src/solver/viscous_setup.hpp"

#include <algorithm>

#include "mesh/metrics.hpp"
#include "mesh/node_pick.hpp"
#include "mesh/wall_distance.hpp"
#include "src/solver/block_metrics.hpp"
#include "src/solver/inlet_lines.hpp"
#include "src/solver/scales.hpp"

namespace bladerow {
namespace {

/// The static state at one end of a row, in the first guess.
Node<double> guessed_node(const Case& setup, const FirstGuess& guess, std::size_t row, int end) {
  const FirstGuess::Crossing& crossing = guess.mid_span(row);
  const double temperature = (setup.gas.gamma - 1) * crossing.enthalpy[end];
  const double speed = crossing.speed[end];
  return {{speed, 0, 0},
          0,
          crossing.enthalpy[end] + speed * speed / 2 - 1 / (setup.gas.gamma - 1),
          std::pow(temperature, 1 / (setup.gas.gamma - 1))};
}

double per_metre(const Case& setup, const Fluid<double>& fluid, const Node<double>& node) {
  return node.density * node.velocity.x / fluid.viscosity_at({setup.gas.gamma}, node);
}

}  // namespace

double guessed_reynolds(const Case& setup, const Fluid<double>& fluid, const FirstGuess& guess,
                        std::size_t row) {
  const int end = setup.outlet.kind == OutletInput::Kind::inlet_mach ? 0 : 1;
  return per_metre(setup, fluid, guessed_node(setup, guess, row, end)) * guess.chord(row);
}

Fluid<double> case_fluid(const Case& setup, const FirstGuess& guess) {
  const Scales scales(setup);
  const double temperature = setup.inlet.total_temperature;
  const double given = setup.gas.viscosity.value_or(air_viscosity(temperature));
  Fluid<double> fluid{given / (scales.density * scales.speed), sutherland_constant / temperature,
                      setup.gas.prandtl};
  if (setup.reynolds) fluid.viscosity *= guessed_reynolds(setup, fluid, guess, 0) / *setup.reynolds;
  return fluid;
}

std::array<bool, 2> endwall_friction(const Case& setup) {
  const bool walls = setup.viscous() && setup.rows.front().nodes.nk > 1;
  return {walls && !setup.passage.slip[0], walls && !setup.passage.slip[1]};
}

double aimed_y_plus(const Case& setup) {
  const bool flat = setup.rows.front().nodes.nk == 1;
  return setup.mesh.y_plus.value_or(setup.flow != Flow::turbulent ? 1 : flat ? 2 : 30);
}

double viscous_length(const Case& setup, const Fluid<double>& fluid, const FirstGuess& guess,
                      std::size_t row) {
  const double unit = std::max(per_metre(setup, fluid, guessed_node(setup, guess, row, 0)),
                               per_metre(setup, fluid, guessed_node(setup, guess, row, 1)));
  // Half-way along the plate.
  const double reynolds = unit * guess.chord(row) / 2;
  const double laminar = 0.664 / std::sqrt(reynolds);
  const double friction =
      setup.flow == Flow::laminar ? laminar : std::max(laminar, 0.026 * std::pow(reynolds, -1.0 / 7));
  return 1 / (unit * std::sqrt(friction / 2));
}

double inlet_viscosity(const Case& setup, const Fluid<double>& fluid, const FirstGuess& guess) {
  const Node<double> node = guessed_node(setup, guess, 0, 0);
  return fluid.viscosity_at({setup.gas.gamma}, node) / node.density;
}

double free_stream_eddy(const Problem& problem) {
  return (problem.setup->flow == Flow::transitional ? 0.02 : 3) * problem.inlet_viscosity;
}

void add_inlet_eddies(const Problem& problem, const std::vector<double>& span_fractions,
                      std::vector<InletLine>& lines) {
  const RowMesh& row = *problem.levels[0].front().finest;
  const double span = norm(row.point(0, 0, row.frame.shape.nk - 1) - row.point(0, 0, 0));
  const std::array<bool, 2> rough = endwall_friction(*problem.setup);
  const Polyline speeds = inlet_speeds(*problem.setup, problem.inlet_pressure_ratio);
  // A mixing length near the wall, and Clauser's uniform viscosity beyond.
  const double outer = 0.0168 * span * displacement_flow(*problem.setup, problem.inlet_pressure_ratio);
  for (std::size_t k = 0; k < lines.size(); ++k) {
    lines[k].eddy = free_stream_eddy(problem);
    const double at = span_fractions[k];
    const double distance = std::min(rough[0] ? at : 1, rough[1] ? 1 - at : 1);
    if (speeds.empty() || distance >= 1) continue;
    const double shear = std::abs(ordinate(speeds, at + distance / 4) - ordinate(speeds, at - distance / 4));
    lines[k].eddy += std::min(2 * karman * karman * distance * shear * span, outer);
  }
}

std::vector<double> starting_eddies(const Problem& problem, int level, std::size_t row) {
  if (!problem.setup->viscous() || problem.setup->flow == Flow::laminar) return {};
  Shape shape = problem.levels[level][row].shape();
  shape.ni = problem.slab(level, row).held();
  return std::vector<double>(shape.nodes(), free_stream_eddy(problem));
}

std::vector<double> endwall_speeds(const Case& setup, std::size_t row, const Block& slab, int wall) {
  if (!endwall_friction(setup)[wall]) return {};
  const RowInput& input = setup.rows[row];
  const EndwallInput& given = input.endwalls[wall];
  const double speed =
      given.speed.value_or((wall == 0 ? input.hub_gap : input.tip_gap).mean() > 0 ? 0 : input.speed);
  // An impeller's disc ends with its blades. Further out it would drag the flow round at a still greater
  // speed.
  const bool disc = slab.bent() && slab.blade.trailing > slab.blade.leading && !given.from && !given.to;
  std::vector<double> speeds;
  for (int i = 0; i < slab.shape.ni; ++i) {
    const double x = slab.along(i, wall * (slab.shape.nk - 1));
    const bool moves = disc ? i >= slab.blade.leading && i <= slab.blade.trailing
                            : x >= given.from.value_or(x) && x <= given.to.value_or(x);
    speeds.push_back(moves ? speed / Scales(setup).speed : 0);
  }
  return speeds;
}

std::array<std::vector<double>, 2> trip_reaches(const Problem& problem, int level, std::size_t row,
                                                const Block& slab, const std::vector<double>& distances) {
  const auto& given = problem.setup->rows[row].transition;
  const LevelRow& mesh = problem.levels[level][row];
  std::array<std::vector<double>, 2> reaches;
  if (mesh.finest->frame.sections.empty() || (!given[0] && !given[1])) return reaches;
  for (int k = 0; k < slab.shape.nk; ++k) {
    const SectionFacts& section = mesh.finest->frame.sections[mesh.nodes[2][k]];
    for (int i = 0; i < slab.shape.ni; ++i) {
      const double along = (slab.along(i, k) - section.leading_x) / (section.trailing_x - section.leading_x);
      // Short of the distance at mid-pitch, which leaves out the layers on the endwalls.
      const double reach =
          along < 0 ? 0 : 0.9 * distances[slab.shape.index(i, (slab.channel(0).last + 1) / 2, k)];
      for (int side = 0; side < 2; ++side)
        reaches[side].push_back(!given[side] ? 0 : along < *given[side] ? -reach : reach);
    }
  }
  return reaches;
}

std::array<std::vector<double>, 5> viscous_shape(const Problem& problem, int level, std::size_t row,
                                                 const Block& slab) {
  LevelRow sides = problem.levels[level][row];
  sides.nodes = NodePick{sides.nodes}.sides(sides.finest->frame.splitters).along;
  const WallDistance distance(sides.block(0, sides.shape().ni), endwall_friction(*problem.setup));
  const int first = problem.slab(level, row).begin;
  const Shape shape = slab.shape;
  const Layout layout(shape);
  const std::vector<double> volumes = node_volumes<double>(slab);
  BlockFlow numbers = zero_flow(shape.nodes());
  std::vector<Vec3> areas(shape.nodes());
  const auto each_line = [&](const auto& work) {
#pragma omp parallel for if (shape.nodes() > 20000)
    for (int line = 0; line < shape.nj * shape.nk; ++line) {
      for (int i = 0; i < shape.ni; ++i) work(std::array{i, line % shape.nj, line / shape.nj});
    }
  };
  const auto index = [&](std::array<int, 3> node) { return shape.index(node[0], node[1], node[2]); };
  for (int axis = 0; axis < (slab.two_dimensional() ? 2 : 3); ++axis) {
    each_line([&](std::array<int, 3> node) {
      areas[index(node)] = node_area(slab, static_cast<Axis>(axis), node[0], node[1], node[2]);
    });
    each_line([&](std::array<int, 3> node) {
      const std::size_t from = index(node);
      if (axis == 1 && slab.splitters.after(node[1])) return;
      if (++node[axis] == std::array{shape.ni, shape.nj, shape.nk}[axis]) return;
      const Vec3 area = 0.5 * (areas[from] + areas[index(node)]);
      const Vec3 edge = slab.points[index(node)] - slab.points[from];
      // A kink in the mesh can leave an edge all but in the plane of its area.
      numbers[axis][from] = dot(area, area) / std::max(dot(area, edge), 0.02 * norm(area) * norm(edge));
    });
  }
#pragma omp parallel for if (shape.nodes() > 20000)
  for (int line = 0; line < shape.ni * shape.nk; ++line) {
    const int i = line % shape.ni;
    const int k = line / shape.ni;
    const std::vector<double> distances = distance.line(slab, first, i, k);
    for (int j = 0; j < shape.nj; ++j) {
      numbers[Viscous<double>::volume][shape.index(i, j, k)] = volumes[layout.at(i, j, k)];
      numbers[Viscous<double>::wall_distance][shape.index(i, j, k)] = distances[j];
    }
  }
  return numbers;
}

}  // namespace bladerow
