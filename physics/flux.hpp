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
    return {a.momentum + b.momentum, a.velocity + b.velocity, a.pressure + b.pressure,
            a.enthalpy + b.enthalpy, a.density + b.density};
  }
};

template <class T>
BLADEROW_INLINE Corners<T> corner(const Node<T>& node) {
  return {node.density * node.velocity, node.velocity, node.pressure, node.enthalpy, node.density};
}

template <class T>
BLADEROW_INLINE Corners<T> plus_corner(const Corners<T>& sum, const Node<T>& node) {
  return {plus_product(sum.momentum, node.density, node.velocity), sum.velocity + node.velocity,
          sum.pressure + node.pressure, sum.enthalpy + node.enthalpy, sum.density + node.density};
}

template <class T>
struct Face {
  Vector3<T> area;
  T open = T(1);    ///< 0 on a wall
  T sweep = T(0);   ///< the volume that it sweeps out in unit time
  T recoil = T(0);  ///< Dissipation::recoil, negative on a wall that faces towards higher indices
  T exists = T(1);
};

/// The flux through a face, times the share of a cell that goes to each of its nodes: 1/8, or 1/4 in 2D.
template <int Dim, bool Moving, bool Recoils, class T>
BLADEROW_INLINE Conserved<T> face_flux(const Corners<T>& all, const Face<T>& face) {
  constexpr float mean = Dim == 3 ? 0.25F : 0.5F;
  const T share = T(mean * mean / 2) * face.exists;
  T flow = dot(all.momentum, face.area);
  if constexpr (Moving) flow = flow - all.density * face.sweep;
  T pressure = all.pressure;
  if constexpr (Recoils) {
    pressure = plus_product(pressure, face.recoil * (T(1) - face.open) * flow,
                            inverse_root(dot(face.area, face.area)));
  }
  pressure = share * pressure;
  const T mass = share * face.open * flow;
  const T carried = T(mean) * mass;
  T energy = carried * all.enthalpy;
  if constexpr (Moving) energy = energy + pressure * face.sweep;
  return {mass, plus_product(pressure * face.area, carried, all.velocity), energy};
}

/// The flux of one state along a unit normal, per unit area.
template <class T>
BLADEROW_INLINE Conserved<T> normal_flux(const Node<T>& node, const Vector3<T>& normal) {
  const T mass = node.density * dot(node.velocity, normal);
  return {mass, mass * node.velocity + node.pressure * normal, mass * node.enthalpy};
}

}  // namespace bladerow
