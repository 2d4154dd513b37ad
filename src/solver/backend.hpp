#pragma once

#include <array>
#include <vector>

#include "bc/line.hpp"
#include "io/solution.hpp"
#include "physics/viscosity.hpp"
#include "src/solver/levels.hpp"
#include "src/solver/settings.hpp"

namespace bladerow {

/// All that a backend is built from. What it points to must outlive the backend.
struct Problem {
  const Case* setup = nullptr;
  std::vector<Level> levels;
  double eddy_viscosity = 0;  ///< spanwise, over the inlet's stagnation sound speed
  double tip_mixing = 0;      ///< the same near a tip gap, per metre of gap
  int rank = 0;               ///< of this process among those that share the mesh
  int ranks = 1;
  std::vector<double>
      diffusing;  ///< for each row: 1 if it slows the flow, falling to 0 for one that speeds it up
  Fluid<double> fluid;
  double inlet_pressure_ratio = 1;  ///< static over total, in the first guess
  double inlet_viscosity = 0;       ///< kinematic, likewise

  Slab slab(int level, std::size_t row) const { return levels[level][row].slab(rank, ranks); }
  Block block(int level, std::size_t row) const {
    return levels[level][row].block(slab(level, row).begin, slab(level, row).end);
  }
};

/// The solver's variables on the slab that a rank holds of one row, at Shape::index.
struct RowState {
  BlockFlow nodes;
  BlockFlow history;  ///< empty if the next step does not need it
  BlockFlow outside;  ///< as in Ends; if empty, the ends' own states are held

  // Viscous flow's, as in Viscous. The last two are empty if the next step begins by finding them.
  std::array<std::vector<double>, 1> eddy;
  std::array<std::vector<double>, 4> diffusion;
  std::array<std::vector<double>, 4> source;
};

/// What the monitors see, over all ranks.
struct Reading {
  double change = 0;            ///< the rms of the nodes' last change; NaN if any node is no gas
  std::vector<LineSums> inlet;  ///< hub first
  std::vector<LineSums> outlet;
};

/// Holds the flow on every level, and steps it. Any level can act as the finest.
class Backend {
 public:
  virtual ~Backend() = default;

  /// `steps` is the number already taken on this level, which fixes the place in the cycle.
  virtual void load(int level, const std::vector<RowState>& rows, long steps) = 0;
  virtual std::vector<RowState> save(bool with_history) = 0;

  /// For Extrapolation: keeps the finest mesh's flow as the earlier one of this number, through any load().
  /// Given the number after the last, it instead moves the flow to the best blend of them all.
  virtual void hold_flow(int number) = 0;
  virtual std::vector<RowState> held_flow(int number) = 0;

  /// ViscousReport for each row. A step must follow before the next reading.
  virtual std::vector<BlockFlow> viscous_report(const Settings& settings) = 0;

  /// Interpolates the flow to the next finer level, which takes over.
  virtual void refine() = 0;

  /// Takes steps, with the coarser levels' corrections after each cycle. It may return before they are done.
  virtual void advance(const Settings& settings, long steps) = 0;

  /// Waits for the steps, and changes nothing.
  virtual Reading read(const Settings& settings) = 0;
};

}  // namespace bladerow
