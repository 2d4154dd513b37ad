#pragma once

#include <png.h>

#include <stdexcept>
#include <string>

#include "io/plot/scale.hpp"

namespace bladerow::test {

inline plot::Image decode_png(const std::string& bytes) {
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  if (!png_image_begin_read_from_memory(&header, bytes.data(), bytes.size()))
    throw std::runtime_error(header.message);
  header.format = PNG_FORMAT_RGB;
  plot::Image image = plot::Image::blank(static_cast<int>(header.width), static_cast<int>(header.height));
  if (!png_image_finish_read(&header, nullptr, image.bytes.data(), 0, nullptr))
    throw std::runtime_error(header.message);
  return image;
}

struct Region {
  double count = 0;
  plot::Range x;
  plot::Range y;
};

/// The pixels of one colour, to the left of a column.
inline Region region_of(const plot::Image& image, plot::Colour colour, int end_x) {
  Region region;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < std::min(end_x, image.width); ++x) {
      if (image.at(x, y) != colour) continue;
      ++region.count;
      region.x.include(x);
      region.y.include(y);
    }
  }
  return region;
}

}  // namespace bladerow::test
