#pragma once

#include "physics/step.hpp"

// Smoothing at a sharp leading edge leaves a false layer of slow fluid on the blade, which would separate
// where the flow diffuses. This mixes it with the stream beside it, and leaves loss-free flow alone. See
// docs/numerics.md.
namespace bladerow {

/// The mixing fades to nothing over this many cells from each side of the passage.
inline constexpr int wall_mixing_cells = 16;
/// Where the flow all but stops it has no direction. This is the square of that speed, over Gas::slowing.
inline constexpr float stagnant_speed_squared = 0.05F;

/// The speed of mixing across the pitchwise edge that leaves row j; not positive where there is none.
template <class Real>
BLADEROW_INLINE Real wall_mixing_speed(const Step<Real>& step, int j) {
  const int from_far_side = step.grid.nj - 2 - j;
  const int depth = j < from_far_side ? j : from_far_side;
  return step.wall_mixing * (1 - static_cast<Real>(depth) / wall_mixing_cells);
}

/// The row's own velocity at the pitchwise edge that leaves the node at offset `at`. It has no axial part,
/// and lies in the spanwise face and in the streamwise one. Whichever faces more nearly outwards shows its
/// direction.
template <int Dim, class T, class Real>
BLADEROW_INLINE Vector3<T> blade_velocity(const Grid<Real>& grid, int at, const Edge<T>& edge) {
  Vector3<T> along{T(0), T(1), T(0)};
  if constexpr (Dim == 3) {
    const Vector3<T> span = grid.template area<3, T>(2, at);
    const Vector3<T> stream = grid.template area<3, T>(0, at);
    const auto radial = positive(magnitude(span.x) - magnitude(span.y) - magnitude(span.z));
    along = {T(0), choose(radial, stream.z, span.z), T(0) - choose(radial, stream.y, span.y)};
  }
  return (edge.sweep * inverse(dot(along, edge.face))) * along;
}

/// Adds to an edge's flux a shear force along the relative flow, from the difference in relative stagnation
/// pressure between its nodes.
template <bool Moving, class T, class Real>
BLADEROW_INLINE void add_wall_mixing(Residual<T>& flux, const Gas<Real>& gas, T diffusion, const Node<T>& a,
                                     const Node<T>& b, const Vector3<T>& frame) {
  const T density = T(0.5F) * (a.density + b.density);
  const Vector3<T> shear = b.velocity - a.velocity;
  Vector3<T> relative = a.velocity + T(0.5F) * shear;
  T rothalpy = b.enthalpy - a.enthalpy;
  if constexpr (Moving) {
    relative = relative - frame;
    rothalpy = rothalpy - dot(frame, shear);
  }
  // In a steady flow of one rothalpy the head and -rho T ds are equal. The first would amplify sound and the
  // second would push on hot streaks, so the second is used, but kept between none and twice the first.
  const T head = density * dot(relative, shear) + (b.pressure - a.pressure);
  const T most = T(2) * head;
  const T driving = larger(smaller(most, T(0)), smaller(larger(most, T(0)), head - density * rothalpy));
  const T speed_squared = dot(relative, relative) + T(stagnant_speed_squared * gas.slowing);
  const Vector3<T> force = (diffusion * driving * inverse(speed_squared)) * relative;
  flux.net.momentum = flux.net.momentum + force;
  if constexpr (Moving) flux.net.energy = flux.net.energy + dot(force, frame);
  const T weight = root(flux.weight) + T(diffusion_weight) * diffusion;
  flux.weight = weight * weight;
}

/// The smoothing and the mixing across the pitchwise edge that leaves the node at offset `at`, in row j.
template <int Dim, bool Moving, bool Plain = false, bool Viscid = false, class T, class Real>
BLADEROW_INLINE Residual<T> pitchwise_edge_flux(const Step<Real>& step, int at, int j, const Node<T>& before,
                                                const Node<T>& a, const Node<T>& b, const Node<T>& after,
                                                const Edge<T>& edge) {
  Residual<T> flux = edge_flux < Moving, Viscid ? Diffusing::across : Diffusing::none,
              Plain > (step.gas, step.dissipation, before, a, b, after, edge);
  if (Viscid || step.wall_mixing == 0) return flux;
  const Real speed = wall_mixing_speed(step, j);
  if (speed <= 0) return flux;
  Vector3<T> frame;
  if constexpr (Moving) frame = blade_velocity<Dim>(step.grid, at, edge);
  add_wall_mixing<Moving>(flux, step.gas, T(speed) * edge.area, a, b, frame);
  return flux;
}

}  // namespace bladerow
