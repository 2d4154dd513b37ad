#pragma once

#include <string>

// Figures as people read them. One that does not apply (NaN) is a dash, and zero has no sign.
namespace bladerow {

/// -1.5e+09 on a terminal, or −1.5×10⁹ on a page.
enum class Signs { ascii, typeset };

std::string fixed(double value, int decimals, Signs signs = Signs::ascii);

/// With no exponent unless the value is very large or small.
std::string significant(double value, int figures = 5, Signs signs = Signs::ascii);

/// The power of ten of the first digit.
int exponent_of(double value);

/// Such as 10⁻³.
std::string power_of_ten(int exponent);

}  // namespace bladerow
