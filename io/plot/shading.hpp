#pragma once

#include <optional>
#include <vector>

#include "io/plot/scale.hpp"

namespace bladerow::plot {

/// Values on a curved grid in the plane, a row of `columns` at a time.
struct Patch {
  int columns = 0;
  Path points;
  std::vector<double> values;

  int rows() const { return static_cast<int>(points.size()) / columns; }
};

/// Filled contours.
struct Shading {
  std::vector<Patch> patches;
  ColourScale scale;
  bool contour_lines = true;
  std::optional<double> marked_level;  ///< drawn as a white line
};

/// The values that are left when this share of the area is dropped at each end.
Range value_range(const std::vector<Patch>& patches, double dropped_share = 0);

/// The part of the plane inside `window`, with y upwards. Where there is no value it is white.
Image shade(const Shading& shading, const Box& window, int width, int height);

}  // namespace bladerow::plot
