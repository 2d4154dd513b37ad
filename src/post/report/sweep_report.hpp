#pragma once

#include <limits>
#include <string>
#include <vector>

namespace bladerow {

/// A row of the sweep's table, in the units of summary.json. A figure that is missing or does not apply is
/// NaN.
struct SweepTableRow {
  static constexpr double missing = std::numeric_limits<double>::quiet_NaN();

  std::vector<std::string> values;  ///< one for each key, as the user wrote it: "1.06", "60 mm", "classic"
  std::string status;               ///< as in sweep.csv; anything but "converged" or "completed" is marked
  std::string message;              ///< why the point failed
  std::string report;               ///< path of the point's own report from the sweep's folder, if it has one
  double mass_flow = missing;
  double exit_angle = missing;
  double loss_coefficient = missing;
  double total_pressure_ratio = missing;
  double isentropic_efficiency = missing;  ///< given for a machine with a rotor, which then gets speed lines
  double compressor_loss_coefficient = missing;  ///< given for a cascade that slows the flow
  std::vector<std::string> warnings;
};

struct SweepTable {
  std::string name;                     ///< of the case
  std::vector<std::string> keys;        ///< the dotted keys that were varied
  std::string mass_flow_unit = "kg/s";  ///< "kg/s per m" in 2D
  std::vector<SweepTableRow> rows;
};

/// The text of a sweep's self-contained page of curves.
std::string sweep_report_html(const SweepTable& table);

}  // namespace bladerow
