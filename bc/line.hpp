#pragma once

#include "bc/characteristic.hpp"

// One pitchwise line of an inlet, outlet or mixing plane. The conditions work on lines, in double precision.
namespace bladerow {

/// A state, or a change in one, with its velocity through the plane (u), pitchwise (v) and along the plane
/// (w).
struct LineState {
  double u = 0;
  double v = 0;
  double w = 0;
  double pressure = 0;  ///< as in Node
  double entropy = 0;   ///< over cp, from the inlet's

  friend BLADEROW_INLINE LineState operator+(const LineState& a, const LineState& b) {
    return {a.u + b.u, a.v + b.v, a.w + b.w, a.pressure + b.pressure, a.entropy + b.entropy};
  }
  friend BLADEROW_INLINE LineState operator*(double s, const LineState& a) {
    return {s * a.u, s * a.v, s * a.w, s * a.pressure, s * a.entropy};
  }
  friend BLADEROW_INLINE LineState operator-(const LineState& a, const LineState& b) { return a + -1 * b; }
};

BLADEROW_INLINE double entropy_of(const Gas<double>& gas, double pressure, double density) {
  return std::log(pressure_ratio(gas, pressure)) / gas.gamma - std::log(density);
}

BLADEROW_INLINE double density_of(const Gas<double>& gas, double pressure, double entropy) {
  return std::exp(std::log(pressure_ratio(gas, pressure)) / gas.gamma - entropy);
}

/// Integrals along a line: of area; of the fluxes; over area; and weighted by the size of the mass flux.
struct Integral {
  enum : int {
    area,
    mass_flux,
    axial_flux,
    pitchwise_flux,
    spanwise_flux,
    energy_flux,
    density,
    u,
    v,
    w,
    pressure,
    entropy,
    rothalpy,
    swirl_pressure,  ///< rho v^2
    mass,
    mass_u,
    mass_v,
    mass_w,
    mass_enthalpy,
    mass_total_pressure,  ///< over the inlet's
    mass_eddy,            ///< the turbulence model's variable
    count
  };
};
using LineSums = Sums<Integral::count>;

/// A line's area averages, about which its conditions are linearised.
struct LineMean : LineState {
  double density = 0;
  double rothalpy = 0;
  double sound_squared = 0;
  Impedances<double> z{};  ///< along +x

  BLADEROW_INLINE LineMean(const Gas<double>& gas, const LineSums& sums) {
    const double per_area = 1 / sums.of[Integral::area];
    u = sums.of[Integral::u] * per_area;
    v = sums.of[Integral::v] * per_area;
    w = sums.of[Integral::w] * per_area;
    pressure = sums.of[Integral::pressure] * per_area;
    entropy = sums.of[Integral::entropy] * per_area;
    density = sums.of[Integral::density] * per_area;
    rothalpy = sums.of[Integral::rothalpy] * per_area;
    sound_squared = pressure_ratio(gas, pressure) / density;
    z = impedances(gas, density, u, sound_squared);
  }
};

/// Where a line lies.
struct LinePlace {
  double radius = 0;  ///< 0 in a linear cascade
  double frame = 0;   ///< the row's speed here
  double slope = 0;   ///< of the mesh: w over u
  double low = 0;     ///< the fractions of the plane's area between which it lies
  double high = 0;
  double pressure_ratio = 0;  ///< at an outlet, over the hub's; 0 for radial equilibrium
  Vec2 normal{1, 0};          ///< the axial and radial parts of the direction of u
  /// The area of a plane that is not flat, per unit of pitch. Two rows' facets give it slightly different
  /// ones.
  double whole = 1;
};

}  // namespace bladerow
