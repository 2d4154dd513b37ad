#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "io/figures.hpp"
#include "io/solution.hpp"

namespace bladerow {

/// Text, or a number. A number that is not finite is an empty cell.
using CsvCell = std::variant<std::string, double>;

/// A user's text as one cell that no spreadsheet takes for a formula.
std::string csv_text(std::string_view text);

/// One line, with its line feed. Numbers keep ten significant figures.
std::string csv_line(const std::vector<CsvCell>& cells);

// The text of a result's CSV files.

/// What surface.csv calls a row's main blade (0) or one of its splitters.
std::string blade_name(const std::string& row, int splitter);

std::string surface_csv(const std::vector<SurfaceDistribution>& surfaces);
std::string span_csv(const std::vector<SpanPoint>& points);
/// `block` is the one that the traverse cuts.
std::string traverse_csv(const TraverseFigures& traverse, const Block& block);
std::string history_csv(const std::vector<HistorySample>& history);

}  // namespace bladerow
