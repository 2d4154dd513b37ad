#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/input/header.hpp"

namespace bladerow::input {

/// A table's text, with what the case says about it.
struct TableSource {
  std::string text;                   ///< decoded
  std::string name;                   ///< of its file, for messages
  int first_line = 1;                 ///< in that file
  std::vector<std::string> columns;   ///< takes the place of any header
  const Unit* length_unit = nullptr;  ///< takes the place of the header's
  std::function<void(const std::string&)> warn;
  bool lenient = false;  ///< for a stored result, whose table was solved with and so must not be doubted
};

/// Rows of numbers, found among titles, headers, comments and empty lines. Every fault is an InputError that
/// starts with the file and line.
class Table {
 public:
  struct Row {
    int line = 0;
    bool after_break = false;  ///< an empty line, a comment or a caption stands above it
    std::vector<Cell> cells;
  };

  /// An outline may start with any title, as a Selig file does, and with MISES's parameters.
  Table(const TableSource& source, const ColumnNames& names, bool is_outline = false);

  std::vector<Row> rows;             ///< at least one
  std::vector<Heading> headings;     ///< under the names looked for; empty if no header was found
  std::vector<std::size_t> numeric;  ///< the columns in which most rows have a number; at least two
  std::vector<double> parameters;    ///< a line of four or five numbers above a table of two columns

  std::optional<std::size_t> column(std::string_view name) const;

  /// Whether the numbers in a column rise by `step` from each row to the next.
  bool steps_by(std::size_t column, double step) const;

  /// For a reader that goes by the columns' places. It is silent if the table has no header.
  void warn_of_order(std::string_view order) const;

  /// Of each other column of numbers, but for labels, constants and those called `skip`.
  void warn_of_unused(const std::vector<std::optional<std::size_t>>& used) const;

  /// Empty beyond the row's end.
  static const Cell& cell(const Row& row, std::size_t column);

  /// In SI, by the cell's own unit, or else the column's, or else `bare`.
  double value(const Row& row, std::size_t column, const Unit& bare) const;
  double value(const Row& row, std::size_t column, Quantity quantity) const;

  /// The unit of lengths in columns that name none: the source's, or else the header's, or else metres.
  const Unit& length_unit() const { return *length_unit_; }

  void warn(int line, const std::string& message) const;
  /// Fails, unless the source is lenient.
  void doubt(int line, const std::string& message) const;
  [[noreturn]] void fail(int line, const std::string& message) const;
  [[noreturn]] void fail(const std::string& message) const;

 private:
  void judge_header(Header& header, std::string_view text, bool on_title_line, const TableSource& source);
  void take_headings(const TableSource& source, const ColumnNames& names, std::vector<Heading> found);

  std::string name_;
  bool lenient_;
  std::function<void(const std::string&)> warn_;
  mutable int warnings_ = 0;
  std::pair<int, std::string_view> header_;  // its line, or 0
  std::unique_ptr<const std::string> text_;  // which the cells view
  std::vector<const Unit*> units_;           // of each heading
  const Unit* length_unit_ = &bare_unit(Quantity::length);
};

}  // namespace bladerow::input
