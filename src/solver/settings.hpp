#pragma once

#include "bc/outlet.hpp"
#include "io/case.hpp"
#include "physics/dissipation.hpp"

namespace bladerow {

/// Steps on each mesh in one visit to it. It is even, so that a cycle ends in the array where it began, and
/// it divides 100, so that a run of a round number of steps ends on a cycle's end.
inline constexpr int steps_per_cycle = 4;

/// With one mesh, waves cross so slowly that the boundary conditions need to move only this often.
inline constexpr int steps_per_single_mesh_cycle = 20;

/// The numbers that fix what a step does. docs/numerics.md gives the reasons for the defaults.
struct Settings {
  bool classic = false;
  double cfl = 0;
  double slowing = 1;
  Dissipation<double> fine;
  Dissipation<double> coarse;
  double wall_mixing = 0;      ///< its speed in a row that diffuses
  double least_diffusing = 0;  ///< the part of that which any row gets
  double coarse_cfl = 0;
  int steps_down = 0;  ///< on a coarse mesh, before and after the next coarser one corrects it
  int steps_up = 0;
  int steps_at_bottom = 0;
  double restriction = 0;  ///< the part of the finest mesh's residual that is passed down
  double deep_restriction = 0;
  double most_correction = 0;
  double classic_smoothing = 0;
  double classic_damping = 0;
  double onset_reynolds = 0;  ///< as TurbulenceRows::critical
  double quiet_residual = 1e-4;
  bool may_tremble = false;  ///< whether steady figures will do once a somewhat larger residual stops falling
  OutletRule outlet;
  double mean_rate = 0;  ///< of the boundary conditions, as in UpdateLines
  double mixing_rate = 0;
  double harmonic_rate = 0;

  friend bool operator==(const Settings&, const Settings&) = default;
};

/// For a flow whose largest Mach number is about `mach`. Each step up in `caution` trades speed for safety.
Settings choose_settings(const Case& setup, const OutletRule& outlet, double mach, bool multigrid,
                         int caution);

/// The highest caution that changes anything.
inline constexpr int most_caution = 3;
/// Up to this, caution only shortens the steps and corrections. More adds smoothing, and so false loss.
inline constexpr int harmless_caution = 1;

/// The start on the coarse meshes. They cannot resolve a boundary layer, which must not separate on them.
Settings on_coarse_start(Settings settings);

/// A run from the first guess is smoothed more heavily for this many steps, in stages.
long gentle_steps(const Settings& settings, bool multigrid);

/// The settings for a step of that start, or after it.
Settings at_step(Settings settings, bool multigrid, long step);

}  // namespace bladerow
