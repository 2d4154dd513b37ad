#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "io/figures.hpp"

namespace bladerow {

/// What a result's summary.json, surface.csv and span.csv hold. Every run has them, with or without fields.
struct ResultTables {
  struct Row {
    std::string name;
    bool suction_is_upper = true;
    std::vector<SurfaceDistribution> surfaces;  ///< of each point only its place, Mach number and shear
  };

  std::string name;
  std::string status;
  std::string flow;
  std::string mass_flow_basis;
  std::vector<std::string> warnings;
  std::map<std::string, double> numbers;  ///< of the summary, by dotted path
  std::vector<Row> rows;
  std::map<std::string, std::vector<double>> span;  ///< by column; empty in 2D

  double figure(const std::string& path) const {
    return numbers.contains(path) ? numbers.at(path) : no_figure;
  }
};

/// From the three texts, of which the last may be empty. Throws InputError, naming the file in `folder`.
ResultTables parse_result_tables(const std::string& summary, const std::string& surface,
                                 const std::string& span, const std::filesystem::path& folder = {});

ResultTables read_result_tables(const std::filesystem::path& folder);

}  // namespace bladerow
