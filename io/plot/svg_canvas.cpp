#include "io/plot/canvas.hpp"

#include <fmt/format.h>

#include "mesh/outline.hpp"

namespace bladerow::plot {
namespace {

constexpr double least_visible = 0.08;  // of a pixel

std::string path_data(const Path& path) {
  std::string data;
  for (const Vec2 point : thinned(path, least_visible)) {
    data += fmt::format("{}{:.1f} {:.1f}", data.empty() ? 'M' : ' ', point.x, point.y);
  }
  return data;
}

std::string placement(const Box& box) {
  return fmt::format(R"(x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}")", box.low.x, box.low.y,
                     box.size().x, box.size().y);
}

}  // namespace

SvgCanvas::SvgCanvas(Vec2 size, std::string_view description)
    : markup_(fmt::format(R"(<svg class="plot" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" )"
                          R"(aria-label="{2}" stroke-linejoin="round">)",
                          std::ceil(size.x), std::ceil(size.y), escape(description))) {}

void SvgCanvas::add(std::string_view markup) {
  if (open_stroke_) markup_ += "\"/>";
  open_stroke_.reset();
  markup_ += markup;
}

void SvgCanvas::line(const Path& path, const Stroke& stroke) {
  if (path.size() < 2 || stroke.width <= 0) return;
  if (open_stroke_ != stroke) {
    const std::string dashes = fmt::format(R"( stroke-dasharray="{} {}")", dash_length, dash_gap);
    add(fmt::format(R"(<path fill="none" stroke="{}" stroke-width="{}"{} d=")", hex(stroke.colour),
                    stroke.width, stroke.dashed ? dashes : ""));
    open_stroke_ = stroke;
  }
  markup_ += path_data(path);
}

void SvgCanvas::fill(const Path& path, Colour colour) {
  if (path.size() > 2) add(fmt::format(R"(<path fill="{}" d="{}z"/>)", hex(colour), path_data(path)));
}

void SvgCanvas::text(Vec2 at, std::string_view words, const TextStyle& style) {
  constexpr const char* anchors[] = {"start", "middle", "end"};
  add(fmt::format(
      R"svg(<text transform="translate({:.1f} {:.1f}){}" font-size="{}" text-anchor="{}" fill="{}">{}</text>)svg",
      at.x, at.y, style.upward ? "rotate(-90)" : "", style.size, anchors[static_cast<int>(style.anchor)],
      hex(style.colour), escape(words)));
}

void SvgCanvas::image(const Box& box, const Image& picture) {
  add(fmt::format(R"(<image {} preserveAspectRatio="none" href="data:image/png;base64,{}"/>)", placement(box),
                  base64(encode_png(picture))));
}

void SvgCanvas::clip(const std::optional<Box>& box) {
  if (clipping_) add("</svg>");
  clipping_ = box.has_value();
  if (!box) return;
  add(fmt::format(R"(<svg {} viewBox="{:.2f} {:.2f} {:.2f} {:.2f}">)", placement(*box), box->low.x,
                  box->low.y, box->size().x, box->size().y));
}

Html SvgCanvas::finish() {
  clip(std::nullopt);
  add("</svg>\n");
  return Html::trusted(std::move(markup_));
}

}  // namespace bladerow::plot
