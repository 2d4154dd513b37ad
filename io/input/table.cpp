#include "io/input/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "io/input/limits.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"

namespace bladerow::input {
namespace {

using Columns = std::vector<std::size_t>;
using Lines = std::span<const std::string_view>;
using Row = Table::Row;

Columns numeric_columns(const std::vector<Cell>& cells) {
  Columns columns;
  for (std::size_t n = 0; n < cells.size(); ++n) {
    if (cells[n].number) columns.push_back(n);
  }
  return columns;
}

/// Commas are decimal if reading them so leaves most of the lines with two numbers or more.
Comma role_of_commas(Lines lines) {
  std::size_t as_decimal = 0;
  std::size_t with_comma = 0;
  for (const std::string_view whole : lines) {
    const std::string_view line = without_comment(whole);
    const auto between_digits = [](const char& a, const char& b) { return a == ',' && is_digit(b); };
    if (std::adjacent_find(line.begin(), line.end(), between_digits) == line.end()) continue;
    const auto cells = split_cells(line, Comma::decimal);
    const bool read = std::any_of(cells.begin(), cells.end(), [](const Cell& cell) {
      return cell.number && cell.text.find(',') != std::string_view::npos;
    });
    as_decimal += read && numeric_columns(cells).size() >= 2;
    with_comma += read || numeric_columns(split_cells(line, Comma::separator)).size() >= 2;
  }
  return 2 * as_decimal > with_comma ? Comma::decimal : Comma::separator;
}

/// The commonest placing of two or more numbers in a line; of equals, the later.
Columns usual_columns(const std::vector<Row>& lines) {
  std::map<Columns, std::size_t> counts;
  Columns usual;
  std::size_t most = 0;
  for (const Row& line : lines) {
    const Columns columns = numeric_columns(line.cells);
    if (columns.size() < 2 || ++counts[columns] < most) continue;
    most = counts[columns];
    usual = columns;
  }
  return usual;
}

/// What programs write where a number failed.
bool is_failed_number(std::string_view text) {
  const std::string lower = lower_case(text.substr(text.starts_with('-') || text.starts_with('+'), 16));
  return lower == "nan" || lower == "inf" || lower == "infinity" || lower == "n/a" || lower == "na" ||
         lower == "null" || lower.starts_with('#') || lower.starts_with("***");
}

/// Whether a line that lacks the usual numbers is a damaged row, to be refused if it is used, and not a
/// title, a count or a caption. Between rows, less is given the benefit of the doubt.
bool is_damaged_row(const Row& line, const Columns& usual, bool between_rows) {
  std::size_t numbers = 0;
  std::size_t fractions = 0;
  for (const std::size_t column : usual) {
    const Cell& cell = Table::cell(line, column);
    numbers += cell.number.has_value();
    fractions += cell.number && !cell.is_whole();
  }
  const Cell& first = Table::cell(line, usual[0]);
  const bool starts_as_number =
      first.text.find_first_of("0123456789") < 2 && !first.text.starts_with('"') &&
      (leading_number(first.text) || first.text.find('.') != std::string_view::npos);
  if (numbers >= 2 && (first.number || fractions > 0)) return true;
  if (numbers > 0 && (first.text.empty() || is_failed_number(first.text))) return true;
  if (between_rows)
    return fractions > 0 || (starts_as_number && usual[0] == 0) || is_failed_number(first.text);
  if (starts_as_number && std::count(first.text.begin(), first.text.end(), ',') > 1) return true;
  const std::string_view second = Table::cell(line, usual[1]).text;
  if (first.number) return fractions > 0 || is_failed_number(second) || second.find('.') < 3;
  return starts_as_number && fractions > 0;
}

/// Whether a line that touches the first or last row is a row with a word in front, as "about 0.1, 0.2" and
/// "LE 0 0" are, and not a title such as "NACA 2408, 12".
bool is_row_after_word(const Row& line, const Columns& usual) {
  const auto could_be_coordinate = [](double value) { return value == 0 || value != std::floor(value); };
  if (line.cells.empty() || line.cells[0].number || usual[0] != 0) return false;
  const Columns columns = numeric_columns(line.cells);
  if (columns.size() + 1 != line.cells.size()) return false;
  if (columns.size() == usual.size()) return could_be_coordinate(line.cells[1].number.value_or(1));
  const std::string_view first = line.cells[0].text;
  const auto last_word = leading_number(first.substr(first.rfind(' ') + 1));
  return columns.size() + 1 == usual.size() && last_word && last_word->rest.empty() &&
         could_be_coordinate(last_word->value);
}

std::string name_looked_for(const std::string& heading, const ColumnNames& names) {
  for (const auto& [name, others] : names) {
    if (heading == name || std::find(others.begin(), others.end(), heading) != others.end()) return name;
  }
  return {};
}

/// The units in a line such as "[mm] [mm]" or "-, Pa"; empty if it is anything else.
std::vector<std::string> units_in(std::string_view line) {
  std::vector<std::string> units;
  for (std::string_view word : split_headings(line)) {
    if (word.size() >= 2 && (word.starts_with('[') || word.starts_with('(')))
      word = word.substr(1, word.size() - 2);
    if (word == "-") word = {};
    if (!word.empty() && find_unit(word) == nullptr) return {};
    units.emplace_back(word);
  }
  return units;
}

/// Of the lines above the rows, comments included, the one that fits them and has most of the names looked
/// for.
std::vector<Heading> find_header(Lines above, const Row& first_row, const Columns& usual,
                                 const ColumnNames& names) {
  std::vector<Heading> best;
  std::size_t most = 0;
  const std::size_t width = usual.back() + 1;
  for (std::size_t n = above.size() - std::min<std::size_t>(above.size(), 100); n < above.size(); ++n) {
    std::string_view line = without_comment(above[n]);
    const bool comment = line.empty();
    if (comment) line = above[n].substr(std::min(above[n].find_first_not_of(" \t#!%/"), above[n].size()));
    // In "x y [mm]; clockwise" a remark follows the names.
    for (const std::string_view part : {line, line.substr(0, line.find(';'))}) {
      std::vector<Heading> headings;
      std::size_t known = 0;
      for (const std::string_view text : split_headings(part)) {
        headings.push_back(parse_heading(text));
        known += !name_looked_for(headings.back().name, names).empty();
      }
      const bool exact = headings.size() == width || headings.size() == first_row.cells.size();
      if (headings.size() < width || (!exact && known < 2) || (comment && known < 2)) continue;
      if (known < most || (known == 0 && !best.empty() && !units_in(part).empty())) continue;
      most = known;
      best = headings;
      const auto units = n + 1 < above.size() ? units_in(above[n + 1]) : std::vector<std::string>();
      for (std::size_t column = 0; column < std::min(units.size(), best.size()); ++column) {
        if (best[column].unit.empty()) best[column].unit = units[column];
      }
      if (exact) break;
    }
  }
  return best;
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

std::vector<Row> cut_into_cells(const Table& table, Lines texts, int first_line) {
  const Comma comma = role_of_commas(texts);
  std::vector<Row> lines;
  lines.reserve(texts.size());
  std::size_t cells = 0;
  for (const std::string_view text : texts) {
    const int line = first_line + static_cast<int>(lines.size());
    lines.push_back({line, false, split_cells(without_comment(text), comma)});
    cells += lines.back().cells.size();
    if (cells > limits::table_cells) {
      table.fail(line, fmt::format("the table has passed the limit of {} cells.", limits::table_cells));
    }
    if (numeric_columns(lines.back().cells).size() > limits::table_columns) {
      table.fail(line, fmt::format("the row has passed the limit of {} columns. Give one point to a line.",
                                   limits::table_columns));
    }
  }
  return lines;
}

}  // namespace

Table::Table(const TableSource& source, const ColumnNames& names)
    : name_(source.name), text_(std::make_unique<const std::string>(with_plain_signs(source.text))) {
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

  const auto is_usual = [&](const Row& line) { return numeric_columns(line.cells) == numeric; };
  const int first = std::find_if(lines.begin(), lines.end(), is_usual)->line;
  const int last = std::find_if(lines.rbegin(), lines.rend(), is_usual)->line;
  bool after_break = false;
  for (Row& line : lines) {
    const Columns columns = numeric_columns(line.cells);
    if (rows.empty() && parameters.empty() && numeric == Columns{0, 1} &&
        (columns.size() == 4 || columns.size() == 5) && columns.back() + 1 == columns.size()) {
      for (const std::size_t n : columns) parameters.push_back(line.cells[n].number.value_or(0));
    } else if (columns == numeric || is_damaged_row(line, numeric, line.line > first && line.line < last) ||
               ((line.line == first - 1 || line.line == last + 1) && is_row_after_word(line, numeric))) {
      line.after_break = std::exchange(after_break, false);
      rows.push_back(std::move(line));
    } else {
      after_break = true;
    }
  }

  take_headings(source, names,
                find_header(Lines(texts).first(rows[0].line - source.first_line), rows[0], numeric, names));
  for (const Row& row : rows) {
    const Columns columns = numeric_columns(row.cells);
    if (!columns.empty() && columns.back() > numeric.back() && columns.back() >= headings.size()) {
      fail(row.line, fmt::format("{} has a number in column {}, where the other rows have none.",
                                 shown(trimmed(texts[row.line - source.first_line])), columns.back() + 1));
    }
  }
  refuse_doubtful_marks(*this);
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
  for (std::size_t n = 0; n < headings.size(); ++n) {
    Heading& heading = headings[n];
    const std::string name = name_looked_for(heading.name, names);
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

void Table::fail(int line, const std::string& message) const {
  throw InputError(fmt::format("{}:{}: {}", name_, line, message));
}

void Table::fail(const std::string& message) const { throw InputError(name_ + ": " + message); }

}  // namespace bladerow::input
