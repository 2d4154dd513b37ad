#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/result_tables.hpp"
#include "io/solution.hpp"

namespace bladerow {

inline constexpr std::size_t most_overlaid = 24;

/// Those that write_results would write. Throws InputError for a flow that diverged.
ResultTables result_tables(const Solution& solution);

/// From a result's folder, its summary.json, or a CGNS file. Throws InputError.
ResultTables stored_result_tables(const std::filesystem::path& result);

/// The page for two or more results. They go by their `labels` if there are any, else by their names if those
/// differ, else by as much of their `paths` as tells them apart, else by number. Throws InputError.
std::string overlay_page(std::vector<ResultTables> results, std::vector<std::string> labels,
                         const std::vector<std::filesystem::path>& paths);

/// Writes it as report.html. Throws InputError rather than replace the report of a run or a sweep.
void write_overlay(const std::string& page, const std::filesystem::path& folder);

}  // namespace bladerow
