#include "io/input/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <span>
#include <utility>

#include "io/input/limits.hpp"
#include "io/input/line_roles.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"

namespace bladerow::input {
namespace {

using Lines = std::span<const std::string_view>;
using Row = Table::Row;

/// Commas are decimal if reading them so leaves most of the lines with two numbers or more.
Comma role_of_commas(Lines lines) {
  std::size_t as_decimal = 0;
  std::size_t with_comma = 0;
  for (const std::string_view whole : lines) {
    const std::string_view line = without_comment(whole);
    const auto between_digits = [](const char& a, const char& b) { return a == ',' && is_digit(b); };
    if (std::adjacent_find(line.begin(), line.end(), between_digits) == line.end()) continue;
    const auto cells = split_cells(line, Comma::decimal);
    const bool read = std::ranges::any_of(cells, [&](const Cell& cell) {
      return cell.number && cell.text.find(',') != std::string_view::npos &&
             (cell.text.begin() == line.begin() || cell.text.begin()[-1] != '"');
    });
    as_decimal += read && numeric_columns(cells).size() >= 2;
    with_comma += read || numeric_columns(split_cells(line, Comma::separator)).size() >= 2;
  }
  return 2 * as_decimal > with_comma ? Comma::decimal : Comma::separator;
}

/// "1,234" among numbers with decimal points may be a thousand times what it seems, as may "1.234" among
/// commas.
void refuse_doubtful_marks(const Table& table) {
  std::map<char, std::pair<int, std::string_view>> doubtful;
  std::map<char, bool> certain;
  for (const Row& row : table.rows) {
    for (const Cell& cell : row.cells) {
      const std::size_t at = cell.text.find_last_of(".,");
      if (!cell.number || at == std::string_view::npos) continue;
      const double size = std::abs(*cell.number);
      if (cell.text.size() == at + 4 && size >= 1 && size < 1000) {
        doubtful.insert({cell.text[at], {row.line, cell.text}});
      } else {
        certain[cell.text[at]] = true;
      }
    }
  }
  for (const auto& [mark, place] : doubtful) {
    const char other = mark == ',' ? '.' : ',';
    if (certain[mark] || !(certain[other] || doubtful.contains(other))) continue;
    table.fail(place.first,
               fmt::format("in {} the '{}' may mark decimals or thousands, since other numbers have a "
                           "'{}'. Save the file with one decimal mark and no thousands separator.",
                           shown(place.second), mark, other));
  }
}

/// The numbers that start a line, or fewer, found in a fraction of the time that reading them takes.
std::size_t least_cells(std::string_view line) {
  std::size_t words = 0;
  std::size_t commas = 0;
  char before = ' ';
  for (const char c : line) {
    const bool in_number = is_digit(before) || before == '.' || before == 'e' || before == 'E';
    if (is_digit(c)) {
      words += is_blank(before) || before == ';' || before == '|';
      commas += before == ',';
    } else if (c == '-' || c == '+' || c == '.' || (in_number && (c == 'e' || c == 'E'))) {
      continue;
    } else if (!is_blank(c) && c != ',' && c != ';' && c != '|') {
      break;
    }
    before = c;
  }
  return commas > words ? words + commas : words;  // which are too many to be decimal commas
}

std::vector<Row> cut_into_cells(const Table& table, Lines texts, int first_line) {
  const auto refuse_size = [&](int line, std::size_t cells, std::size_t columns) {
    if (cells > limits::table_cells) {
      table.fail(line, fmt::format("the table has passed the limit of {} cells.", limits::table_cells));
    }
    if (columns > limits::table_columns) {
      table.fail(line, fmt::format("the row has passed the limit of {} columns. Give one point to a line.",
                                   limits::table_columns));
    }
  };
  for (std::size_t n = 0, total = 0; n < texts.size(); ++n) {
    const std::size_t least = least_cells(texts[n]);
    refuse_size(first_line + static_cast<int>(n), total += least, least);
  }
  const Comma comma = role_of_commas(texts);
  std::vector<Row> lines;
  lines.reserve(texts.size());
  std::size_t cells = 0;
  for (const std::string_view text : texts) {
    const int line = first_line + static_cast<int>(lines.size());
    lines.push_back({line, false, split_cells(without_comment(text), comma)});
    cells += lines.back().cells.size();
    refuse_size(line, cells, numeric_columns(lines.back().cells).size());
  }
  return lines;
}

/// A section of unit chord, with x first, as a library of aerofoils has them.
bool is_selig(const Table& table) {
  const auto x = [](const Row& row) { return Table::cell(row, 0).number.value_or(0); };
  const auto near_one = [&](const Row& row) { return std::abs(x(row) - 1) < 0.02; };
  // Lednicer's counts come first.
  const auto points = std::span(table.rows).subspan(x(table.rows[0]) > 2 ? 1 : 0);
  return table.numeric.size() == 2 && std::ranges::any_of(points, near_one) &&
         std::ranges::all_of(points, [&](const Row& row) { return x(row) > -0.02 && x(row) < 1.02; });
}

}  // namespace

Table::Table(const TableSource& source, const ColumnNames& names, bool is_outline)
    : name_(source.name),
      lenient_(source.lenient),
      warn_(source.warn),
      text_(std::make_unique<const std::string>(with_plain_signs(source.text))) {
  if (const auto count = static_cast<std::size_t>(std::count(text_->begin(), text_->end(), '\n'));
      count > limits::table_lines) {
    fail(fmt::format("the table has {} lines, over the limit of {}.", count, limits::table_lines));
  }
  const std::vector<std::string_view> texts = split(*text_, '\n');
  std::vector<Row> lines = cut_into_cells(*this, texts, source.first_line);
  numeric = usual_columns(lines);
  if (numeric.empty()) {
    fail(
        "the table is empty, or has only one column of numbers. Give one row to a line, parted by spaces, "
        "tabs, commas or semicolons.");
  }

  const std::vector<Role> roles = line_roles(lines, texts, numeric, is_outline && !lenient_);
  bool after_break = false;
  for (std::size_t n = 0; n < lines.size(); ++n) {
    if (roles[n] == Role::parameters) {
      for (const std::size_t column : numeric_columns(lines[n].cells))
        parameters.push_back(lines[n].cells[column].number.value_or(0));
    }
    lines[n].after_break = std::exchange(after_break, roles[n] != Role::row);
    if (roles[n] == Role::row) rows.push_back(std::move(lines[n]));
  }

  Header header = find_header(Lines(texts).first(rows[0].line - source.first_line), numeric.back() + 1,
                              rows[0].cells.size(), names);
  if (!header.headings.empty()) {
    judge_header(header, trimmed(texts[header.line]), roles[header.line] == Role::title, source);
  }
  for (std::size_t n = 0; n < lines.size(); ++n) {
    if (roles[n] != Role::odd && (roles[n] != Role::parameters || is_outline)) continue;
    const std::string_view text = without_comment(texts[n]);
    const bool has_words = std::ranges::any_of(
        text, [](unsigned char c) { return std::isalpha(c) != 0 && c != 'e' && c != 'E'; });
    const bool laid_out_as_row =
        text.starts_with('[') || (has_separator(text) && header.known > 0 && n > header.line &&
                                  lines[n].cells.size() >= rows[0].cells.size());
    const bool is_caption =
        has_words ? !laid_out_as_row : numeric_columns(lines[n].cells).size() == lines[n].cells.size();
    const std::string message = fmt::format(
        "{} holds numbers, but cannot be read as a row. Write it as the others are, or start the line with # "
        "if it is not one.",
        shown(text));
    is_caption ? warn(lines[n].line, message) : doubt(lines[n].line, message);
  }
  take_headings(source, names, std::move(header.headings));
  for (const Row& row : rows) {
    const Columns columns = numeric_columns(row.cells);
    if (!columns.empty() && columns.back() > numeric.back() && columns.back() >= headings.size()) {
      fail(row.line, fmt::format("{} has a number in column {}, where the other rows have none.",
                                 shown(trimmed(texts[row.line - source.first_line])), columns.back() + 1));
    }
  }
  refuse_doubtful_marks(*this);
}

void Table::judge_header(Header& header, std::string_view text, bool on_title_line,
                         const TableSource& source) {
  if (!source.columns.empty()) return;
  // "CLARK X" names no column, and "63-K-127 9%" no unit.
  const bool may_be_title = on_title_line && header.known < 2 && !has_separator(text);
  if (may_be_title && (header.like_title || is_selig(*this))) {
    const bool has_brackets = text.find_first_of("[(") != text.npos;
    for (Heading& heading : header.headings) {
      const Unit* unit = find_unit(heading.unit);
      const bool meant =
          unit != nullptr && unit->quantity == Quantity::length && (has_brackets || !is_selig(*this));
      heading = {"", meant ? heading.unit : ""};
    }
  } else if (!header.like_title) {
    const std::string& left = header.headings[0].name;
    const std::string& right = header.headings[1].name;
    const bool swaps = (left.size() > 3 && (right == "x" || right == "z")) ||
                       ((left == "y" || left == "r") && right.size() > 3);
    if (swaps && header.known == 1 && numeric.size() == 2 && !has_separator(text)) {
      doubt(
          source.first_line + static_cast<int>(header.line),
          fmt::format(
              "{} may be a title, or a header that puts x second. Name the columns in order with `columns`.",
              shown(text)));
    }
    header_ = {source.first_line + static_cast<int>(header.line), text};
  }
  // The sign in "% span" may as well mark a comment, so the numbers decide.
  Heading& first = header.headings[0];
  const auto over_one = [](const Row& row) { return cell(row, 0).number > 1; };
  if (text.starts_with('%') && first.name == "span" && first.unit.empty() &&
      std::ranges::any_of(rows, over_one))
    first.unit = "%";
}

void Table::take_headings(const TableSource& source, const ColumnNames& names, std::vector<Heading> found) {
  headings = std::move(found);
  if (!source.columns.empty()) {
    if (source.columns.size() <= numeric.back()) {
      fail(rows[0].line,
           fmt::format("the row has {} columns, but `columns` names {}. Name them all, in order; "
                       "call any that is not needed `skip`.",
                       numeric.back() + 1, source.columns.size()));
    }
    headings.resize(source.columns.size());
    for (std::size_t n = 0; n < headings.size(); ++n) {
      const Heading given = parse_heading(source.columns[n]);
      headings[n] = {given.name, given.unit.empty() ? headings[n].unit : given.unit};
    }
  }
  const std::vector<std::string> meant = meanings(headings, names, !lenient_);
  for (std::size_t n = 0; n < headings.size(); ++n) {
    Heading& heading = headings[n];
    const std::string& name = meant[n];
    if (!name.empty()) heading.name = name;
    if (!name.empty() && column(name) != n) {
      fail(fmt::format("two columns mean {}. Name the columns in order with `columns`, and call one `skip`.",
                       name));
    }
    const Unit* unit = find_unit(heading.unit);
    if (unit == nullptr && heading.unit.size() == 1) unit = find_unit("deg" + heading.unit);
    if (unit != nullptr && unit->quantity == Quantity::length) {
      if (source.length_unit != nullptr) unit = source.length_unit;
      length_unit_ = unit;
    }
    // Brackets may hold a remark as well as a unit; `units` settles which, as does a name that nobody reads.
    if (unit == nullptr && (name.empty() || source.length_unit != nullptr)) heading.unit.clear();
    units_.push_back(unit);
  }
  if (source.length_unit != nullptr) length_unit_ = source.length_unit;
}

std::optional<std::size_t> Table::column(std::string_view name) const {
  for (std::size_t n = 0; n < headings.size(); ++n) {
    if (headings[n].name == name) return n;
  }
  return std::nullopt;
}

bool Table::steps_by(std::size_t column, double step) const {
  const auto differs = [&](const Row& a, const Row& b) {
    const auto from = cell(a, column).number;
    const auto to = cell(b, column).number;
    return from && to && *to - *from != step;
  };
  return std::adjacent_find(rows.begin(), rows.end(), differs) == rows.end();
}

void Table::warn_of_order(std::string_view order) const {
  if (header_.first == 0) return;
  warn(header_.first,
       fmt::format("the header {} is not understood, so the columns are taken as {}. To be sure, "
                   "name them in order with `columns`.",
                   shown(header_.second), order));
}

void Table::warn_of_unused(const std::vector<std::optional<std::size_t>>& used) const {
  for (const std::size_t column : numeric) {
    const std::string name = column < headings.size() ? headings[column].name : "";
    const bool labels =
        std::ranges::all_of(rows, [&](const Row& row) { return cell(row, column).is_whole(); });
    if (std::ranges::count(used, std::optional(column)) > 0 || name == "skip" || labels ||
        steps_by(column, 0))
      continue;
    warn(rows[0].line,
         fmt::format("column {}, {}, is not used. If that is meant, call it `skip` in `columns`.", column + 1,
                     shown(name)));
  }
}

const Cell& Table::cell(const Row& row, std::size_t column) {
  static const Cell empty;
  return column < row.cells.size() ? row.cells[column] : empty;
}

double Table::value(const Row& row, std::size_t column, const Unit& bare) const {
  const Cell& found = cell(row, column);
  if (found.text.empty())
    fail(row.line, fmt::format("column {} is empty. Give a number, or delete the row.", column + 1));
  if (!found.number) {
    fail(row.line,
         fmt::format(
             "{} in column {} is not a number. Correct it, or start the line with # if it is not a row.",
             shown(found.text), column + 1));
  }
  const bool headed = found.unit == nullptr && column < headings.size() && !headings[column].unit.empty();
  const Unit* unit = headed ? units_[column] : found.unit != nullptr ? found.unit : &bare;
  if (unit == nullptr || unit->quantity != bare.quantity) {
    const auto names = unit_names(bare.quantity);
    fail(row.line,
         fmt::format("column {} is in {}, but must be {}{}. Correct the file, or set `columns` or `units`.",
                     column + 1, shown(headed ? headings[column].unit : unit->name), describe(bare.quantity),
                     names.empty() ? "" : " in " + listed(names)));
  }
  const double si = unit->to_si(*found.number);
  if (!(std::abs(si) < 1e12))
    fail(row.line, fmt::format("{} in column {} is too large.", shown(found.text), column + 1));
  return si;
}

double Table::value(const Row& row, std::size_t column, Quantity quantity) const {
  return value(row, column, quantity == Quantity::length ? *length_unit_ : bare_unit(quantity));
}

void Table::doubt(int line, const std::string& message) const {
  if (!lenient_) fail(line, message);
}

void Table::warn(int line, const std::string& message) const {
  constexpr int most = 10;
  if (warn_ && ++warnings_ <= most) warn_(fmt::format("{}:{}: {}", name_, line, message));
}

void Table::fail(int line, const std::string& message) const {
  throw InputError(fmt::format("{}:{}: {}", name_, line, message));
}

void Table::fail(const std::string& message) const { throw InputError(name_ + ": " + message); }

}  // namespace bladerow::input
