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
  settings.cfl = input.cfl.value_or(knob("CFL", 0.6) * (1 - 0.12 * caution));
  settings.outlet = outlet;
  const double care = 1 - 0.2 * caution;
  settings.mean_rate = care * (multigrid ? knob("MR", 0.45) : knob("MR", 0.2));
  settings.mixing_rate = care * (multigrid ? knob("XR", 0.43) : 0.2);
  settings.harmonic_rate = care * (multigrid ? knob("HR", 0.65) : knob("HR", 0.2));
  if (settings.classic) {
    settings.classic_smoothing = 0.005 * input.smoothing;
    settings.classic_damping = knob("DAMP", 25);
    return settings;
  }
  settings.slowing = std::clamp(knob("B2", 0.85) * mach * mach, 1e-4, 1.0);
  const double extra = std::max(caution - 1, 0);
  settings.fine = {.shock = knob("K2", 0.25) * (1 + extra), .shear = knob("KV", 0.0) * std::pow(settings.slowing, -knob("KP", 0.5)) * (1 + 3 * extra), .threshold = knob("TH", 0.006) / (1 + 3 * extra),
                   .fourth = input.smoothing / knob("K4", 48) * (1 + extra / 2), .least_convected = knob("FS", 0.56), .least_acoustic = knob("FA", 0.25) + 0.2 * extra,
                   .stiffness = knob("WS", 5.2)};
  settings.wall_mixing = knob("XB", 0.28) * input.smoothing * std::sqrt(settings.slowing);
  settings.least_diffusing = extra > 0 ? 1 : knob("XT", 0);
  settings.coarse = {.shock = knob("C2", 0.09), .shear = knob("CV", 0.13) / settings.slowing, .least_second = knob("CE", 0.22),
                     .least_convected = knob("CS", 0.3) + 0.15 * caution, .least_acoustic = knob("CA", 0.6), .floor_rise = 4,
                     .recoil = knob("KC", 0.6) * std::sqrt(settings.slowing)};
  settings.coarse_cfl = settings.cfl * knob("CC", 1.08);
  settings.steps_down = knob("CN", 4);
  settings.steps_at_bottom = knob("ZN", 7);
  settings.steps_up = knob("PN", 1);
  settings.deep_restriction = knob("DS", 1) * (1 - 0.1 * caution);
  settings.restriction = knob("RS", 0.8) * care;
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
