#pragma once

#include "bc/outlet.hpp"

// Each side of a mixing plane compares its line's fluxes with the other side's over the same part of the
// span, and sends in the waves that remove the difference. Once they vanish, both sides pass the same fluxes.
namespace bladerow {

/// The uniform state that has a line's fluxes. Where the flow all but stops there is none, and the area
/// average takes over, at the speed that still carries the line's mass flux.
BLADEROW_INLINE LineState mixed_out(const Gas<double>& gas, const LineSums& sums) {
  const LineMean mean(gas, sums);
  const double g = gas.gamma;
  const double mass = sums.of[Integral::mass_flux];
  const double trust = bounded(20 * mean.u / std::sqrt(gas.slowing * mean.sound_squared) - 0.5, 0.0, 1.0);
  const double area = sums.of[Integral::area];
  const auto carrying = [&](LineState state) {
    state.u = mass / (area * density_of(gas, state.pressure, state.entropy));
    return state;
  };
  if (!(trust > 0 && mass > 0)) return carrying(mean);
  const double v = sums.of[Integral::pitchwise_flux] / mass;
  const double w = sums.of[Integral::spanwise_flux] / mass;
  const double impulse = (sums.of[Integral::axial_flux] + area / g) / mass;
  const double enthalpy = 1 + (g - 1) * (sums.of[Integral::energy_flux] / mass - (v * v + w * w) / 2);
  const double gap = std::sqrt(larger(g * g * impulse * impulse - 2 * (g + 1) * enthalpy, 0.0));
  const double u = (g * impulse + (mean.u * mean.u > mean.sound_squared ? gap : -gap)) / (g + 1);
  const double pressure = (sums.of[Integral::axial_flux] - mass * u) / area;
  const LineState mixed{u, v, w, pressure, entropy_of(gas, pressure, mass / (area * u))};
  return trust < 1 ? carrying(trust * mixed + (1 - trust) * mean) : mixed;
}

/// The other side's mixed-out state beside a line, less the line's own.
template <class Team>
BLADEROW_INLINE LineState mismatch(const Team& team, const Gas<double>& gas, const LineSums& own,
                                   const LinePlace& place, const LineSums* others,
                                   const LinePlace* other_places, int other_lines) {
  const LineSums beside = team.template sum<Integral::count>(other_lines, [&](int line) {
    const LinePlace& other = other_places[line];
    const double overlap = smaller(place.high, other.high) - larger(place.low, other.low);
    LineSums part;
    if (overlap <= 0) return part;
    for (int n = 0; n < Integral::count; ++n)
      part.of[n] = others[line].of[n] * overlap / (other.high - other.low);
    if (place.radius > 0) part.of[Integral::pitchwise_flux] *= other.radius / place.radius;
    for (const int flux :
         {Integral::mass_flux, Integral::pitchwise_flux, Integral::spanwise_flux, Integral::energy_flux})
      part.of[flux] *= other.whole / place.whole;
    return part;
  });
  return mixed_out(gas, beside) - mixed_out(gas, own);
}

/// The mass average of the turbulence model's variable on the other side, beside a line.
template <class Team>
BLADEROW_INLINE double eddy_beside(const Team& team, const LinePlace& place, const LineSums* others,
                                   const LinePlace* other_places, int other_lines) {
  const Sums<2> sum = team.template sum<2>(other_lines, [&](int line) {
    const LinePlace& other = other_places[line];
    const double overlap = larger(smaller(place.high, other.high) - larger(place.low, other.low), 0.0);
    return Sums<2>{
        {overlap * others[line].of[Integral::mass_eddy] / others[line].of[Integral::mass], overlap}};
  });
  return sum.of[0] / sum.of[1];
}

/// The part of a mismatch that enters the row downstream of the plane.
BLADEROW_INLINE LineState entering_downstream(const LineMean& mean, const LineState& difference) {
  if (mean.u > 0 && mean.u * mean.u > mean.sound_squared) return difference;
  const double u = (difference.pressure + mean.z.along * difference.u) / (mean.z.along + mean.z.against);
  return {u, difference.v, difference.w, mean.z.against * u, difference.entropy};
}

/// The part that enters the row upstream. Shear and entropy matter there only where the flow runs backwards.
BLADEROW_INLINE LineState entering_upstream(const LineMean& mean, const LineState& difference) {
  const double wave = difference.pressure - mean.z.against * difference.u;
  const LineState change = upstream_wave(mean, wave * mean.z.along / (mean.z.along + mean.z.against));
  return mean.u > 0 ? change : change + LineState{0, difference.v, difference.w, 0, difference.entropy};
}

/// What a node adds to its non-reflecting change where its line's flow stops or runs backwards, as it does at
/// the casing behind an impeller, so that all that enters is even along the pitch. At an even pressure
/// instead, nothing would limit the total pressure of what flows back into the row upstream, and jets would
/// grow.
BLADEROW_INLINE LineState evening(const LineMean& mean, const LineState& departure, int end) {
  if (end == 0) return entering_downstream(mean, {-departure.u, 0, 0, -departure.pressure, 0});
  return entering_upstream(mean, {-departure.u, 0, 0, -departure.pressure, 0}) +
         upstream_wave(mean, departure.pressure) -
         LineState{0, departure.v, departure.w, 0, departure.entropy};
}

}  // namespace bladerow
