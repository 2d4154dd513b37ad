#pragma once

#include <map>
#include <span>

#include "io/input/cells.hpp"

// Which line above a table's rows names its columns.
namespace bladerow::input {

/// Each name that a reader looks for, with the other headings that mean it.
using ColumnNames = std::map<std::string, std::vector<std::string>>;

struct Header {
  std::vector<Heading> headings;  ///< none if no line fits the rows
  std::size_t known = 0;          ///< how many of them the reader looks for
  std::size_t line = 0;           ///< among those above the rows
  bool like_title = false;        ///< plain words between spaces, none of them known
};

/// Of the lines above the rows, comments included, the one that fits them and has most of the names looked
/// for. The rows have numbers in their first `width` columns, and the first has `cells` in all.
Header find_header(std::span<const std::string_view> above, std::size_t width, std::size_t cells,
                   const ColumnNames& names);

/// For each heading, the name looked for that it means, or nothing. With `loosely`, an axis that no heading
/// names plainly may be dressed up, as in X1, CoordinateX, x_hub or ParaView's Points:0.
std::vector<std::string> meanings(const std::vector<Heading>& headings, const ColumnNames& names,
                                  bool loosely = true);

}  // namespace bladerow::input
