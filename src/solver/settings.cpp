#include "src/solver/settings.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

namespace bladerow {
thread_local std::map<std::string, double> knobs;
double knob(const char* name, double value) { if (knobs.contains(name)) return knobs[name]; const char* t = std::getenv((std::string("K_") + name).c_str()); return t ? std::atof(t) : value; }

Settings choose_settings(const Case& setup, const OutletRule& outlet, double mach, bool multigrid, int caution) {
  const SolverInput& input = setup.solver;
  Settings settings;
  settings.classic = input.scheme == Scheme::classic;
  settings.cfl = input.cfl.value_or(knob("CFL", 0.52) * (1 - 0.2 * caution));
  settings.outlet = outlet;
  settings.mean_rate = multigrid ? knob("MR", 0.5) : knob("MR", 0.2);
  settings.mixing_rate = multigrid ? knob("XR", 0.3) : 0.2;
  settings.harmonic_rate = multigrid ? knob("HR", 0.25) : knob("HR", 0.2);
  if (settings.classic) {
    settings.classic_smoothing = 0.005 * input.smoothing;
    settings.classic_damping = knob("DAMP", 25);
    return settings;
  }
  settings.slowing = std::clamp((knob("B2", 1.3) + caution) * mach * mach, 1e-4, 1.0);
  settings.fine = {.shock = knob("K2", 0.3), .shear = knob("KV", 0.2) / settings.slowing, .threshold = knob("TH", 0.004),
                   .fourth = input.smoothing / knob("K4", 50), .least_convected = knob("FS", 0.35), .least_acoustic = knob("FA", 0.55),
                   .floor_rise = knob("FB", 2), .stiffness = knob("WS", 3)};
  settings.coarse = {.shock = knob("C2", 0.1), .shear = knob("CV", 0.05) / settings.slowing, .least_second = knob("CE", 0.25),
                     .least_convected = knob("CS", 0.2), .least_acoustic = knob("CA", 0.65), .floor_rise = 4, .stiffness = 0,
                     .recoil = knob("KC", 0.4) * std::sqrt(settings.slowing)};
  settings.forks = knob("W", 2);
  settings.coarse_cfl = settings.cfl * knob("CC", 0.7);
  settings.coarse_steps = knob("CN", 3);
  settings.coarsest_steps = knob("ZN", 6);
  settings.after_steps = knob("PN", 0);
  settings.deep_restriction = knob("DS", 0.8) * (1 - 0.2 * caution);
  settings.restriction = knob("RS", 0.7) * (1 - 0.25 * caution);
  settings.most_correction = knob("MC", 0.15);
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
    settings.fine.least_convected = settings.fine.least_acoustic = std::max(strength, settings.fine.least_convected);
  }
  return settings;
}

}  // namespace bladerow
