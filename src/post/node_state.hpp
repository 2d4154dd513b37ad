#pragma once

#include <cmath>

#include "io/solution.hpp"
#include "mesh/metrics.hpp"

namespace bladerow {

/// The gas at one point, with its velocity in one frame. All that follows from it is in that frame.
struct NodeState {
  GasInput gas;
  double density = 0;
  Vec3 velocity;
  double pressure = 0;

  double specific_heat() const { return gas.gamma * gas.gas_constant / (gas.gamma - 1); }
  double temperature() const { return pressure / (density * gas.gas_constant); }
  double mach() const { return std::sqrt(density * dot(velocity, velocity) / (gas.gamma * pressure)); }
  double total_temperature() const { return temperature() + dot(velocity, velocity) / (2 * specific_heat()); }
  double total_pressure() const { return isentropic_pressure(total_temperature()); }

  /// The pressure that this gas would have at another temperature and the same entropy.
  double isentropic_pressure(double other_temperature) const {
    return pressure * std::pow(other_temperature / temperature(), gas.gamma / (gas.gamma - 1));
  }
  NodeState seen_from(const Vec3& frame) const { return {gas, density, velocity - frame, pressure}; }
};

/// The absolute state at a node of a row.
inline NodeState node_state(const Solution& solution, std::size_t row, std::size_t node) {
  const BlockFlow& flow = solution.flow[row];
  const double density = flow[0][node];
  const Vec3 velocity = (1 / density) * Vec3{flow[1][node], flow[2][node], flow[3][node]};
  const double pressure =
      (solution.setup.gas.gamma - 1) * (flow[4][node] - density * dot(velocity, velocity) / 2);
  return {solution.setup.gas, density, velocity, pressure};
}

/// The same in the row's frame.
inline NodeState relative_node_state(const Solution& solution, std::size_t row, std::size_t node) {
  const Block& block = solution.mesh[row];
  return node_state(solution, row, node).seen_from(frame_velocity(block, block.points[node]));
}

/// The gas's own viscosity in a viscous solution, in Pa s.
inline double viscosity_at(const Solution& solution, double temperature) {
  return solution.record.settings.at("viscosity") * air_viscosity(temperature) /
         air_viscosity(solution.setup.inlet.total_temperature);
}

/// The stress of the gas on the wall at a node of a viscous solution; 0 off the walls.
inline Vec3 wall_stress(const Solution& solution, std::size_t row, std::size_t node) {
  const auto part = [&](int axis) { return solution.extra[row].at(viscous_array::wall_stress[axis])[node]; };
  return {part(0), part(1), part(2)};
}

/// 0 in laminar flow.
inline double eddy_viscosity(const Solution& solution, std::size_t row, std::size_t node) {
  const auto found = solution.extra[row].find(viscous_array::eddy_viscosity);
  return found == solution.extra[row].end() ? 0 : found->second[node];
}

/// The Mach number reached by expanding without loss; 0 where the pressure is above the total pressure.
inline double isentropic_mach(const GasInput& gas, double total_pressure, double pressure) {
  const double squared = 2 / (gas.gamma - 1) * (std::pow(total_pressure / pressure, 1 - 1 / gas.gamma) - 1);
  return squared < 0 ? 0 : std::sqrt(squared);
}

}  // namespace bladerow
