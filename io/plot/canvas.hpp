#pragma once

#include <optional>
#include <string_view>
#include <vector>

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

}  // namespace bladerow::plot
