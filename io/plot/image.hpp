#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/plot/colour.hpp"

namespace bladerow::plot {

/// Rows of pixels from the top: one byte each if there is a palette, else red, green and blue.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<Colour> palette;
  std::vector<std::uint8_t> bytes;

  /// A white image with no palette.
  static Image blank(int width, int height) {
    return {width, height, {}, std::vector<std::uint8_t>(std::size_t{3} * width * height, 255)};
  }

  Colour at(int x, int y) const {
    const std::size_t pixel = static_cast<std::size_t>(y) * width + x;
    if (!palette.empty()) return palette[bytes[pixel]];
    return {bytes[3 * pixel], bytes[3 * pixel + 1], bytes[3 * pixel + 2]};
  }

  /// Only for an image with no palette.
  void set(int x, int y, Colour colour) {
    const std::size_t first = 3 * (static_cast<std::size_t>(y) * width + x);
    bytes[first] = colour.red;
    bytes[first + 1] = colour.green;
    bytes[first + 2] = colour.blue;
  }
};

/// The bytes of a PNG file. Throws MachineError if memory runs out.
std::string encode_png(const Image& image);

}  // namespace bladerow::plot
