#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/plot/html.hpp"
#include "io/plot/image.hpp"
#include "mesh/vector.hpp"

namespace bladerow::plot {

using Path = std::vector<Vec2>;

struct Box {
  Vec2 low;
  Vec2 high;

  Vec2 size() const { return high - low; }
  /// Closed: the first corner is also the last.
  Path outline() const { return {low, {high.x, low.y}, high, {low.x, high.y}, low}; }
};

struct Stroke {
  Colour colour = ink;
  double width = 1;  ///< 0 for no line
  bool dashed = false;

  friend bool operator==(const Stroke&, const Stroke&) = default;
};

inline constexpr double dash_length = 6;
inline constexpr double dash_gap = 4;

enum class Anchor { start, middle, end };

struct TextStyle {
  double size = 12;
  Anchor anchor = Anchor::start;
  bool upward = false;  ///< turned to be read from the bottom up
  Colour colour = ink;
};

/// Something to draw on. Its units are a web page's pixels, with y running down from the top.
class Canvas {
 public:
  virtual ~Canvas() = default;

  virtual void line(const Path& path, const Stroke& stroke) = 0;
  virtual void fill(const Path& path, Colour colour) = 0;
  /// `at` is on the baseline.
  virtual void text(Vec2 at, std::string_view words, const TextStyle& style) = 0;
  virtual void image(const Box& box, const Image& picture) = 0;
  /// Keeps what follows inside a box, until it is called with none.
  virtual void clip(const std::optional<Box>& box) = 0;
  /// The pixels per unit that an image needs to look sharp.
  virtual double image_density() const = 0;
};

/// In the built-in font, which is as wide as any that a browser is likely to choose. `size` is the em.
double text_width(std::string_view text, double size);

/// How much of each pixel a line of text covers, from 0 to 255.
struct Lettering {
  int width = 0;
  int height = 0;
  int baseline = 0;  ///< from the top
  std::vector<std::uint8_t> cover;
};

Lettering letter(std::string_view text, double size);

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
