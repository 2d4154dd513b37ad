#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "io/case.hpp"
#include "mesh/block.hpp"

namespace bladerow {

/// Density, Cartesian absolute momentum (x, y, z) and total energy per volume at a block's nodes, in SI.
using BlockFlow = std::array<std::vector<double>, 5>;

/// Further numbers at a block's nodes, in SI, under their names in CGNS.
using NodeArrays = std::map<std::string, std::vector<double>>;

/// Those of viscous flow. Laminar flow has no eddy viscosity and no turbulence variable.
namespace viscous_array {
inline constexpr const char* turbulence = "TurbulentSANuTilde";
inline constexpr const char* eddy_viscosity = "ViscosityEddy";
/// The stress of the gas on a wall; 0 elsewhere. Where a blade meets an endwall it is the blade's.
inline constexpr std::array<const char*, 3> wall_stress = {"SkinFrictionX", "SkinFrictionY", "SkinFrictionZ"};
inline constexpr const char* y_plus = "YPlus";  ///< of the first node off the wall, likewise
inline constexpr int count = 6;
}  // namespace viscous_array

enum class Status { converged, completed, not_converged, choked, diverged, interrupted };

/// A row of history.csv, in its units: the angle is in degrees. A figure that does not apply is NaN.
struct HistorySample {
  long step = 0;
  double work_units = 0;
  double residual = 0;
  double mass_flow_in = 0;
  double mass_flow_out = 0;
  double exit_angle = 0;
  double loss_coefficient = 0;
  double total_pressure_ratio = 0;
  double isentropic_efficiency = 0;
};

/// A figure of history.csv that kept moving, over the last part of a run that did not converge.
struct Oscillation {
  std::string figure;
  double mean = 0;
  double amplitude = 0;
};

/// How a run went.
struct RunRecord {
  Status status = Status::completed;
  std::string message;  ///< why it did not converge, or where it diverged, with a remedy
  std::string backend;
  std::string device;
  std::string precision;
  long steps = 0;
  double work_units = 0;
  double solve_seconds = 0;
  double total_seconds = 0;
  std::vector<HistorySample> history;
  std::vector<Oscillation> oscillations;
  std::map<std::string, double> settings;  ///< what the solver chose: cfl, levels, eddy viscosity and so on
  std::vector<std::string> warnings;
};

/// The solver's own state, which only it interprets: named arrays, each name at most 32 letters and digits.
using RestartData = std::map<std::string, std::vector<double>>;

/// All that solution.cgns holds.
struct Solution {
  Case setup;
  Mesh mesh;
  std::vector<BlockFlow> flow;  ///< one for each block
  RunRecord record;
  RestartData restart;
  std::vector<NodeArrays> extra;  ///< one for each block, or none in inviscid flow
};

}  // namespace bladerow
