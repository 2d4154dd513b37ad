#pragma once

#include "physics/real.hpp"

// The solver's variables. Density and sound speed are 1 at the inlet's stagnation state, and density,
// pressure and stagnation enthalpy are held as differences from that state, so that single precision still
// resolves a flow at Mach 0.05. Velocities are Cartesian and absolute.
namespace bladerow {

template <class Real>
struct Gas {
  Real gamma = 0;
  Real slowing = 1;  ///< the preconditioner: the square of the factor by which sound is slowed
  Real inverse_slowing = 1;
};

/// rho - 1, rho V and rho (E - h_ref) + p_ref; or a flux of them, or a change in them. All zero is gas at
/// rest.
template <class T>
struct Conserved {
  T mass{};
  Vector3<T> momentum;
  T energy{};

  friend BLADEROW_INLINE Conserved operator+(const Conserved& a, const Conserved& b) {
    return {a.mass + b.mass, a.momentum + b.momentum, a.energy + b.energy};
  }
  friend BLADEROW_INLINE Conserved operator-(const Conserved& a, const Conserved& b) {
    return {a.mass - b.mass, a.momentum - b.momentum, a.energy - b.energy};
  }
  friend BLADEROW_INLINE Conserved operator*(T s, const Conserved& a) {
    return {s * a.mass, s * a.momentum, s * a.energy};
  }
};

template <class Mask, class T>
BLADEROW_INLINE Conserved<T> choose(Mask first, const Conserved<T>& a, const Conserved<T>& b) {
  return {choose(first, a.mass, b.mass),
          {choose(first, a.momentum.x, b.momentum.x), choose(first, a.momentum.y, b.momentum.y),
           choose(first, a.momentum.z, b.momentum.z)},
          choose(first, a.energy, b.energy)};
}

template <class T>
BLADEROW_INLINE Conserved<T> turn_about_x(const Conserved<T>& a, T cosine, T sine) {
  return {a.mass, turn_about_x(a.momentum, cosine, sine), a.energy};
}

/// The primitive variables at a node.
template <class T>
struct Node {
  Vector3<T> velocity;
  T pressure{};  ///< p - 1 / gamma
  T enthalpy{};  ///< h0 - 1 / (gamma - 1)
  T density{};   ///< the whole of it
};

template <class T, class Real>
BLADEROW_INLINE Node<T> to_node(const Gas<Real>& gas, const Conserved<T>& state) {
  const T density = T(1) + state.mass;
  const T volume = inverse(density);
  const Vector3<T> velocity = volume * state.momentum;
  const T internal = plus_product(state.energy, T(-0.5F), dot(velocity, state.momentum));
  const T pressure = plus_product(state.mass, T(gas.gamma - 1), internal);
  return {velocity, pressure, (state.energy + pressure) * volume, density};
}

template <class T, class Real>
BLADEROW_INLINE Conserved<T> to_conserved(const Gas<Real>& gas, T excess_density, const Vector3<T>& velocity,
                                          T pressure) {
  const Vector3<T> momentum = (1 + excess_density) * velocity;
  return {excess_density, momentum,
          (pressure - excess_density) / (gas.gamma - 1) + dot(velocity, momentum) / 2};
}

template <class T, class Real>
BLADEROW_INLINE T sound_speed_squared(const Gas<Real>& gas, const Vector3<T>& velocity, T enthalpy) {
  return T(1) + T(gas.gamma - 1) * (enthalpy - T(0.5F) * dot(velocity, velocity));
}

template <class T, class Real>
BLADEROW_INLINE T sound_speed_squared(const Gas<Real>& gas, const Node<T>& node) {
  return sound_speed_squared(gas, node.velocity, node.enthalpy);
}

/// Pressure over the inlet's stagnation pressure.
template <class T, class Real>
BLADEROW_INLINE T pressure_ratio(const Gas<Real>& gas, T pressure) {
  return T(1) + T(gas.gamma) * pressure;
}

/// The change in pressure that goes with a small change in the conserved variables.
template <class T, class Real>
BLADEROW_INLINE T pressure_change(const Gas<Real>& gas, const Node<T>& node, const Conserved<T>& change) {
  const T kinetic = T(0.5F) * dot(node.velocity, node.velocity);
  return T(gas.gamma - 1) * (change.energy - dot(node.velocity, change.momentum) + kinetic * change.mass) +
         change.mass;
}

/// The two preconditioned acoustic waves travel at drift + spread and drift - spread.
template <class T>
struct Waves {
  T drift;
  T spread;
};

template <class T, class Real>
BLADEROW_INLINE Waves<T> acoustic_waves(const Gas<Real>& gas, T normal_velocity, T sound_squared) {
  const T lag = T((1 - gas.slowing) / 2) * normal_velocity;
  return {normal_velocity - lag, root(lag * lag + T(gas.slowing) * sound_squared)};
}

}  // namespace bladerow
