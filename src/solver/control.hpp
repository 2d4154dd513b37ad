#pragma once

#include <functional>
#include <optional>
#include <string>

#include "io/solution.hpp"

namespace bladerow {

/// A valve behind the outlet, in SI. It holds the hub's pressure on a line that rises with the mass flow, and
/// so crosses both the steep and the flat part of a compressor's speed line.
struct Throttle {
  double shut_pressure = 0;  ///< at no flow
  double slope = 0;

  double flow_at(double pressure) const { return (pressure - shut_pressure) / slope; }
};

/// An operating point that may well have no steady flow, and so is given up early.
struct Trial {
  Throttle throttle;      ///< in place of the case's outlet condition
  double least_flow = 0;  ///< a flow that stays under this has stalled
  long most_steps = 0;
  int extra_smoothing = 0;  ///< the most that it may fall back on, as in the record's settings
};

/// How a caller steers and watches a solve. Every member is optional.
struct SolveControl {
  /// Take exactly this many fine-mesh steps, with no coarse-mesh start-up.
  std::optional<long> steps;

  /// Start from this flow, which must have the new mesh's node counts. If its restart data fits the case,
  /// the run continues it exactly; its history and step count carry on either way.
  const Solution* start = nullptr;

  /// Whether to fill Solution::restart. It is as large as the flow, or twice that.
  bool keep_restart = true;

  std::optional<Trial> trial;

  std::function<void(const HistorySample&)> on_sample;
  std::function<void(const std::string&)> on_note;

  /// Called with a restartable result every output.checkpoint_seconds.
  std::function<void(const Solution&)> on_checkpoint;

  /// Polled between cycles; true ends the run as interrupted.
  std::function<bool()> should_stop;
};

}  // namespace bladerow
