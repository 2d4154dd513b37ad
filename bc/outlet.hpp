#pragma once

#include "bc/line.hpp"

namespace bladerow {

/// The outlet holds a pitchwise mean pressure at the hub, or else seeks a mass flow.
struct OutletRule {
  double pressure = 0;   ///< as in Node
  double mass_flow = 0;  ///< of one passage; 0 to hold the pressure
  double throttle = 0;   ///< the pressure held gains this times the flow of one passage
  friend bool operator==(const OutletRule&, const OutletRule&) = default;
};

/// The rise in pressure from line k - 1 to line k under simple radial equilibrium.
BLADEROW_INLINE double equilibrium_rise(const LineSums* sums, const LinePlace* places, int k) {
  if (k == 0 || places[k].radius == 0) return 0;
  const auto gradient = [&](int line) {
    return sums[line].of[Integral::swirl_pressure] / (sums[line].of[Integral::area] * places[line].radius);
  };
  return (gradient(k - 1) + gradient(k)) / 2 * (places[k].radius - places[k - 1].radius);
}

/// A change in pressure made by the wave that runs upstream alone.
BLADEROW_INLINE LineState upstream_wave(const LineMean& mean, double rise) {
  return {-rise / mean.z.along, 0, 0, rise, 0};
}

/// The change that takes line k to its pressure.
template <class Team>
BLADEROW_INLINE LineState outlet_change(const Team& team, const Gas<double>& gas, const OutletRule& rule,
                                        const LineSums* sums, const LinePlace* places, int lines, int k,
                                        const LineMean& mean) {
  const Sums<3> plane = team.template sum<3>(lines, [&](int line) {
    return Sums<3>{{line <= k ? equilibrium_rise(sums, places, line) : 0, sums[line].of[Integral::mass_flux],
                    sums[line].of[Integral::area]}};
  });
  double hub = rule.pressure;
  if (rule.mass_flow > 0) {
    // The wave that would remove the excess flow. A target beyond choke lowers the pressure only gently.
    const LineMean first(gas, sums[0]);
    const double excess = bounded(plane.of[1] - rule.mass_flow, -0.03 * rule.mass_flow, 0.2 * rule.mass_flow);
    hub = first.pressure + excess / plane.of[2] * first.z.along / first.density;
  } else if (rule.throttle > 0) {
    // The wave that lands on the throttle's line, given that it takes flow away as it adds pressure.
    const LineMean first(gas, sums[0]);
    const double stiffness = rule.throttle * plane.of[2] * first.density / first.z.along;
    hub = first.pressure + (rule.pressure + rule.throttle * plane.of[1] - first.pressure) / (1 + stiffness);
  }
  const double given = places[k].pressure_ratio;
  const double rise = given > 0 ? (given - 1) * (1 / gas.gamma + hub) : plane.of[0];
  return upstream_wave(mean, hub + rise - mean.pressure);
}

}  // namespace bladerow
