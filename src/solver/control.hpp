#pragma once

#include <functional>
#include <optional>
#include <string>

#include "io/solution.hpp"

namespace bladerow {

/// How a caller steers and watches a solve. Every member is optional.
struct SolveControl {
  /// Take exactly this many fine-mesh steps, with no coarse-mesh start-up.
  std::optional<long> steps;

  /// Start from this flow, which must have the new mesh's node counts. If its restart data fits the case,
  /// the run continues it exactly; its history and step count carry on either way.
  const Solution* start = nullptr;

  /// Whether to fill Solution::restart. It is as large as the flow, or twice that.
  bool keep_restart = true;

  std::function<void(const HistorySample&)> on_sample;
  std::function<void(const std::string&)> on_note;

  /// Called with a restartable result every output.checkpoint_seconds.
  std::function<void(const Solution&)> on_checkpoint;

  /// Polled between cycles; true ends the run as interrupted.
  std::function<bool()> should_stop;
};

}  // namespace bladerow
