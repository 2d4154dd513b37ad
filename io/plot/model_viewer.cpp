#include <fmt/format.h>

#include "io/plot/assets.hpp"
#include "io/plot/canvas.hpp"
#include "io/plot/model.hpp"

// The model travels in attributes of the page, as arrays of little-endian 16-bit numbers in base 64.
namespace bladerow::plot {
namespace {

constexpr double largest_word = 65535;

void add_word(std::string& bytes, double value) {
  const long word = std::lround(value > 0 ? std::min(value, largest_word) : 0);
  bytes += static_cast<char>(word & 0xff);
  bytes += static_cast<char>(word >> 8);
}

/// Each number takes two words if the part has too many points for one.
template <class Lists>
std::string point_numbers(const Lists& lists, bool wide) {
  std::string bytes;
  for (const auto& list : lists) {
    for (const std::uint32_t number : list) {
      add_word(bytes, number & 0xffff);
      if (wide) add_word(bytes, number >> 16);
    }
  }
  return base64(bytes);
}

/// Points are measured from the centre of the view, and run from -reach to reach. Values run from one colour
/// range below the scale to two above its start.
std::string part_markup(const ModelPart& part, const Vec3& centre, double reach, const Range& colours) {
  std::string points;
  for (const Vec3& point : part.points) {
    const auto [x, y, z] = point - centre;
    for (const double coordinate : {x, y, z}) add_word(points, (coordinate / reach + 1) / 2 * largest_word);
  }
  std::string values;
  for (const double value : part.values) add_word(values, (colours.fraction(value) + 1) / 3 * largest_word);
  const bool wide = part.points.size() > 0x10000;
  return fmt::format(
      "<data hidden data-name=\"{}\" data-colour=\"{}\" data-shown=\"{:d}\" data-width=\"{}\" "
      "data-points=\"{}\" "
      "data-values=\"{}\" data-triangles=\"{}\" data-segments=\"{}\"></data>\n",
      escape(part.name), hex(part.colour), part.shown, part.line_width, base64(points), base64(values),
      point_numbers(part.triangles, wide), point_numbers(part.segments, wide));
}

}  // namespace

Html model_viewer(const Model& model) {
  const Camera camera(model);
  Range reach{0, 1e-30};
  for (const ModelPart& part : model.parts) {
    for (const Vec3& point : part.points) reach.include(norm(point - camera.centre));
  }
  std::string parts;
  for (const ModelPart& part : model.parts)
    parts += part_markup(part, camera.centre, reach.high, model.scale.range);
  std::string bands;
  for (int band = 0; band < model.scale.bands; ++band) bands += hex(model.scale.colour(band));

  constexpr double bar_height = 360;
  SvgCanvas bar({colour_bar_width(model.scale, bar_height) + 2, bar_height + 20}, model.scale.label);
  draw_colour_bar(bar, model.scale, {1, 10}, bar_height);
  return Html::trusted(fmt::format(
      R"(<div class="viewer" data-azimuth="{}" data-elevation="{}" data-zoom="{}" data-bands="{}"
 data-x="{}" data-y="{}" data-z="{}"><div class="controls"></div>
<noscript><p class="caution">This view needs scripts to be allowed.</p></noscript>
<div class="row"><canvas width="{}" height="{}" tabindex="0" role="img" aria-label="{}"></canvas>{}</div>
{}<script>{}</script></div>
)",
      model.azimuth, model.elevation, camera.zoom * reach.high, bands, escape(model.axis_names[0]),
      escape(model.axis_names[1]), escape(model.axis_names[2]), view_size.x, view_size.y, escape(model.title),
      bar.finish().markup(), parts, viewer_script()));
}

}  // namespace bladerow::plot
