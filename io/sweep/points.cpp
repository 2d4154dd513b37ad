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

}  // namespace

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

SweepPoints product(const SweepPoints& outer, const SweepPoints& inner) {
  SweepPoints both{outer.keys, {}, outer.warnings};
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
