#include "io/plot/canvas.hpp"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

#include <algorithm>
#include <cmath>

#include "io/input/text.hpp"
#include "io/plot/assets.hpp"

namespace bladerow::plot {
namespace {

const stbtt_fontinfo* font() {
  static const stbtt_fontinfo loaded = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(font_file().data()), 0);
    return info;
  }();
  return &loaded;
}

float scale_for(double size) { return stbtt_ScaleForMappingEmToPixels(font(), static_cast<float>(size)); }

int advance(char32_t point) {
  int width = 0;
  stbtt_GetCodepointHMetrics(font(), static_cast<int>(point), &width, nullptr);
  return width;
}

}  // namespace

double text_width(std::string_view text, double size) {
  double width = 0;
  for (const char32_t point : input::code_points(text)) width += advance(point);
  return width * scale_for(size);
}

Lettering letter(std::string_view text, double size) {
  Lettering line{static_cast<int>(text_width(text, size)) + 2, static_cast<int>(1.5 * size),
                 static_cast<int>(1.1 * size)};
  line.cover.resize(static_cast<std::size_t>(line.width) * line.height);
  const float scale = scale_for(size);
  float pen = 0;
  for (const char32_t point : input::code_points(text)) {
    int width = 0;
    int height = 0;
    int left = 0;
    int top = 0;
    unsigned char* glyph =
        stbtt_GetCodepointBitmapSubpixel(font(), scale, scale, pen - std::floor(pen), 0,
                                         static_cast<int>(point), &width, &height, &left, &top);
    left += static_cast<int>(pen);
    top += line.baseline;
    for (int y = std::max(top, 0); glyph != nullptr && y < std::min(top + height, line.height); ++y) {
      for (int x = std::max(left, 0); x < std::min(left + width, line.width); ++x) {
        std::uint8_t& cover = line.cover[y * line.width + x];
        cover = std::max(cover, glyph[(y - top) * width + x - left]);
      }
    }
    stbtt_FreeBitmap(glyph, nullptr);
    pen += scale * static_cast<float>(advance(point));
  }
  return line;
}

}  // namespace bladerow::plot
