#pragma once

#include <string>

#include "io/plot/canvas.hpp"
#include "io/plot/html.hpp"

namespace bladerow::plot {

/// Draws an SVG element for a page. It drops points that make no visible difference to a line.
class SvgCanvas final : public Canvas {
 public:
  /// The description is for readers who cannot see the picture.
  SvgCanvas(Vec2 size, std::string_view description);

  void line(const Path& path, const Stroke& stroke) override;
  void fill(const Path& path, Colour colour) override;
  void text(Vec2 at, std::string_view words, const TextStyle& style) override;
  void image(const Box& box, const Image& picture) override;
  void clip(const std::optional<Box>& box) override;
  double image_density() const override { return 1.75; }

  Html finish();

 private:
  void add(std::string_view markup);

  std::string markup_;
  std::optional<Stroke> open_stroke_;  ///< lines in a row with one stroke share an element
  bool clipping_ = false;
};

}  // namespace bladerow::plot
