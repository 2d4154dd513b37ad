#pragma once

#include <span>

#include "bc/outlet.hpp"
#include "src/solver/control.hpp"

// A throttled outlet. Pressures are the hub's and flows are as quoted in the results, both in SI.
namespace bladerow {

/// The throttle through an operating point of a machine whose largest relative Mach number is `mach`. It is a
/// few times as steep as the machine's own line is between choke and stall.
Throttle throttle_through(const Case& setup, double pressure, double flow, double mach);

OutletRule throttle_rule(const Case& setup, const Throttle& throttle, const Block& first_row,
                         const Block& last_row);

/// Whether the flow, in or out, has been under `least` in each of the last `count` samples.
bool stays_under(std::span<const HistorySample> samples, double least, std::size_t count);

/// Closes a throttle in steps until the pressure is the one wanted. A speed line bends downwards, so no step
/// goes past that point, and the flow is never asked for more than it can give.
struct Approach {
  Throttle throttle;  ///< of no slope when not in use
  double last_pressure = 0;
  double last_flow = 0;
  bool tried = false;

  bool active() const { return throttle.slope > 0; }

  /// Takes the flow that has settled at the present setting, and ends the approach once that is near enough.
  /// False if the pressure has passed its peak short of the one wanted.
  bool close(double flow, double wanted_pressure);
};

}  // namespace bladerow
