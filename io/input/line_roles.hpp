#pragma once

#include "io/input/table.hpp"

// Which lines of a table are its rows.
namespace bladerow::input {

using Columns = std::vector<std::size_t>;

Columns numeric_columns(const std::vector<Cell>& cells);

/// The commonest placing of two or more numbers in a line; of equals, the later.
Columns usual_columns(const std::vector<Table::Row>& lines);

enum class Role {
  text,        ///< empty, a comment, a caption, or a count of the rows
  title,       ///< of an outline: its first line
  parameters,  ///< four or five numbers above a table of two columns
  row,         ///< sound or damaged
  odd          ///< no row as it stands, but with numbers that would suit one
};

/// A role for each line, given also as text. There is at least one row, if any line has the usual numbers.
std::vector<Role> line_roles(const std::vector<Table::Row>& lines, std::span<const std::string_view> texts,
                             const Columns& usual, bool may_have_title);

}  // namespace bladerow::input
