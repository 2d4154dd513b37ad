#pragma once

#include "io/plot/canvas.hpp"

namespace bladerow::plot {

/// Draws into an image, with smooth edges.
class PixelCanvas final : public Canvas {
 public:
  static constexpr double scale = 2;  ///< pixels per unit

  explicit PixelCanvas(Vec2 size);

  void line(const Path& path, const Stroke& stroke) override;
  void fill(const Path& path, Colour colour) override;
  void text(Vec2 at, std::string_view words, const TextStyle& style) override;
  void image(const Box& box, const Image& picture) override;
  void clip(const std::optional<Box>& box) override;
  double image_density() const override { return 2 * scale; }

  const Image& pixels() const { return pixels_; }

 private:
  void blend(int x, int y, Colour colour, double cover);
  void cover_segment(Vec2 from, Vec2 to, const Stroke& stroke, double travelled);

  Image pixels_;
  Box window_;                        ///< in pixels
  std::vector<float> cover_;          ///< by the line being drawn, so that its joints are inked only once
  std::vector<std::size_t> covered_;  ///< where that is not zero
};

}  // namespace bladerow::plot
