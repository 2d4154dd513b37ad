#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input/units.hpp"

// One line of a table, cut into cells.
namespace bladerow::input {

struct Cell {
  std::string_view text;
  std::optional<double> number;
  const Unit* unit = nullptr;  ///< written beside the number

  bool is_whole() const;
};

/// What a comma between two digits is.
enum class Comma { separator, decimal };

/// "0,5", "1.234,5", "1,234.5" and "1 234,5" with a decimal point and no other mark.
std::string with_decimal_point(std::string_view text);

/// What programs write where a number failed.
bool is_failed_number(std::string_view text);

/// What a spreadsheet writes where a formula failed or did not fit, such as #N/A. It is no comment.
bool starts_with_failed_cell(std::string_view text);

inline bool has_separator(std::string_view line) { return line.find_first_of(",;\t|") != line.npos; }

/// The line up to any comment.
std::string_view without_comment(std::string_view line);

/// Cuts at commas, semicolons, tabs and bars, and at spaces that stand beside numbers. Empty cells at the
/// end are dropped, and so are those past the limit on columns.
std::vector<Cell> split_cells(std::string_view line, Comma comma);

struct Heading {
  std::string name;  ///< lower case with underscores, without the unit
  std::string unit;  ///< as written; empty if none
};

/// "Total pressure [kPa]", "total_pressure_kpa" and "TOTAL-PRESSURE / kPa" all give the same name and unit.
Heading parse_heading(std::string_view text);

/// The units in a line such as "[mm] [mm]" or "-, Pa"; empty if it is anything else.
std::vector<std::string> units_in(std::string_view line);

/// A line as a header: cut at commas, semicolons, tabs and bars if it has any, or else at spaces.
std::vector<std::string_view> split_headings(std::string_view line);

}  // namespace bladerow::input
