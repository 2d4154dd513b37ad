#pragma once

#include <span>
#include <vector>

#include "src/solver/backend.hpp"

namespace bladerow {

/// The figures of history.csv that come from the flow. `mach` scales the residual.
HistorySample make_sample(const Problem& problem, const Settings& settings, const Reading& reading,
                          double mach);

/// The pressure, as in Node, that the outlet's rule would have to hold to match this reading.
double back_pressure(const Reading& reading);

/// Whether the figures have stopped moving, in a run whose samples so far are these. `tolerance` multiplies
/// the drift that is allowed. docs/numerics.md gives the rule.
bool has_settled(std::span<const HistorySample> samples, const Settings& settings, double tolerance);

/// Whether a coarse mesh's flow is good enough to start the next from.
bool is_roughly_settled(std::span<const HistorySample> samples, const Settings& settings);

/// Whether the residual has stopped falling, or has risen again, well above rounding.
bool has_stalled(std::span<const HistorySample> samples, const Settings& settings);

/// Whether it has, and the figures show no sign of settling in spite of that.
bool needs_caution(std::span<const HistorySample> samples, const Settings& settings);

/// Whether the flow has stopped rising short of its target.
bool has_choked(std::span<const HistorySample> samples, double target);

/// The mean and amplitude of each figure over the last quarter of the run.
std::vector<Oscillation> oscillations(std::span<const HistorySample> samples);

}  // namespace bladerow
