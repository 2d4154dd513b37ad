#pragma once

#include <array>
#include <cmath>

#include "physics/viscosity.hpp"

// The reference's viscous passes. Like its interior pass, they share no formula with the other backends.
namespace bladerow::reference {

/// The gas at a node. Temperature is over the inlet's total temperature.
template <class Real>
struct GasAt {
  Real density = 0;
  std::array<Real, 3> velocity{};
  Real temperature = 0;
  Real viscosity = 0;
  Real eddy_viscosity = 0;

  GasAt(const Viscous<Real>& flow, int n) : density(1 + flow.state(n, 0)) {
    Real kinetic = 0;
    for (int m = 0; m < 3; ++m) {
      velocity[m] = flow.state(n, 1 + m) / density;
      kinetic += velocity[m] * velocity[m] / 2;
    }
    const Real gamma = flow.gas.gamma;
    const Real pressure = flow.state(n, 0) + (gamma - 1) * (flow.state(n, 4) - density * kinetic);
    temperature = (1 + gamma * pressure) / density;
    const Real sutherland = flow.fluid.sutherland;
    viscosity = flow.fluid.viscosity * std::pow(temperature, Real(1.5)) * (1 + sutherland) /
                (temperature + sutherland);
    if (flow.eddy.data == nullptr) return;
    eddy_viscosity = density * flow.eddy(n, 0) * fv1(density * flow.eddy(n, 0) / viscosity);
  }

  static Real fv1(Real chi) {
    constexpr auto cv1 = Real(7.1);
    return chi * chi * chi / (chi * chi * chi + cv1 * cv1 * cv1);
  }
};

/// What EdgeDiffusion does.
template <class Real>
void set_diffusion(const Viscous<Real>& flow);

/// What StressSources does.
template <class Real>
void add_stress_sources(const Viscous<Real>& flow);

}  // namespace bladerow::reference
