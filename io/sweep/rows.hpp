#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/figures.hpp"
#include "io/result_tables.hpp"
#include "io/sweep/points.hpp"

namespace bladerow {

/// How one point of a sweep came out. It holds no times, so the same sweep always gives the same rows.
struct SweepRow {
  std::size_t point = 0;
  std::string status = "pending";  ///< a run's status, or "invalid" for a case that was refused
  std::string message;
  std::map<std::string, double> figures;  ///< by column of sweep.csv; only those that apply
  std::vector<std::string> warnings;
  std::string folder;        ///< empty if nothing was written
  std::string started_from;  ///< the folder of the point whose flow it started from; empty for a cold start
  std::string flow_file;     ///< in the folder, a file that holds the flow, if one does
  bool has_report = false;
  std::string fingerprint;  ///< of the case and of how it was solved
  bool resumed = false;     ///< found in the folder, and not solved this time

  bool pending() const { return status == "pending"; }
  bool succeeded() const { return status == "converged" || status == "completed"; }
  double figure(const std::string& name) const {
    return figures.contains(name) ? figures.at(name) : no_figure;
  }
  void take_figures(const Figures& all);
  void take_blade_figures(const ResultTables& stored);
};

/// The text of point.json.
std::string sweep_row_json(const SweepRow& row);

/// Nothing if the text is not a row of this format.
std::optional<SweepRow> parse_sweep_row(const std::string& json);

/// The text of sweep.csv, from a row for each point.
std::string sweep_csv(const SweepPoints& points, const std::vector<SweepRow>& rows);

}  // namespace bladerow
