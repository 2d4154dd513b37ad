#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/figures.hpp"
#include "io/solution.hpp"

namespace bladerow {

/// The text of summary.json. `total_seconds` takes the place of the record's.
std::string summary_json(const Solution& solution, const Figures& figures, double total_seconds);

/// The status in a summary.json, or nothing if the file is missing or is not a run's.
std::optional<Status> read_summary_status(const std::filesystem::path& file);

}  // namespace bladerow
