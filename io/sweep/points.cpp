#include "io/sweep/points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/input/text.hpp"
#include "io/input/units.hpp"
#include "mesh/errors.hpp"

namespace bladerow {
namespace {

using input::shown;
using input::trimmed;

/// Cuts at each separator that is outside brackets and quotes, and trims the parts.
std::vector<std::string> outer_parts(std::string_view text, char separator) {
  std::vector<std::string> parts;
  int depth = 0;
  char quote = 0;
  std::size_t start = 0;
  for (std::size_t n = 0; n < text.size(); ++n) {
    const char letter = text[n];
    if (quote != 0) {
      if (letter == quote) quote = 0;
    } else if (letter == '"' || (letter == '\'' && trimmed(text.substr(start, n - start)).empty())) {
      quote = letter;
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if (letter == separator && depth == 0) {
      parts.emplace_back(trimmed(text.substr(start, n - start)));
      start = n + 1;
    }
  }
  parts.emplace_back(trimmed(text.substr(start)));
  return parts;
}

void require_few_enough(double count, const std::string& place) {
  if (count <= most_sweep_points) return;
  throw InputError(fmt::format("{}: that makes {:.0f} points, and a sweep takes at most {}. Run it in parts.",
                               place, count, most_sweep_points));
}

/// Varying an outlet condition replaces any other, so two of them would leave one with no effect.
void require_distinct(const std::vector<std::string>& keys) {
  std::set<std::string> seen;
  for (const std::string& key : keys) {
    const bool outlet = key.starts_with("outlet.");
    if (seen.insert(outlet ? "outlet" : key).second) continue;
    throw InputError(outlet ? "A sweep can vary only one outlet condition, and only once; " + key +
                                  " is a second."
                            : key + " is varied twice. Give all its values in one place.");
  }
}

std::vector<std::string> range_values(const std::vector<std::string>& parts, const std::string& place) {
  const std::string form = "A range is FIRST:LAST:COUNT, as in 0.6:1.2:7 or '70 kPa:90 kPa:5'.";
  if (parts.size() != 3)
    throw InputError(fmt::format("{}: this has {} parts. {}", place, parts.size(), form));
  const auto first = input::leading_number(parts[0]);
  const auto last = input::leading_number(parts[1]);
  const auto count = input::leading_number(parts[2]);
  if (!first || !last) throw InputError(fmt::format("{}: both ends must be numbers. {}", place, form));
  if (!count || !count->rest.empty() || count->value < 1 || count->value != std::floor(count->value)) {
    throw InputError(
        fmt::format("{}: {} must be the number of points, not a step. {}", place, shown(parts[2]), form));
  }
  const std::string_view unit = trimmed(last->rest);
  if (input::lower_case(trimmed(first->rest)) != input::lower_case(unit)) {
    throw InputError(fmt::format("{}: give both ends in the same unit. {}", place, form));
  }
  if (count->value == 1 && first->value != last->value) {
    throw InputError(fmt::format("{}: one point cannot reach both ends. {}", place, form));
  }
  require_few_enough(count->value, place);

  std::vector<std::string> values;
  const double size = std::max(std::abs(first->value), std::abs(last->value));
  for (int n = 0; n < count->value; ++n) {
    const double share = n == 0 ? 0 : n / (count->value - 1);
    const double value = std::lerp(first->value, last->value, share);
    const bool rounding_error = share > 0 && share < 1 && std::abs(value) < 1e-13 * size;
    values.push_back(fmt::format("{:.12g}{}{}", rounding_error ? 0 : value, unit.empty() ? "" : " ", unit));
  }
  return values;
}

/// A spreadsheet's quotes, which are not part of the value.
std::string unquoted(const std::string& cell) {
  if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"') return cell;
  std::string text;
  for (std::size_t n = 1; n + 1 < cell.size(); n += cell[n] == '"' ? 2 : 1) text += cell[n];
  return std::string(trimmed(text));
}

/// A number may have a decimal comma, and takes the column's unit if it has none.
std::string cell_value(const std::string& cell, const std::string& unit) {
  std::string with_point = cell;
  std::ranges::replace(with_point, ',', '.');
  const auto number = input::leading_number(with_point);
  if (!number) return cell;
  if (number->rest.empty()) return unit.empty() ? with_point : with_point + " " + unit;
  return input::find_unit(trimmed(number->rest)) != nullptr ? with_point : cell;
}

/// Fills in the keys, and returns each column's unit, from headings such as "outlet.static_pressure [kPa]".
std::vector<std::string> take_header(const std::vector<std::string>& cells, SweepPoints& points,
                                     const std::string& place) {
  std::vector<std::string> units;
  for (const std::string& cell : cells) {
    const std::size_t open = cell.ends_with(']') || cell.ends_with(')') ? cell.find_last_of("[(") : cell.npos;
    points.keys.emplace_back(trimmed(cell.substr(0, open)));
    units.push_back(open == cell.npos ? "" : cell.substr(open + 1, cell.size() - open - 2));
    if (!points.keys.back().empty() && !input::leading_number(cell)) continue;
    throw InputError(
        fmt::format("{}: the first line must name a key for each column, such as inlet.flow_angle; "
                    "{} is not one.",
                    place, shown(cell)));
  }
  require_distinct(points.keys);
  return units;
}

/// With one column a semicolon serves, and leaves any comma to be a decimal one.
char separator_of(std::string_view header) {
  for (const char separator : {'\t', ';', ','}) {
    if (header.find(separator) != header.npos) return separator;
  }
  return header.find(' ') != header.npos && header.find_first_of("[(") == header.npos ? ' ' : ';';
}

}  // namespace

std::vector<std::string> SweepPoints::settings(std::size_t point) const {
  std::vector<std::string> all;
  for (std::size_t n = 0; n < keys.size(); ++n) all.push_back(keys[n] + "=" + values[point][n]);
  return all;
}

SweepPoints parse_variation(const std::string& text) {
  const std::string place = "--vary " + input::excerpt(text);
  const std::size_t sign = text.find('=');
  const std::string key(trimmed(text.substr(0, sign)));
  if (sign == text.npos || key.empty()) {
    throw InputError(place + ": write KEY=FIRST:LAST:COUNT or KEY=A,B,C, as in inlet.flow_angle=20:40:5");
  }
  SweepPoints points{{key}, {}};
  const std::string list = input::with_plain_signs(input::as_utf8(text.substr(sign + 1)));
  for (const std::string& item : outer_parts(list, ',')) {
    if (item.empty()) throw InputError(place + ": one of the values is empty.");
    const std::vector<std::string> parts = outer_parts(item, ':');
    for (const std::string& value : parts.size() == 1 ? parts : range_values(parts, place)) {
      points.values.push_back({value});
    }
    require_few_enough(static_cast<double>(points.values.size()), place);
  }
  return points;
}

SweepPoints read_points(const std::filesystem::path& file) {
  const std::string text = input::with_plain_signs(input::read_text_file(file));
  SweepPoints points;
  std::vector<std::string> units;
  char separator = 0;
  int line_number = 0;
  for (const std::string_view line : input::split(text, '\n')) {
    const std::string place = fmt::format("{}:{}", file.string(), ++line_number);
    if (line.find_first_not_of(" \t,;") == line.npos || trimmed(line).starts_with('#')) continue;
    if (separator == 0) separator = separator_of(trimmed(line));
    std::vector<std::string> cells = outer_parts(line, separator);
    if (separator == ' ') std::erase(cells, "");
    while (cells.back().empty()) cells.pop_back();
    std::ranges::transform(cells, cells.begin(), unquoted);
    if (points.keys.empty()) {
      units = take_header(cells, points, place);
      continue;
    }
    const auto filled = static_cast<std::size_t>(cells.size() - std::ranges::count(cells, ""));
    if (cells.size() != units.size() || filled != units.size()) {
      throw InputError(fmt::format("{}: this line has {} value(s) in {} column(s). Give one for each of {}.",
                                   place, filled, cells.size(), input::listed(points.keys, "and")));
    }
    std::ranges::transform(cells, units, cells.begin(), cell_value);
    points.values.push_back(std::move(cells));
    require_few_enough(static_cast<double>(points.values.size()), place);
  }
  if (points.values.empty()) {
    throw InputError(file.string() +
                     ": there are no points. Write a line of keys, then a line for each point.");
  }
  return points;
}

SweepPoints product(const SweepPoints& outer, const SweepPoints& inner) {
  SweepPoints both{outer.keys, {}};
  both.keys.insert(both.keys.end(), inner.keys.begin(), inner.keys.end());
  require_distinct(both.keys);
  require_few_enough(static_cast<double>(outer.values.size() * inner.values.size()),
                     input::listed(both.keys, "by"));
  for (const auto& slow : outer.values) {
    for (const auto& fast : inner.values) {
      std::vector<std::string>& values = both.values.emplace_back(slow);
      values.insert(values.end(), fast.begin(), fast.end());
    }
  }
  return both;
}

}  // namespace bladerow
