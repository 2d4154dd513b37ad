#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bladerow::input {

enum class Quantity {
  plain,
  fraction,
  length,
  angle,
  pressure,
  temperature,
  speed,
  rotation,
  mass_flow,
  gas_constant,
  viscosity,
  time
};

struct Unit {
  Quantity quantity;
  std::string_view name;
  double multiplier = 1;
  double divisor = 1;  ///< apart from the multiplier, so that 57.5 mm is the double nearest 0.0575
  double offset = 0;   ///< added first

  double to_si(double value) const { return (value + offset) * multiplier / divisor; }
};

/// The unit of this name, in any letter case, whatever it measures; null if there is none.
const Unit* find_unit(std::string_view name);

/// What a number with no unit is in: SI, but degrees for an angle and rpm for a rotation.
const Unit& bare_unit(Quantity quantity);

std::vector<std::string> unit_names(Quantity quantity);

/// "a length", "an angle" and so on.
std::string_view describe(Quantity quantity);

struct LeadingNumber {
  double value = 0;
  std::string_view rest;
};

/// The finite decimal number that starts the text, in any locale. Its exponent may be Fortran's D.
std::optional<LeadingNumber> leading_number(std::string_view text);

struct Measure {
  double value = 0;  ///< SI, with angles in radians
  bool has_unit = false;
};

/// Reads "57.5 mm". Throws InputError with the cause, for the caller to put a place in front of.
Measure parse_measure(std::string_view text, Quantity quantity);

}  // namespace bladerow::input
