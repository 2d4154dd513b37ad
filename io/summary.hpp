#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/figures.hpp"
#include "io/solution.hpp"

namespace bladerow {

/// As a case file has it.
const char* flow_name(Flow flow);

/// The text of summary.json. `total_seconds` takes the place of the record's.
std::string summary_json(const Solution& solution, const Figures& figures, double total_seconds);

/// The text of traverses.json, which has only that part of the summary.
std::string traverses_json(const Figures& figures);

/// The names of the traverses in either file; none if it is missing.
std::vector<std::string> read_traverse_names(const std::filesystem::path& file);

/// The status in a summary.json, or nothing if the file is missing or is not a run's.
std::optional<Status> read_summary_status(const std::filesystem::path& file);

/// The uniform flow far ahead of or behind the blades; the angle is in degrees.
struct FarField {
  double flow_angle = 0;
  double speed = 0;
  double static_pressure = 0;
  double mach = 0;
};

/// An incompressible panel solution, at the inlet's stagnation density.
struct PotentialResult {
  bool on_gpu = false;
  bool converged = false;
  int panels = 0;
  int iterations = 0;
  double residual = 0;
  double seconds = 0;
  double total_pressure = 0;
  double total_temperature = 0;
  FarField inlet;
  FarField outlet;
  double mass_flow = 0;  ///< per passage, and in 2D per metre of span
  double zweifel_coefficient = 0;
  double peak_speed_ratio = 0;  ///< on the surface, over the exit speed
  SurfaceDistribution surface;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

/// The text of its summary.json.
std::string potential_summary_json(const std::string& name, const PotentialResult& result);

}  // namespace bladerow
