#include "src/solver/settings.hpp"

#include <algorithm>
#include <cstdlib>

namespace bladerow {
double knob(const char* name, double value) { const char* t = std::getenv(name); return t ? std::atof(t) : value; }

Settings choose_settings(const Case& setup, const OutletRule& outlet, double mach, bool multigrid, int caution) {
  const SolverInput& input = setup.solver;
  Settings settings;
  settings.classic = input.scheme == Scheme::classic;
  settings.cfl = input.cfl.value_or(knob("CFL", 0.55) * (1 - 0.2 * caution));
  settings.outlet = outlet;
  settings.mean_rate = multigrid ? knob("MR", 0.5) : knob("MR", 0.05);
  settings.mixing_rate = multigrid ? knob("XR", 0.3) : 0.05;
  settings.harmonic_rate = multigrid ? knob("HR", 0.25) : knob("HR", 0.05);
  if (settings.classic) {
    settings.classic_smoothing = 0.005 * input.smoothing;
    settings.classic_damping = knob("DAMP", 25);
    return settings;
  }
  settings.slowing = std::clamp((knob("B2", 2) + caution) * mach * mach, 1e-4, 1.0);
  settings.fine = {knob("K2", 0.5), knob("TH", 0), 0, input.smoothing / knob("K4", 64), knob("FS", 0.25), knob("FA", 0.25)};
  settings.coarse = {0, 0, knob("CE", 0.25), 0, knob("CS", .25), knob("CA", .25)};
  settings.forks = knob("W", 9);
  settings.coarse_cfl = settings.cfl * knob("CC", 1);
  settings.coarse_steps = knob("CN", 4);
  settings.coarsest_steps = knob("ZN", 8);
  settings.after_steps = knob("PN", 0);
  settings.deep_restriction = knob("DS", 0.7) * (1 - 0.3 * caution);
  settings.restriction = knob("RS", 0.7) * (1 - 0.3 * caution);
  settings.most_correction = knob("MC", 0.1);
  return settings;
}

long gentle_steps(const Settings& settings, bool multigrid) { return multigrid && !settings.classic ? knob("GS", 40) : 200; }

Settings at_step(Settings settings, bool multigrid, long step) {
  const long gentle = gentle_steps(settings, multigrid);
  if (step >= gentle) return settings;
  const double strength = 2 * step < gentle ? 1 : 0.3;
  if (settings.classic) {
    settings.classic_smoothing += 0.02 * strength;
  } else {
    settings.fine.least_second = knob("GE", 0.1) * strength;
    settings.fine.least_shear = settings.fine.least_acoustic = std::max(strength, settings.fine.least_shear);
  }
  return settings;
}

}  // namespace bladerow
