#pragma once

#include <cmath>

#include "io/solution.hpp"
#include "physics/state.hpp"

namespace bladerow {

/// Between SI and the solver's variables (physics/state.hpp). Lengths stay in metres.
struct Scales {
  double gamma = 0;
  double density = 0;
  double speed = 0;

  explicit Scales(const Case& setup)
      : gamma(setup.gas.gamma),
        density(setup.inlet.total_pressure / (setup.gas.gas_constant * setup.inlet.total_temperature)),
        speed(std::sqrt(gamma * setup.gas.gas_constant * setup.inlet.total_temperature)) {}

  Conserved<double> to_si(const Conserved<double>& state) const {
    const double energy = state.energy + (1 + state.mass) / (gamma - 1) - 1 / gamma;
    return {density * (1 + state.mass), (density * speed) * state.momentum, density * speed * speed * energy};
  }

  Conserved<double> from_si(const Conserved<double>& state) const {
    const double mass = state.mass / density;
    return {mass - 1, (1 / (density * speed)) * state.momentum,
            state.energy / (density * speed * speed) - mass / (gamma - 1) + 1 / gamma};
  }
};

inline BlockFlow zero_flow(std::size_t nodes) {
  BlockFlow flow;
#pragma omp parallel for if (nodes > 100000)
  for (std::size_t n = 0; n < flow.size(); ++n) flow[n].resize(nodes);
  return flow;
}

inline Conserved<double> get_state(const BlockFlow& flow, std::size_t node) {
  return {flow[0][node], {flow[1][node], flow[2][node], flow[3][node]}, flow[4][node]};
}

inline void put_state(BlockFlow& flow, std::size_t node, const Conserved<double>& state) {
  flow[0][node] = state.mass;
  flow[1][node] = state.momentum.x;
  flow[2][node] = state.momentum.y;
  flow[3][node] = state.momentum.z;
  flow[4][node] = state.energy;
}

/// How many passages a mass flow is quoted for.
inline double passages(const Block& block) {
  return block.annular ? std::round(360 * degree / block.pitch) : 1;
}

}  // namespace bladerow
