#include "src/solver/throttle.hpp"

#include <algorithm>

#include "src/solver/scales.hpp"

namespace bladerow {

Throttle throttle_through(const Case& setup, double pressure, double flow, double mach) {
  // In slow flow the pressures that matter are a few dynamic heads, not the whole pressure.
  const double slope = std::min(1.5, 2 * setup.gas.gamma * mach * mach) * pressure / flow;
  return {pressure - slope * flow, slope};
}

OutletRule throttle_rule(const Case& setup, const Throttle& throttle, const Block& first_row,
                         const Block& last_row) {
  const Scales scales(setup);
  const double flow_unit =
      scales.density * scales.speed * passages(first_row) * first_row.pitch / last_row.pitch;
  const double total = setup.inlet.total_pressure;
  return {(throttle.shut_pressure / total - 1) / scales.gamma, 0,
          throttle.slope * flow_unit / (scales.gamma * total)};
}

bool stays_under(std::span<const HistorySample> samples, double least, std::size_t count) {
  return samples.size() >= count &&
         std::ranges::all_of(samples.last(count), [&](const HistorySample& sample) {
           return std::min(sample.mass_flow_in, sample.mass_flow_out) < least;
         });
}

bool Approach::close(double flow, double wanted_pressure) {
  constexpr double near_enough = 5e-4;  // all as parts of the flow
  constexpr double telling_change = 2e-3;
  constexpr double longest_step = 0.03;
  const double pressure = throttle.shut_pressure + throttle.slope * flow;
  const double gap = wanted_pressure - pressure;
  if (std::abs(gap) < near_enough * throttle.slope * flow) {
    throttle = {};
    return true;
  }
  double aim = flow;
  if (last_flow > 0 && std::abs(last_flow - flow) > telling_change * flow) {
    const double steepness = (pressure - last_pressure) / (last_flow - flow);
    if (steepness <= 0 && gap > 0) return false;
    if (steepness > 0) aim -= std::clamp(gap / steepness, -longest_step * flow, longest_step * flow);
  }
  if (last_flow == 0 || aim != flow) {
    last_pressure = pressure;
    last_flow = flow;
  }
  throttle.shut_pressure = wanted_pressure - throttle.slope * aim;
  return true;
}

}  // namespace bladerow
