#include "io/plot/shading.hpp"

#include "io/plot/scan.hpp"

namespace bladerow::plot {
namespace {

/// Calls visit(corners) for each cell, with its four point numbers in order round it.
template <class Visit>
void for_each_cell(const Patch& patch, const Visit& visit) {
  for (int row = 1; row < patch.rows(); ++row) {
    for (int column = 1; column < patch.columns; ++column) {
      const int last = row * patch.columns + column;
      visit(std::array{last - patch.columns - 1, last - patch.columns, last, last - 1});
    }
  }
}

std::vector<float> pixel_values(const std::vector<Patch>& patches, const Box& window, int width, int height) {
  std::vector<float> values(static_cast<std::size_t>(width) * height,
                            std::numeric_limits<float>::quiet_NaN());
  for (const Patch& patch : patches) {
    Path places;
    for (const Vec2 point : patch.points) {
      places.push_back({(point.x - window.low.x) / window.size().x * width,
                        (window.high.y - point.y) / window.size().y * height});
    }
    const auto triangle = [&](int a, int b, int c) {
      const double first = patch.values[a];
      const double to_second = patch.values[b] - first;
      const double to_third = patch.values[c] - first;
      scan_triangle({places[a], places[b], places[c]}, width, height,
                    [&](std::size_t pixel, double second, double third) {
                      values[pixel] = static_cast<float>(first + second * to_second + third * to_third);
                    });
    };
    // Splitting a sheared cell along its long diagonal would make contours jagged.
    for_each_cell(patch, [&](const std::array<int, 4>& corners) {
      const auto [a, b, c, d] = corners;
      const bool from_a = norm(places[a] - places[c]) < norm(places[b] - places[d]);
      triangle(a, b, from_a ? c : d);
      triangle(from_a ? a : b, c, d);
    });
  }
  return values;
}

}  // namespace

Range value_range(const std::vector<Patch>& patches, double dropped_share) {
  Range whole;
  for (const Patch& patch : patches) {
    for (const double value : patch.values) whole.include(value);
  }
  if (dropped_share <= 0) return whole;

  std::vector<std::pair<double, double>> areas;
  double total = 0;
  for (const Patch& patch : patches) {
    std::vector<double> around(patch.points.size());
    for_each_cell(patch, [&](const std::array<int, 4>& corners) {
      const auto [a, b, c, d] = corners;
      const double area = cross(patch.points[a] - patch.points[c], patch.points[b] - patch.points[d]);
      for (const int corner : corners) around[corner] += std::abs(area);
    });
    for (std::size_t n = 0; n < around.size(); ++n) {
      if (!std::isfinite(patch.values[n] + around[n])) continue;
      areas.emplace_back(patch.values[n], around[n]);
      total += around[n];
    }
  }
  std::ranges::sort(areas);
  Range kept;
  double below = 0;
  for (const auto& [value, area] : areas) {
    if (below + area >= dropped_share * total && below <= (1 - dropped_share) * total) kept.include(value);
    below += area;
  }
  return kept;
}

Image shade(const Shading& shading, const Box& window, int width, int height) {
  // The palette holds the bands, then their darker twins for contour lines, then white, then the colour for
  // values under the range.
  const ColourScale& scale = shading.scale;
  Image image{width, height};
  for (int band = 0; band < scale.bands; ++band) image.palette.push_back(scale.colour(band));
  for (int band = 0; band < scale.bands; ++band) image.palette.push_back(mix(scale.colour(band), {}, 0.3));
  image.palette.push_back(white);
  image.palette.push_back(scale.under.value_or(scale.colour(0)));
  const auto blank = static_cast<std::uint8_t>(2 * scale.bands);

  const std::vector<float> values = pixel_values(shading.patches, window, width, height);
  image.bytes.resize(values.size());
  std::ranges::transform(values, image.bytes.begin(),
                         [&](float value) { return std::isnan(value) ? blank : scale.band(value); });
  // Each pixel looks only at later ones, which are still as they were.
  for (int y = 0; shading.contour_lines && y + 1 < height; ++y) {
    std::uint8_t* pixel = &image.bytes[static_cast<std::size_t>(y) * width];
    for (int x = 0; x + 1 < width; ++x, ++pixel) {
      const auto differs = [&](std::uint8_t other) { return other != *pixel && other != blank; };
      if ((differs(pixel[1]) || differs(pixel[width])) && *pixel != blank) *pixel += scale.bands;
    }
  }
  if (scale.under) {
    const double least = scale.range.low - scale.range.size() / scale.bands / 2;
    for (std::size_t pixel = 0; pixel < values.size(); ++pixel) {
      if (values[pixel] < least) image.bytes[pixel] = blank + 1;
    }
  }
  if (shading.marked_level) {
    const auto level = static_cast<float>(*shading.marked_level);
    for (std::size_t pixel = 0; pixel + width < values.size(); ++pixel) {
      for (const std::size_t other : {pixel + 1, pixel + width}) {
        const bool crosses = (values[pixel] - level) * (values[other] - level) < 0;
        if (crosses && other % width != 0) image.bytes[pixel] = image.bytes[other] = blank;
      }
    }
  }
  return image;
}

}  // namespace bladerow::plot
