#pragma once

#include "physics/state.hpp"

// The accurate scheme's smoothing: a conservative flux along each edge of the mesh. See docs/numerics.md.
namespace bladerow {

inline constexpr float most_second_order = 0.25F;

template <class Real>
struct Dissipation {
  Real shock = 0;         ///< second-order coefficient per unit of the pressure's relative third difference
  Real shear = 0;         ///< and per unit of the square of the velocity's
  Real threshold = 0;     ///< taken off that, so that smooth flow gets none
  Real least_second = 0;  ///< second-order coefficient everywhere
  Real fourth = 0;
  Real least_convected = 0;  ///< floor on the speed of shear and entropy waves, over the fastest wave's
  Real least_acoustic = 0;   ///< the same for the slower acoustic wave
  Real floor_rise = 0;       ///< of both, per unit of the second-order coefficient that is sensed
  Real stiffness = 0;        ///< the time step is cut by 1 + this times the second-order coefficient
  /// In viscous flow `least_convected` would swamp a boundary layer. Across a thin cell it falls to the first
  /// of these, plus the second times the cell's thickness over its length.
  Real least_across = 0;
  Real thinning = 0;
  Real most_sensed = most_second_order;  ///< in viscous flow; 0.5 is first-order upwinding
  Real recoil = 0;  ///< coarse meshes only: extra pressure on a wall per unit of mass flux into it
  /// In inviscid flow what is sensed rises by this many times itself from Mach 0.84 to 1.1, and `stiffness`
  /// by half as many. That lessens a shock's ringing; at a subsonic nose it would raise a sawtooth.
  Real supersonic = 0;

  /// Whether it needs none of the terms that only coarse meshes and a gentle start use, in this kind of flow.
  bool plain(bool viscous) const {
    return least_second == 0 && recoil == 0 && (viscous || (shear == 0 && floor_rise == 0));
  }

  friend bool operator==(const Dissipation&, const Dissipation&) = default;
};

/// What a unit of eddy diffusion counts for in the time step, beside a unit of wave speed.
inline constexpr float diffusion_weight = 6;

/// A net inflow to a node, and the sum over its edges of (wave speed times area) squared, for its time step.
template <class T>
struct Residual {
  Conserved<T> net;
  T weight{};
};

/// Adds the edge that leaves a node towards higher indices, and the one that reaches it from lower ones.
template <class T>
BLADEROW_INLINE void add_edges(Residual<T>& sum, const Residual<T>& above, const Residual<T>& below) {
  sum.net = sum.net + (above.net - below.net);
  sum.weight = sum.weight + (above.weight + below.weight);
}

/// The edge from node a to node b.
template <class T>
struct Edge {
  Vector3<T> face;  ///< area vector of a face that it pierces, for the direction
  T area;           ///< of the surface between the two nodes' volumes
  T inner_a;        ///< 1, or 0 where the mesh ends at a, so that the node before it is extrapolated
  T inner_b;
  T sweep;         ///< of `face`, for a pitchwise edge of a moving row
  T mixing;        ///< for Diffusing::span, eddy viscosity over length; in viscous flow, Viscous::diffusion
  T streamwise{};  ///< for Diffusing::across, the `area` of the streamwise edge that leaves a
};

/// What an edge passes besides its smoothing. The last two are viscous flow's, along and across the stream.
enum class Diffusing { none, span, along, across };

/// The flux from b into a. `before` and `after` are the next nodes along the line. `Plain` promises
/// Dissipation::plain().
template <bool Moving, Diffusing Kind, bool Plain = false, class T, class Real>
BLADEROW_INLINE Residual<T> edge_flux(const Gas<Real>& gas, const Dissipation<Real>& rule,
                                      const Node<T>& before, const Node<T>& a, const Node<T>& b,
                                      const Node<T>& after, const Edge<T>& edge) {
  constexpr bool viscous = Kind == Diffusing::along || Kind == Diffusing::across;
  const T of_a = T(2) * edge.inner_a + edge.inner_b;
  const T of_b = T(2) * edge.inner_b + edge.inner_a;
  const auto third = [&](const auto& w, const auto& x, const auto& y, const auto& z) BLADEROW_LAMBDA {
    return of_a * x - edge.inner_a * w - of_b * y + edge.inner_b * z;
  };
  const T rough_pressure = third(before.pressure, a.pressure, b.pressure, after.pressure);
  const Vector3<T> rough_velocity = third(before.velocity, a.velocity, b.velocity, after.velocity);
  const T rough_enthalpy = third(before.enthalpy, a.enthalpy, b.enthalpy, after.enthalpy);

  const T rise = b.pressure - a.pressure;
  const Vector3<T> shear = b.velocity - a.velocity;
  const T heating = b.enthalpy - a.enthalpy;
  const T density = T(0.5F) * (a.density + b.density);
  const Vector3<T> velocity = a.velocity + T(0.5F) * shear;
  const T enthalpy = a.enthalpy + T(0.5F) * heating;
  const T sound_squared = sound_speed_squared(gas, velocity, enthalpy);
  const T compliance = inverse(sound_squared);

  // The differences that are damped: second * (first difference) - fourth * (third difference).
  T keenness(1);
  if constexpr (!viscous) {
    const T onset = T(2) * dot(velocity, velocity) * compliance - T(Real(1.4));
    keenness = keenness + T(rule.supersonic) * smaller(larger(onset, T(0)), T(1));
  }
  T reading = keenness *
              (T(rule.shock) * magnitude(rough_pressure) * compliance * inverse(density) - T(rule.threshold));
  // A thin cell lies in a boundary layer, across which the velocity is meant to change sharply.
  T stoutness(1);
  if constexpr (Kind == Diffusing::across)
    stoutness = smaller(edge.streamwise * inverse(edge.area + T(1e-30F)), T(1));
  if constexpr (!Plain || viscous)
    reading = reading + T(rule.shear) * stoutness * dot(rough_velocity, rough_velocity);
  const T sensed = smaller(larger(reading, T(0)), T(viscous ? rule.most_sensed : most_second_order));
  const T second = Plain ? sensed : larger(sensed, T(rule.least_second));
  const T fourth = larger(T(rule.fourth) - second, T(0));
  const T d_pressure = second * rise - fourth * rough_pressure;
  const Vector3<T> d_velocity = second * shear - fourth * rough_velocity;
  const T d_enthalpy = second * heating - fourth * rough_enthalpy;

  const T unit = inverse_root(dot(edge.face, edge.face));
  T through = dot(velocity, edge.face);
  if constexpr (Moving) through = through - edge.sweep;
  through = through * unit;
  const T d_through = dot(d_velocity, edge.face) * unit;

  // Each wave is damped in proportion to its own speed. For the acoustic pair, |M| = slope M + offset.
  const Waves<T> waves = acoustic_waves(gas, through, sound_squared);
  const T fastest = magnitude(waves.drift) + waves.spread;
  const auto floor_at = [&](T part) BLADEROW_LAMBDA {
    return (Plain && !viscous ? part : smaller(part + T(rule.floor_rise) * sensed, T(1))) * fastest;
  };
  const T least = floor_at(T(rule.least_acoustic));
  T least_convected(rule.least_convected);
  if constexpr (Kind == Diffusing::across)
    least_convected = smaller(T(rule.least_across) + T(rule.thinning) * stoutness, least_convected);
  const T forward = larger(magnitude(waves.drift + waves.spread), least);
  const T backward = larger(magnitude(waves.drift - waves.spread), least);
  const T slope = T(0.5F) * (forward - backward) * inverse(waves.spread);
  const T offset = T(0.5F) * (forward + backward) - slope * waves.drift;
  const T convected = larger(magnitude(through), floor_at(least_convected));

  const T d_heat = density * (d_enthalpy - dot(velocity, d_velocity)) - d_pressure;  // rho T ds
  const T mass = edge.area * (slope * density * d_through +
                              compliance * ((slope * through + offset * T(gas.inverse_slowing)) * d_pressure -
                                            T(gas.gamma - 1) * convected * d_heat));
  const T push =
      edge.area * unit * (slope * d_pressure + density * (slope * through + offset - convected) * d_through);
  const T drag = edge.area * density * convected;

  // Energy goes with the mass, so that a uniform stagnation enthalpy (or rothalpy) stays uniform.
  Residual<T> flux{
      {mass, mass * velocity + drag * d_velocity + push * edge.face, mass * enthalpy + drag * d_enthalpy},
      edge.area * fastest * (T(1) + T(rule.stiffness / 2) * (keenness + T(1)) * second)};
  if constexpr (Moving) flux.net.energy = flux.net.energy + push * edge.sweep;
  if constexpr (viscous) {
    flux.net.momentum = flux.net.momentum + edge.mixing * shear;
    flux.net.energy = flux.net.energy + edge.mixing * heating;
    flux.weight = flux.weight + T(diffusion_weight) * edge.mixing * inverse(density);
  } else if constexpr (Kind == Diffusing::span) {
    const T diffusion = edge.area * edge.mixing;
    flux.net.momentum = flux.net.momentum + (density * diffusion) * shear;
    flux.net.energy = flux.net.energy + (density * diffusion) * heating;
    flux.weight = flux.weight + T(diffusion_weight) * diffusion;
  }
  flux.weight = flux.weight * flux.weight;
  return flux;
}

}  // namespace bladerow
