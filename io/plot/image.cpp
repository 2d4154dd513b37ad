#include "io/plot/image.hpp"

#include <png.h>

#include "mesh/errors.hpp"

namespace bladerow::plot {

std::string encode_png(const Image& image) {
  static_assert(sizeof(Colour) == 3, "libpng reads the palette as packed bytes");
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  header.width = image.width;
  header.height = image.height;
  header.format = image.palette.empty() ? PNG_FORMAT_RGB : PNG_FORMAT_RGB_COLORMAP;
  header.colormap_entries = static_cast<png_uint_32>(image.palette.size());
  // A report holds many palette images, and flat bands of colour pack well even at the fast setting.
  if (!image.palette.empty()) header.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string file(size, '\0');
  if (!png_image_write_to_memory(&header, file.data(), &size, 0, image.bytes.data(), 0,
                                 image.palette.data())) {
    throw MachineError(std::string("could not make a PNG picture: ") + header.message);
  }
  file.resize(size);
  return file;
}

}  // namespace bladerow::plot
