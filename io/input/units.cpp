#include "io/input/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "io/input/text.hpp"
#include "mesh/errors.hpp"
#include "mesh/vector.hpp"

namespace bladerow::input {
namespace {

using enum Quantity;
constexpr double pi = std::numbers::pi;
constexpr double pound = 0.45359237;
constexpr double psi = pound * 9.80665 / (0.0254 * 0.0254);

// The first unit of each quantity is that of a bare number.
constexpr auto known_units = std::to_array<Unit>({
    {plain, ""},
    {fraction, ""},
    {fraction, "%", 1, 100},
    {length, "m"},
    {length, "cm", 1, 100},
    {length, "mm", 1, 1000},
    {length, "um", 1, 1e6},
    {length, "in", 254, 10000},
    {length, "ft", 3048, 10000},
    {angle, "deg", degree},
    {angle, "rad"},
    {pressure, "Pa"},
    {pressure, "hPa", 100},
    {pressure, "kPa", 1e3},
    {pressure, "MPa", 1e6},
    {pressure, "mbar", 100},
    {pressure, "bar", 1e5},
    {pressure, "atm", 101325},
    {pressure, "psi", psi},
    {temperature, "K"},
    {temperature, "degC", 1, 1, 273.15},
    {temperature, "degF", 5, 9, 459.67},
    {temperature, "degR", 5, 9},
    {speed, "m/s"},
    {speed, "ft/s", 3048, 10000},
    {rotation, "rpm", pi, 30},
    {rotation, "rad/s"},
    {rotation, "Hz", 2 * pi},
    {mass_flow, "kg/s"},
    {mass_flow, "g/s", 1, 1000},
    {mass_flow, "kg/h", 1, 3600},
    {mass_flow, "lb/s", pound},
    {gas_constant, "J/kg/K"},
    {gas_constant, "kJ/kg/K", 1000},
    {viscosity, "Pa.s"},
    {viscosity, "uPa.s", 1, 1e6},
    {viscosity, "cP", 1, 1000},
    {Quantity::time, "s"},
    {Quantity::time, "min", 60},
    {Quantity::time, "h", 3600},
});

// Other spellings, in lower case and without spaces.
constexpr auto spellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"percent", "%"},        {"pct", "%"},        {"metre", "m"},        {"metres", "m"},
    {"meter", "m"},          {"meters", "m"},     {"µm", "um"},          {"μm", "um"},
    {"inch", "in"},          {"inches", "in"},    {"°", "deg"},          {"degree", "deg"},
    {"degrees", "deg"},      {"radian", "rad"},   {"radians", "rad"},    {"psia", "psi"},
    {"bara", "bar"},         {"kelvin", "k"},     {"°c", "degc"},        {"°f", "degf"},
    {"°r", "degr"},          {"rev/min", "rpm"},  {"rev/s", "hz"},       {"lbm/s", "lb/s"},
    {"kg/s/m", "kg/s"},      {"j/kgk", "j/kg/k"}, {"j/(kgk)", "j/kg/k"}, {"kj/kgk", "kj/kg/k"},
    {"kj/(kgk)", "kj/kg/k"}, {"pas", "pa.s"},     {"pa*s", "pa.s"},      {"pa·s", "pa.s"},
    {"kg/m/s", "pa.s"},      {"kg/(ms)", "pa.s"}, {"upas", "upa.s"},     {"µpas", "upa.s"},
    {"foot", "ft"},          {"feet", "ft"},      {"micron", "um"},      {"microns", "um"},
    {"pascal", "pa"},        {"pascals", "pa"},   {"celsius", "degc"},   {"fahrenheit", "degf"},
});

constexpr auto prefixes = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"micro", "u"}, {"milli", "m"}, {"centi", "c"}, {"kilo", "k"}});

bool same_letters(std::string_view lower, std::string_view name) {
  return lower.size() == name.size() && lower == lower_case(name);
}

}  // namespace

const Unit* find_unit(std::string_view name) {
  if (name.size() > 16) return nullptr;
  std::string lower = lower_case(name);
  std::erase(lower, ' ');
  if (lower.ends_with('.')) lower.pop_back();
  if (lower.empty()) return nullptr;
  for (const auto& [spelling, meaning] : spellings) {
    if (lower == spelling) lower = meaning;
    for (const auto& [prefix, letter] : prefixes) {
      if (lower.starts_with(prefix) && lower.compare(prefix.size(), lower.npos, spelling) == 0 &&
          meaning == (letter == "k" ? "pa" : "m"))
        lower = std::string(letter).append(meaning);
    }
  }
  for (const Unit& unit : known_units) {
    if (same_letters(lower, unit.name)) return &unit;
  }
  return nullptr;
}

const Unit& bare_unit(Quantity quantity) {
  return *std::find_if(known_units.begin(), known_units.end(),
                       [&](const Unit& unit) { return unit.quantity == quantity; });
}

std::vector<std::string> unit_names(Quantity quantity) {
  std::vector<std::string> names;
  for (const Unit& unit : known_units) {
    if (unit.quantity == quantity && !unit.name.empty()) names.emplace_back(unit.name);
  }
  return names;
}

std::string_view describe(Quantity quantity) {
  constexpr auto names = std::to_array<std::string_view>(
      {"a number", "a fraction", "a length", "an angle", "a pressure", "a temperature", "a speed",
       "a speed of rotation", "a mass flow", "a gas constant", "a viscosity", "a time"});
  return names[static_cast<std::size_t>(quantity)];
}

std::optional<LeadingNumber> leading_number(std::string_view text) {
  const auto at = [&](std::size_t n) { return n < text.size() ? text[n] : '\0'; };
  const auto after_sign = [&](std::size_t n) { return at(n) == '+' || at(n) == '-' ? n + 1 : n; };
  const auto after_digits = [&](std::size_t n) {
    while (is_digit(at(n))) ++n;
    return n;
  };
  std::size_t end = after_digits(after_sign(0));
  if (at(end) == '.') end = after_digits(end + 1);
  const std::size_t mantissa = end;
  if (std::string_view("eEdD").find(at(end)) != std::string_view::npos && is_digit(at(after_sign(end + 1)))) {
    end = after_digits(after_sign(end + 1));
  }

  std::array<char, 400>
      digits;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled as far as it is read
  if (end > digits.size()) return std::nullopt;
  text.copy(digits.data(), end);
  if (mantissa < end) digits[mantissa] = 'e';
  double value = 0;
  const auto result = std::from_chars(digits.data() + (at(0) == '+'), digits.data() + end, value);
  if (result.ec != std::errc() || result.ptr != digits.data() + end) return std::nullopt;
  return LeadingNumber{value, text.substr(end)};
}

Measure parse_measure(std::string_view text, Quantity quantity) {
  const std::string plain_text = with_plain_signs(text);
  const auto number = leading_number(trimmed(plain_text));
  if (!number) throw InputError(shown(text) + " is not a finite number.");
  const std::string_view name = trimmed(number->rest);
  const Unit* unit = name.empty() ? &bare_unit(quantity) : find_unit(name);
  if (quantity == temperature && name.size() == 1 && unit == nullptr)
    unit = find_unit("deg" + std::string(name));

  if (unit == nullptr) {
    if (name.starts_with(',')) {
      throw InputError(shown(text) + " has a comma. Write a decimal point, and no thousands separator.");
    }
    if (is_digit(name.front()) || name.starts_with('_') || name.starts_with('.')) {
      throw InputError(shown(text) +
                       " is not one number. Write its digits together, and part numbers with commas.");
    }
    throw InputError(fmt::format("{} has the unknown unit {}.{}", shown(text), shown(name),
                                 suggestion(name, unit_names(quantity))));
  }
  if (unit->quantity != quantity)
    throw InputError(fmt::format("{} is {}.", shown(text), describe(unit->quantity)));
  const double value = unit->to_si(number->value);
  if (!std::isfinite(value)) throw InputError(shown(text) + " is too large.");
  return {value, !name.empty()};
}

}  // namespace bladerow::input
