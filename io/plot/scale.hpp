#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "io/number_text.hpp"
#include "io/plot/canvas.hpp"

namespace bladerow::plot {

/// Empty until it includes a finite value.
struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  bool empty() const { return !(low <= high); }
  double size() const { return high - low; }
  double middle() const { return (low + high) / 2; }
  double fraction(double value) const { return (value - low) / size(); }
  Range padded(double share) const { return {low - share * size(), high + share * size()}; }
  void include(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

/// A range with some size: one that is empty, or differs from a single value only by round-off, is widened.
Range opened(Range range);

/// The least of 1, 2 and 5 times a power of ten that is at least this.
double round_step(double least);

struct Ticks {
  std::vector<double> values;
  std::vector<std::string> labels;
  std::string factor;  ///< such as " ×10⁶", to follow the axis's label, if the labels leave one out

  double widest_label() const;
};

inline constexpr double tick_text_size = 12;
inline constexpr double label_text_size = 13;

/// The multiples of a step that lie in a range.
Ticks ticks_every(Range range, double step);

/// Powers of ten, for a range of logarithms.
Ticks decade_ticks(Range range, int most);

/// How values become colours.
struct ColourScale {
  std::string label;
  ColourMap map = ColourMap::sequential;
  Range range{0, 1};
  int bands = 20;             ///< at most 120
  bool values_below = false;  ///< whether some lie beyond the range, which the bar shows by a pointed end
  bool values_above = false;
  std::optional<Colour> under;  ///< if given, marks values more than half a band below the range

  /// A uniform flow often lies exactly on a round number. Each edge is moved a twenty-fifth of a band, so
  /// that noise about that number does not draw contours.
  int band(double value) const {
    return static_cast<int>(std::clamp(range.fraction(value) * bands - 0.04, 0.0, bands - 0.5));
  }
  Colour colour(int band) const { return map_colour(map, (band + 0.5) / bands); }

  /// Widens the range to round numbers, with a round step between bands.
  void round_off();
};

/// The width that a colour bar takes, with its labels.
double colour_bar_width(const ColourScale& scale, double height);
void draw_colour_bar(Canvas& canvas, const ColourScale& scale, Vec2 top_left, double height);

}  // namespace bladerow::plot
