#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "io/input/cells.hpp"
#include "io/input/keys.hpp"
#include "io/input/limits.hpp"
#include "io/input/text.hpp"
#include "io/sweep/points.hpp"
#include "mesh/errors.hpp"

// A table of points has the comments, headings, units and numbers of any other, but its cells may be words
// and lists too, so it is the keys in its header that show where it starts.
namespace bladerow {
namespace {

using namespace input;
using Words = std::vector<std::string>;

/// A spreadsheet's quotes, which are not part of the value.
std::string unquoted(const std::string& cell) {
  if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"') return cell;
  std::string text;
  for (std::size_t n = 1; n + 1 < cell.size(); n += cell[n] == '"' ? 2 : 1) text += cell[n];
  return std::string(trimmed(text));
}

/// A mark inside a value, as in a file's name, starts no comment.
std::string_view uncommented(std::string_view line) {
  line = trimmed(line);
  const std::string_view kept = without_comment(line);
  return kept.empty() || (kept.size() < line.size() && is_blank(line[kept.size()]) && is_digit(kept.back()))
             ? kept
             : line;
}

Words cells_of(std::string_view line, char separator) {
  Words cells = outer_parts(line, separator);
  if (separator == ' ') std::erase(cells, "");
  std::ranges::transform(cells, cells.begin(), unquoted);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

struct Column {
  std::string heading;
  std::string key;
  std::string unit;
  bool known = false;  ///< as a dotted key of a case
};

/// "Outlet.Static Pressure [kPa]" gives outlet.static_pressure. A row's name keeps its letter case.
Column column_of(const std::string& cell) {
  const std::size_t open = cell.ends_with(']') || cell.ends_with(')') ? cell.find_last_of("[(") : cell.npos;
  Column column{cell, std::string(trimmed(cell.substr(0, open)))};
  if (open != cell.npos) column.unit = cell.substr(open + 1, cell.size() - open - 2);
  if (column.unit == "-") column.unit.clear();
  Words path;
  for (const std::string_view word : split(column.key, '.'))
    path.push_back(path == Words{"rows"} ? std::string(word) : lower_case(word));
  if (const Heading last = parse_heading(path.back());
      homes_of(path.back()).empty() && !homes_of(last.name).empty()) {
    path.back() = last.name;
    if (column.unit.empty()) column.unit = last.unit;
  }
  const bool in_case = std::ranges::count(keys::top(), path[0], &Key::name) > 0;
  if (in_case) column.key = fmt::format("{}", fmt::join(path, "."));
  column.known = in_case && path.size() > 1 && (!homes_of(path.back()).empty() || parsed<int>(path.back()));
  return column;
}

struct Head {
  std::vector<Column> columns;
  char separator = ';';  ///< which serves for one column, and leaves any comma to be a decimal one
  std::size_t line = 0;
  std::ptrdiff_t known = -1;
};

Head head_of(std::string_view text, std::size_t line) {
  Head best;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    if (separator != ';' && text.find(separator) == text.npos) continue;
    Head head{{}, separator, line};
    Words cells = cells_of(text, separator);
    for (std::size_t n = 0; n < std::min(cells.size(), limits::table_columns + 1); ++n) {
      const bool unit_follows =
          separator == ' ' && n + 1 < cells.size() && cells[n + 1].find_first_of("[(") == 0;
      head.columns.push_back(column_of(unit_follows ? cells[n] + cells[n + 1] : cells[n]));
      n += unit_follows ? 1 : 0;
    }
    head.known = std::ranges::count(head.columns, true, &Column::known);
    const bool cuts_first =
        best.columns.size() == 1 && head.known == best.known && (separator != ' ' || head.known == 0);
    if (head.known > best.known || cuts_first) best = std::move(head);
  }
  return best;
}

/// Of the first lines, the one with most keys, and a comment only if no other has any. With none it is the
/// first, so that the case's reader can say what is wrong with its names.
Head find_head(const std::vector<std::string_view>& lines) {
  Head best;
  Head commented;
  for (std::size_t n = 0, tried = 0; n < lines.size() && tried < 100; ++n) {
    const std::string_view whole = trimmed(lines[n].substr(0, 16384));
    const std::size_t start = whole.find_first_not_of(" \t,;|#!%/");
    if (start == whole.npos || lower_case(whole).starts_with("sep=")) continue;
    const bool comment = uncommented(whole).empty();
    const std::string_view kept = without_comment(whole);
    const Head head = head_of(
        comment ? whole.substr(start) : std::string_view(lines[n].data(), kept.data() + kept.size()), n);
    Head& rival = comment ? commented : best;
    if (head.known > rival.known) rival = head;
    ++tried;
  }
  return best.known <= 0 && commented.known > 0 && commented.line < best.line ? commented : best;
}

struct Line {
  std::string place;
  Words cells;
};

/// Leaves out the columns that name no key and need none: the points' numbers, and remarks.
void drop_other_columns(Head& head, std::vector<Line>& lines, const std::string& place, Words& warnings) {
  for (std::size_t n = head.columns.size(); n-- > 0 && head.known > 0;) {
    const Column& column = head.columns[n];
    const bool dotted = column.key.find('.') < column.key.size() - 1;
    if (dotted || !homes_of(column.key).empty()) continue;
    const auto number = [&](const Line& line) { return parsed<double>(with_decimal_point(line.cells[n])); };
    const auto first = number(lines[0]);
    const bool counts =
        first && (*first == 0 || *first == 1) && std::ranges::all_of(lines, [&](const Line& line) {
          return number(line) == first.value_or(0) + static_cast<double>(&line - lines.data());
        });
    const bool empty = std::ranges::all_of(lines, [&](const Line& line) { return line.cells[n].empty(); });
    if (!empty && lower_case(column.key) != "skip" &&
        !(counts && std::ranges::none_of(std::span(head.columns).first(n), &Column::known))) {
      const std::string cause =
          fmt::format("{}: column {}, {}, names no key of a case", place, n + 1, shown(column.heading));
      if (std::ranges::any_of(lines, [&](const Line& line) { return number(line).has_value(); }))
        throw InputError(cause +
                         ", but holds numbers. Head it with a key such as inlet.flow_angle, or with `skip`.");
      warnings.push_back(cause + ", and is not used.");
    }
    head.columns.erase(head.columns.begin() + static_cast<std::ptrdiff_t>(n));
    for (Line& line : lines) line.cells.erase(line.cells.begin() + static_cast<std::ptrdiff_t>(n));
  }
}

/// A number may have a decimal comma, and takes the column's unit if it has none.
std::string cell_value(const std::string& cell, const std::string& unit) {
  const std::string with_point = with_decimal_point(cell);
  const auto number = leading_number(with_point);
  if (!number) return cell;
  if (number->rest.empty()) return unit.empty() ? with_point : with_point + " " + unit;
  return find_unit(trimmed(number->rest)) != nullptr ? with_point : cell;
}

/// "10,000" is ten only if the table's other numbers show that its commas are decimal.
void refuse_doubtful_commas(const std::vector<Line>& lines, char separator) {
  std::string doubt;
  bool has_points = separator == ',';
  for (const Line& line : lines) {
    for (const std::string& cell : line.cells) {
      const std::string plain = with_decimal_point(cell);
      const auto number = leading_number(plain);
      const std::size_t comma = cell.find(',');
      if (!number || cell.find_first_of(".,") == cell.npos) continue;
      if (comma == cell.npos || cell.find('.') != cell.npos) {
        has_points = true;
      } else if (plain.size() - number->rest.size() != comma + 4 || std::abs(number->value) < 1 ||
                 comma > 4) {
        return;
      } else if (doubt.empty()) {
        doubt = fmt::format(
            "{}: in {} the ',' may mark decimals or thousands. Save the file with one decimal mark "
            "and no thousands separator.",
            line.place, shown(cell));
      }
    }
  }
  if (has_points && !doubt.empty()) throw InputError(doubt);
}

}  // namespace

SweepPoints read_points(const std::filesystem::path& file) {
  const std::string text = with_plain_signs(read_text_file(file));
  const auto place = [name = as_utf8(file.string())](std::size_t line) {
    return fmt::format("{}:{}", name, line + 1);
  };
  if (std::ranges::count(text, '\n') > static_cast<std::ptrdiff_t>(limits::table_lines))
    throw InputError(
        fmt::format("{}: the table is over the limit of {} lines.", place(0), limits::table_lines));
  const std::vector<std::string_view> texts = split(text, '\n');
  Head head = find_head(texts);
  if (head.columns.size() > limits::table_columns)
    throw InputError(fmt::format("{}: the table is over the limit of {} columns.", place(head.line),
                                 limits::table_columns));

  SweepPoints points;
  std::vector<Line> lines;
  for (std::size_t n = 0; n < texts.size(); ++n) {
    const std::string_view line = uncommented(texts[n]);
    if (n == head.line || line.find_first_not_of(" \t,;|:-=") == line.npos || line.starts_with("```"))
      continue;
    if (n < head.line) {
      if (cells_of(line, head.separator).size() == head.columns.size() &&
          parsed<double>(with_decimal_point(cells_of(line, head.separator).back())))
        points.warnings.push_back(
            fmt::format("{}: {} stands above the header, and is not used.", place(n), shown(line)));
      continue;
    }
    // Tabs at the start stand for empty cells.
    Words cells = cells_of({texts[n].data(), line.data() + line.size()}, head.separator);
    if (std::ranges::equal(cells, head.columns, {}, {}, &Column::heading)) continue;
    if (cells.size() > head.columns.size()) {
      throw InputError(
          fmt::format("{}: this line has {} values, but the header has {} column(s). Put quotes round a "
                      "value that holds a separator.",
                      place(n), cells.size(), head.columns.size()));
    }
    cells.resize(head.columns.size());
    const auto has_unit = [](const std::string& cell) { return cell.empty() || units_in(cell).size() == 1; };
    const auto is_length_key = [](const Column& column) { return column.key.ends_with("units"); };
    if (lines.empty() && std::ranges::all_of(cells, has_unit) &&
        !std::ranges::all_of(head.columns, is_length_key)) {
      for (std::size_t k = 0; k < cells.size(); ++k) {
        if (head.columns[k].unit.empty() && !cells[k].empty()) head.columns[k].unit = units_in(cells[k])[0];
      }
      continue;
    }
    lines.push_back({place(n), std::move(cells)});
    require_few_enough(static_cast<double>(lines.size()), lines.back().place);
    if (lines.size() * head.columns.size() > limits::table_cells)
      throw InputError(
          fmt::format("{}: the table has passed the limit of {} cells.", place(n), limits::table_cells));
  }
  if (!lines.empty()) drop_other_columns(head, lines, place(head.line), points.warnings);
  for (const Column& column : head.columns) {
    points.keys.push_back(column.key);
    if (!column.key.empty() && !leading_number(column.heading)) continue;
    throw InputError(fmt::format(
        "{}: the header must name a key for each column, such as inlet.flow_angle; {} is not one.",
        place(head.line), shown(column.heading)));
  }
  require_distinct(points.keys);
  if (lines.empty() || points.keys.empty()) {
    throw InputError(as_utf8(file.string()) +
                     ": there are no points. Write a line of keys, then a line for each point.");
  }
  refuse_doubtful_commas(lines, head.separator);
  for (const Line& line : lines) {
    Words& values = points.values.emplace_back();
    for (const Column& column : head.columns) {
      const std::string& cell = line.cells[values.size()];
      if (cell.empty() || cell.starts_with('#')) {
        throw InputError(fmt::format(
            "{}: {} for {}. Give one value for each of {}, or start the line with '# ' if it is not a point.",
            line.place, cell.empty() ? "there is no value" : shown(cell) + " is no value",
            excerpt(column.key), listed(points.keys, "and")));
      }
      values.push_back(cell_value(cell, column.unit));
    }
  }
  return points;
}

}  // namespace bladerow
