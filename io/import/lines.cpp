#include "io/import/lines.hpp"

#include <fmt/format.h>

#include "io/input/limits.hpp"
#include "io/input/text.hpp"
#include "io/input/units.hpp"
#include "mesh/errors.hpp"

namespace bladerow::foreign {

std::vector<Line> lines_of(const Text& text) {
  std::string_view contents = text.contents;
  if (contents.ends_with('\n')) contents.remove_suffix(1);
  if (static_cast<std::size_t>(std::ranges::count(contents, '\n')) >= input::limits::table_lines)
    fail(text.name, 0, fmt::format("the file is over the limit of {} lines.", input::limits::table_lines));
  std::vector<Line> lines;
  for (const std::string_view line : input::split(contents, '\n'))
    lines.push_back({static_cast<int>(lines.size()) + 1, input::trimmed(line)});
  return lines;
}

std::string_view take_word(std::string_view& text) {
  constexpr std::string_view separators = " \t,";
  text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(word.size());
  return word;
}

std::optional<double> number_in(std::string_view word) {
  const auto number = input::leading_number(word);
  if (!number || !number->rest.empty() || std::abs(number->value) > 1e15) return std::nullopt;
  return number->value;
}

std::optional<std::array<double, 3>> coordinates_in(std::string_view text, std::size_t count) {
  std::array<double, 3> values{};
  for (std::size_t n = 0; n < count; ++n) {
    const auto value = number_in(take_word(text));
    if (!value) return std::nullopt;
    values[n] = *value;
  }
  if (number_in(take_word(text))) return std::nullopt;
  return values;
}

std::optional<double> length_named(std::string_view name) {
  const std::string word = input::lower_case(name);
  const input::Unit* unit = input::find_unit(word);
  for (const auto& [start, symbol] : {std::pair{"met", "m"},
                                      {"centi", "cm"},
                                      {"milli", "mm"},
                                      {"micro", "um"},
                                      {"inch", "in"},
                                      {"feet", "ft"},
                                      {"foot", "ft"}}) {
    if (word.starts_with(start)) unit = input::find_unit(symbol);
  }
  if (unit == nullptr || unit->quantity != input::Quantity::length) return std::nullopt;
  return unit->to_si(1);
}

void fail(const std::string& file, int line, const std::string& message) {
  throw InputError(line > 0 ? fmt::format("{}:{}: {}", file, line, message) : file + ": " + message);
}

}  // namespace bladerow::foreign
