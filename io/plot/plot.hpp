#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/plot/html.hpp"
#include "io/plot/shading.hpp"

namespace bladerow::plot {

enum class Marker { none, dot, circle, square, triangle, diamond, cross };

/// A line, a set of markers or a filled shape, in the plot's coordinates. A point that is not finite leaves a
/// gap.
struct Curve {
  Path points;
  Stroke stroke;
  std::string label;  ///< for the legend
  Marker marker = Marker::none;
  std::optional<Colour> fill;
};

struct Arrow {
  Vec2 from;
  Vec2 to;
};

struct Label {
  Vec2 at;
  std::string text;
  TextStyle style;
};

struct PlotAxis {
  std::string label;
  Range range;                     ///< if empty, whatever holds the curves
  bool logarithmic = false;        ///< only for y
  std::vector<std::string> names;  ///< only for x: words to stand at 0, 1, 2 and so on, in place of numbers
};

struct Plot {
  std::string title;
  PlotAxis x;
  PlotAxis y;
  Vec2 frame{500, 320};      ///< the size of the area inside the axes
  bool true_aspect = false;  ///< shrinks one side of the frame until x and y have the same scale
  std::optional<Shading> shading;
  bool colour_bar = true;  ///< whether shading has one
  std::vector<Curve> curves;
  std::vector<Arrow> arrows;
  double key_arrow = 0;  ///< the length of an arrow to show in the legend
  std::string key_arrow_label;
  std::vector<Label> labels;
};

/// Cuts a text short, with an ellipsis, if it is wider than this.
std::string shortened(const std::string& text, double size, double width);

Html svg(const Plot& plot);

/// Plots side by side on a page, running on to further lines as needed. They are drawn in parallel.
Html svg_row(const std::vector<Plot>& plots);

/// The bytes of a PNG file, with the plots set out in rows.
std::string png(const std::vector<std::vector<Plot>>& rows);

}  // namespace bladerow::plot
