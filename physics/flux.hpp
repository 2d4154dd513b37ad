#pragma once

#include "physics/state.hpp"

namespace bladerow {

/// What a face needs from its corners, added up over some of them.
template <class T>
struct Corners {
  Vector3<T> momentum;
  Vector3<T> velocity;
  T pressure{};
  T enthalpy{};
  T density{};

  friend BLADEROW_INLINE Corners operator+(const Corners& a, const Corners& b) {
    return {a.momentum + b.momentum, a.velocity + b.velocity, a.pressure + b.pressure, a.enthalpy + b.enthalpy,
            a.density + b.density};
  }
};

template <class T>
BLADEROW_INLINE Corners<T> corner(const Node<T>& node) {
  return {node.density * node.velocity, node.velocity, node.pressure, node.enthalpy, node.density};
}

/// The flux through a face, times the share of a cell that goes to each of its nodes: 1/8, or 1/4 in 2D.
/// `open` is 1, or 0 on a wall. A face that moves sweeps out the volume `sweep` in unit time.
template <int Dim, bool Moving, class T>
BLADEROW_INLINE Conserved<T> face_flux(const Corners<T>& all, const Vector3<T>& area, T open, T sweep) {
  constexpr float mean = Dim == 3 ? 0.25F : 0.5F;
  constexpr float share = mean * mean / 2;
  T flow = dot(all.momentum, area);
  if constexpr (Moving) flow = flow - all.density * sweep;
  const T mass = T(share) * open * flow;
  const T carried = T(mean) * mass;
  const T pressure = T(share) * all.pressure;
  T energy = carried * all.enthalpy;
  if constexpr (Moving) energy = energy + pressure * sweep;
  return {mass, carried * all.velocity + pressure * area, energy};
}

/// The flux of one state along +x, per unit area.
template <class T>
BLADEROW_INLINE Conserved<T> axial_flux(const Node<T>& node) {
  const T mass = node.density * node.velocity.x;
  return {mass, mass * node.velocity + Vector3<T>{node.pressure, 0, 0}, mass * node.enthalpy};
}

}  // namespace bladerow
