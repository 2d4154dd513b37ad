#include "io/plot/colour.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace bladerow::plot {
namespace {

// Samples of viridis and of magma, reversed: public-domain maps by Nathaniel Smith, Stefan van
// der Walt and Eric Firing.
constexpr std::uint32_t viridis[] = {0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c,
                                     0x22a884, 0x44bf70, 0x7ad151, 0xbddf26, 0xfde725};
constexpr std::uint32_t magma[] = {0xfcfdbf, 0xfddea0, 0xfebf84, 0xfe9e6c, 0xf97b5d, 0xec5860,
                                   0xcf4170, 0xaa337d, 0x842681, 0x5f187f, 0x3b0f70};
// CIE lightness 35, 50, 65, 80 and 95 on each side.
constexpr std::uint32_t blue_to_red[] = {0x1d5298, 0x4b78bb, 0x7ca0d5, 0xb4c8e7, 0xf1f1f1,
                                         0xeebbb1, 0xde8677, 0xc45246, 0x9f1c20};
constexpr std::uint32_t white_to_black[] = {0xffffff, 0xe2e2e2, 0xc6c6c6, 0xababab, 0x919191, 0x777777,
                                            0x5e5e5e, 0x474747, 0x303030, 0x1b1b1b, 0x000000};

std::span<const std::uint32_t> samples(ColourMap map) {
  if (map == ColourMap::sequential) return viridis;
  if (map == ColourMap::heat) return magma;
  if (map == ColourMap::diverging) return blue_to_red;
  return white_to_black;
}

}  // namespace

std::string hex(Colour colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
}

Colour mix(Colour from, Colour to, double share) {
  const auto part = [&](int a, int b) { return static_cast<std::uint8_t>(std::lrint(a + share * (b - a))); };
  return {part(from.red, to.red), part(from.green, to.green), part(from.blue, to.blue)};
}

Colour series_colour(std::size_t number) {
  constexpr std::array<std::uint32_t, 7> codes = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                                  0xe69f00, 0x56b4e9, 0x000000};
  return rgb(codes[number % codes.size()]);
}

Colour map_colour(ColourMap map, double position) {
  const std::span<const std::uint32_t> codes = samples(map);
  const double place = (position > 0 ? std::min(position, 1.0) : 0) * static_cast<double>(codes.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), codes.size() - 2);
  return mix(rgb(codes[below]), rgb(codes[below + 1]), place - static_cast<double>(below));
}

}  // namespace bladerow::plot
