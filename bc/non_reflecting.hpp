#pragma once

#include "bc/line.hpp"

// The pitchwise variation on a plane that lets the blades' steady field run on without reflection (after
// Giles). In the row's frame, with turning = rho (u dv - v du), a field that comes from downstream has
// turning = B dp, and one from upstream turning = -B dp. B is sign(v) sqrt(M^2 - 1) in supersonic flow, and
// sqrt(1 - M^2) times the Hilbert transform in subsonic flow.
namespace bladerow {

struct Harmonics {
  double u = 0;
  double v = 0;           ///< in the row's frame
  double subsonic = 0;    ///< the factor on the Hilbert transform in B
  double supersonic = 0;  ///< the plain factor
  double strength = 0;    ///< 1, falling to 0 as the line's flow stops, where the relation means nothing

  BLADEROW_INLINE Harmonics(const Gas<double>& gas, const LineMean& mean, double frame)
      : u(mean.u), v(mean.v - frame) {
    const double mach_squared = (u * u + v * v) / mean.sound_squared;
    const double size = std::sqrt(magnitude(1 - mach_squared));
    subsonic = mach_squared < 1 ? size : 0;
    supersonic = mach_squared < 1 ? 0 : (v < 0 ? -size : size);
    strength = bounded(20 * u / std::sqrt(gas.slowing * mean.sound_squared) - 0.5, 0.0, 1.0);
  }

  BLADEROW_INLINE double turning(const LineMean& mean, const LineState& departure) const {
    return mean.density * (u * departure.v - v * departure.u);
  }

  /// What an outlet takes the Hilbert transform of: the part of `turning` that the entering wave cannot
  /// change.
  BLADEROW_INLINE double leaving(const LineMean& mean, const LineState& departure) const {
    return turning(mean, departure) - mean.density * v / mean.z.along * departure.pressure;
  }

  /// The departure from the mean pressure that an outlet node should have.
  BLADEROW_INLINE double outlet_pressure(const LineMean& mean, double wave, double transformed) const {
    const double local = mean.density * v / mean.z.along + supersonic;
    return strength * (subsonic * transformed - local * wave) /
           larger(local * local + subsonic * subsonic, 0.1);
  }

  /// The change at an inlet node towards uniform entropy, rothalpy and spanwise velocity, and the right
  /// turning.
  BLADEROW_INLINE LineState inlet_change(const Gas<double>& gas, const LineMean& mean,
                                         const LineState& departure, double rothalpy_departure,
                                         double transformed_pressure) const {
    const double z = mean.z.against;
    const double stiffness = mean.density * (u * u + v * v) + z * magnitude(u) + 1e-30;
    const double gain = v * z * subsonic / stiffness;
    const double excess =
        (turning(mean, departure) - subsonic * transformed_pressure - supersonic * departure.pressure) /
        (1 + gain * gain);
    const double energy =
        mean.sound_squared / (gas.gamma - 1) * departure.entropy + mean.w * departure.w - rothalpy_departure;
    const double per_stiffness = strength / (stiffness + v * z * supersonic);
    const double du = (mean.density * u * energy + v * excess) * per_stiffness;
    const double dv =
        ((mean.density * v + supersonic * z) * energy - (u + z / mean.density) * excess) * per_stiffness;
    return {du, dv - (1 - strength) * departure.v, -departure.w, z * du, -departure.entropy};
  }
};

}  // namespace bladerow
