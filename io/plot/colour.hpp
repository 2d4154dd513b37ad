#pragma once

#include <cstdint>
#include <string>

namespace bladerow::plot {

struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  friend bool operator==(Colour, Colour) = default;
};

constexpr Colour rgb(std::uint32_t code) {
  return {static_cast<std::uint8_t>(code >> 16), static_cast<std::uint8_t>(code >> 8),
          static_cast<std::uint8_t>(code)};
}

inline constexpr Colour white = rgb(0xffffff);
inline constexpr Colour ink = rgb(0x1f2933);
inline constexpr Colour grey = rgb(0x7b8794);

/// "#rrggbb".
std::string hex(Colour colour);

/// Goes from `from` at 0 to `to` at 1.
Colour mix(Colour from, Colour to, double share);

/// Curve colours that stay distinct to colour-blind readers, from Okabe and Ito's set. They repeat.
Colour series_colour(std::size_t number);

/// Lightness changes evenly along each; along each half, for the diverging one.
enum class ColourMap { sequential, heat, diverging, greys };

/// `position` runs from 0 to 1.
Colour map_colour(ColourMap map, double position);

}  // namespace bladerow::plot
