#pragma once

#include <span>

#include "physics/blend.hpp"
#include "src/solver/backend.hpp"

namespace bladerow {

/// Reduced rank extrapolation. From a few flows at equal intervals it finds the blend that would change
/// least, which takes out the slowest modes: sound ringing in a passage, a separation that breathes, or a
/// long machine that fills as one volume. A steady flow is left as it is.
struct Extrapolation {
  bool on = false;
  long first_step = 0;  ///< of the flows that the backend holds
  int held = 0;

  /// Whether a case's scheme allows it, and its mesh is small enough to be held several times over.
  static bool suits(const Case& setup);

  /// To be called between readings on the finest mesh. Has the backend hold its flow when one is due.
  void visit(const Problem& problem, Backend& backend, long step);
};

/// Blend::weights, from the products on every plane of every row.
std::array<double, earlier_flows> blend_weights(std::span<const ChangeProducts> planes);

}  // namespace bladerow
