#pragma once

#include "bc/line.hpp"

namespace bladerow {

/// What the case asks of one line of the inlet. Pressure and temperature are over the free stream's.
struct InletLine {
  double total_pressure = 1;
  double total_temperature = 1;
  double tangent = 0;        ///< of the flow angle
  double swirl = 0;          ///< a pitchwise velocity added to that; one of the two is 0
  double speed_ratio = 1;    ///< over the free stream's speed
  bool holds_speed = false;  ///< whether the total pressure is instead that which gives `speed_ratio`
  double mach = 0;           ///< only for an inflow whose axial part is supersonic
  double eddy = 0;           ///< the turbulence model's variable
};

/// The whole state of such an inflow.
BLADEROW_INLINE LineState supersonic_inflow(const Gas<double>& gas, const InletLine& inlet, double slope) {
  const double g = gas.gamma;
  const double temperature = 1 / (1 + (g - 1) / 2 * inlet.mach * inlet.mach);
  const double squared = inlet.mach * inlet.mach * temperature * inlet.total_temperature;
  const double meridional =
      std::sqrt(larger(squared - inlet.swirl * inlet.swirl, 0.0) / (1 + inlet.tangent * inlet.tangent));
  const double u = meridional / std::sqrt(1 + slope * slope);
  return {u, inlet.swirl + inlet.tangent * meridional, slope * u,
          (inlet.total_pressure * std::pow(temperature, g / (g - 1)) - 1) / g,
          std::log(inlet.total_temperature) - (g - 1) / g * std::log(inlet.total_pressure)};
}

/// One Newton step of the line's mass averages towards the inlet's stagnation state and direction, which
/// leaves the wave that runs upstream alone.
BLADEROW_INLINE LineState inlet_change(const Gas<double>& gas, const InletLine& inlet, double slope,
                                       const LineSums& sums, const LineMean& mean) {
  const double exponent = (gas.gamma - 1) / gas.gamma;
  const double per_mass = 1 / sums.of[Integral::mass];
  const double u = sums.of[Integral::mass_u] * per_mass;
  const double v = sums.of[Integral::mass_v] * per_mass;
  const double w = sums.of[Integral::mass_w] * per_mass;
  const double total_temperature = 1 + (gas.gamma - 1) * sums.of[Integral::mass_enthalpy] * per_mass;

  double wanted_pressure = inlet.total_pressure;
  if (inlet.holds_speed) {
    const double pressure = pressure_ratio(gas, mean.pressure);
    const double drop = larger(1 - std::pow(pressure, exponent), 0.0);
    const double local = inlet.speed_ratio * inlet.speed_ratio * drop / inlet.total_temperature;
    wanted_pressure = smaller(pressure, 1.0) * std::pow(1 - local, -1 / exponent);
  }

  LineState change;
  change.entropy = std::log(inlet.total_temperature / total_temperature) -
                   exponent * std::log(wanted_pressure / (sums.of[Integral::mass_total_pressure] * per_mass));
  const double forward = larger(u, 0.0);
  const double tangent = inlet.tangent * std::sqrt(1 + slope * slope);
  change.v = inlet.swirl + tangent * forward - v;
  change.w = slope * forward - w;
  const double energy =
      (inlet.total_temperature - total_temperature - mean.sound_squared * change.entropy) / (gas.gamma - 1);
  change.u = (energy - v * change.v - w * change.w) /
             (mean.z.against / mean.density + forward * (1 + tangent * tangent + slope * slope));
  // The axial part must stay subsonic, or the inlet would no longer hear from the blades.
  change.u = smaller(change.u, 0.97 * std::sqrt(mean.sound_squared) - mean.u);
  change.v += tangent * change.u;
  change.w += slope * change.u;
  change.pressure = mean.z.against * change.u;
  return change;
}

}  // namespace bladerow
