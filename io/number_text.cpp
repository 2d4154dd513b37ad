#include "io/number_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bladerow {

std::string fixed(double value, int decimals, Signs signs) {
  if (!std::isfinite(value)) return signs == Signs::ascii ? "-" : "–";
  const std::string digits = fmt::format("{:.{}f}", std::abs(value), std::max(decimals, 0));
  const bool negative = value < 0 && digits.find_first_not_of("0.") != std::string::npos;
  return negative ? (signs == Signs::ascii ? "-" : "−") + digits : digits;
}

std::string significant(double value, int figures, Signs signs) {
  if (!std::isfinite(value) || value == 0) return fixed(value, 0, signs);
  const int exponent = exponent_of(value);
  if (exponent > -5 && exponent < (signs == Signs::ascii ? 9 : 6))
    return fixed(value, figures - 1 - exponent, signs);
  if (signs == Signs::ascii) return fmt::format("{:.{}e}", value, figures - 1);
  return fixed(value / std::pow(10.0, exponent), figures - 1, signs) + "×" + power_of_ten(exponent);
}

int exponent_of(double value) {
  return value == 0 ? 0 : static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-9));
}

std::string power_of_ten(int exponent) {
  constexpr const char* raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = exponent < 0 ? "10⁻" : "10";
  for (const char digit : std::to_string(std::abs(exponent))) text += raised[digit - '0'];
  return text;
}

}  // namespace bladerow
