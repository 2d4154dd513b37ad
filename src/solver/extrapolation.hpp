#pragma once

#include "src/solver/backend.hpp"

namespace bladerow {

/// Reduced rank extrapolation. From a few flows at equal intervals it finds the blend that would change
/// least, which takes out the slowest modes: sound ringing in a nearly choked passage, a separation that
/// breathes, or a long machine that fills as one volume. A steady flow is left as it is.
struct Extrapolation {
  static constexpr std::size_t most_flows = 6;

  bool on = false;
  long first_step = 0;  ///< of those flows
  std::vector<std::vector<RowState>> flows;

  /// Whether a case gains more from it than copying its flows to the host costs.
  static bool suits(const Case& setup);

  /// To be called between readings on the finest mesh. It takes the backend's flow when one is due, and when
  /// it has enough, puts a better one in its place.
  void visit(const Problem& problem, Backend& backend, long step);
};

}  // namespace bladerow
