#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace bladerow::plot {

/// In the built-in font, which is as wide as any that a browser is likely to choose. `size` is the em.
double text_width(std::string_view text, double size);

/// How much of each pixel a line of text covers, from 0 to 255.
struct Lettering {
  int width = 0;
  int height = 0;
  int baseline = 0;  ///< from the top
  std::vector<std::uint8_t> cover;
};

Lettering letter(std::string_view text, double size);

}  // namespace bladerow::plot
