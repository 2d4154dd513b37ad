#pragma once

#include <optional>

#include "src/solver/extrapolation.hpp"
#include "src/solver/throttle.hpp"

// Between a backend's state and a Solution. With several ranks a Solution holds one rank's slabs, ghosts
// included.
namespace bladerow {

/// Where a run stands, besides its flow.
struct Progress {
  long steps = 0;                ///< on the finest mesh, since it was given a flow
  long gentle_start = 0;         ///< 1 if those steps began from the plain first guess
  long caution = 0;              ///< as in choose_settings
  std::size_t first_sample = 0;  ///< of those in the history that belong to this operating point
  double choked_pressure = 0;    ///< held once a mass-flow target has proved beyond choke; else 0
  long easing = 0;               ///< 1 while the caution is only for the start, and is still to be given up
  Approach approach;
  Extrapolation extrapolation;
};

/// The flow in SI units, with the boundary states on the ends.
std::vector<BlockFlow> flow_in_si(const Problem& problem, const Settings& settings,
                                  std::vector<RowState> rows);

/// Solution::extra, from the rows' turbulence and their ViscousReport.
std::vector<NodeArrays> viscous_in_si(const Problem& problem, std::vector<RowState>& rows,
                                      std::vector<BlockFlow> reports);

/// Those that a backend holds for Extrapolation, oldest first.
using HeldFlows = std::vector<std::vector<RowState>>;

/// All that a run needs to go on bit for bit.
RestartData restart_data(const Problem& problem, const Settings& settings, const std::vector<RowState>& rows,
                         const Progress& progress, const HeldFlows& held);

struct StoredStart {
  std::vector<RowState> rows;
  std::optional<Progress> progress;  ///< only if this continues the stored run
  HeldFlows held;
};

/// `settings` are those of a fresh run.
StoredStart stored_start(const Problem& problem, const Settings& settings, const Solution& start);

/// The row over whose held nodes a restart array lies, if it does.
std::optional<std::size_t> row_of_node_array(const std::string& name);

/// Whether a restart array has a half for a row's inlet, which the first rank knows, and a half for its
/// outlet, which the last does. Any other array is the same on every rank.
bool is_end_array(const std::string& name);

}  // namespace bladerow
