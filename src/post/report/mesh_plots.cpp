#include "src/post/report/mesh_plots.hpp"

#include <fmt/core.h>

#include "src/post/report/field_plots.hpp"
#include "src/post/report/views.hpp"

namespace bladerow::report {
namespace {

using plot::Path;
using plot::Plot;

constexpr Vec2 frame{520, 440};
constexpr plot::Stroke mesh_line{plot::rgb(0x3f6f9f), 0.45};

/// The lines of a grid that come into a window: those of constant column, or else of constant row.
std::vector<Path> lines_in(const Path& points, int columns, bool along_rows, const plot::Box& window) {
  const int rows = static_cast<int>(points.size()) / columns;
  std::vector<Path> lines;
  for (int line = 0; line < (along_rows ? rows : columns); ++line) {
    const auto at = [&](int n) { return points[along_rows ? line * columns + n : n * columns + line]; };
    int first = 0;
    int last = 0;
    for (int n = 1; n < (along_rows ? columns : rows); ++n) {
      const Vec2 a = at(n - 1);
      const Vec2 b = at(n);
      if (std::max(a.x, b.x) < window.low.x || std::min(a.x, b.x) > window.high.x) continue;
      if (std::max(a.y, b.y) < window.low.y || std::min(a.y, b.y) > window.high.y) continue;
      if (last == 0) first = n - 1;
      last = n;
    }
    if (last > 0) lines.emplace_back();
    for (int n = first; last > 0 && n <= last; ++n) lines.back().push_back(at(n));
  }
  return lines;
}

/// Puts a grid under what a plot already has, and returns the most lines that one drawn line stands for.
int add_grid(Plot& plot, const Path& points, int columns, int most_columns, int most_rows) {
  const plot::Box window{{plot.x.range.low, plot.y.range.low}, {plot.x.range.high, plot.y.range.high}};
  std::vector<plot::Curve> curves;
  int widest_stride = 1;
  for (const bool along_rows : {false, true}) {
    const std::vector<Path> lines = lines_in(points, columns, along_rows, window);
    const int count = static_cast<int>(lines.size());
    const int stride = 1 + std::max(count - 1, 0) / (along_rows ? most_rows : most_columns);
    for (int n = 0; n < count; ++n) {
      if (n % stride == 0 || n == count - 1) curves.push_back({lines[n], mesh_line});
    }
    widest_stride = std::max(widest_stride, stride);
  }
  plot.curves.insert(plot.curves.begin(), curves.begin(), curves.end());
  return widest_stride;
}

Plot finished(Plot plot, const std::string& title, int stride) {
  plot.title = stride > 1 ? title + " (not every line is drawn)" : title;
  plot.frame = frame;
  return plot;
}

Plot whole_passage(const BladeToBlade& view, bool flat) {
  // Each row's passage is moved by whole pitches to meet the one before it.
  std::vector<Path> grids;
  plot::Range heights;
  for (const BladeToBlade::Row& row : view.rows()) {
    const double gap =
        grids.empty() ? 0 : grids.back().back().y - row.points[row.points.size() - row.sheet.columns].y;
    grids.push_back(moved(row.points, std::round(gap / row.pitch) * row.pitch));
    for (const Vec2 point : grids.back()) heights.include(point.y);
  }
  heights = heights.padded(0.04);
  const plot::Box length = view.window();
  Plot plot = view.outline({{length.low.x, heights.low}, {length.high.x, heights.high}});
  const int most_columns = std::max(210 / static_cast<int>(grids.size()), 40);
  int stride = 1;
  for (std::size_t n = 0; n < grids.size(); ++n) {
    stride = std::max(stride, add_grid(plot, grids[n], view.rows()[n].sheet.columns, most_columns, 53));
  }
  return finished(plot, flat ? "Mesh" : "Mesh at 50 % span", stride);
}

Plot meridional(const Mesh& mesh) {
  Plot plot = meridional_outline(mesh);
  const LengthUnit unit(mesh);
  const int most_columns = std::max(210 / static_cast<int>(mesh.size()), 40);
  int stride = 1;
  for (const Block& block : mesh) {
    Path points;
    for (int k = 0; k < block.shape.nk; ++k) {
      for (int i = 0; i < block.shape.ni; ++i) points.push_back(meridional_place(block, unit, i, k));
    }
    stride = std::max(stride, add_grid(plot, points, block.shape.ni, most_columns, 65));
  }
  return finished(plot, "Meridional mesh", stride);
}

Plot close_up(const BladeToBlade& view, std::size_t number, Vec2 centre, double reach,
              const std::string& title) {
  const BladeToBlade::Row& row = view.rows()[number];
  const Vec2 corner = reach * Vec2{frame.x / frame.y, 1};
  const plot::Box window{centre - corner, centre + corner};
  Plot plot = view.outline(window);
  int stride = 1;
  for (const int copy : view.copies(number, window)) {
    stride =
        std::max(stride, add_grid(plot, moved(row.points, copy * row.pitch), row.sheet.columns, 110, 110));
  }
  return finished(plot, title, stride);
}

}  // namespace

std::vector<std::vector<Plot>> mesh_plots(const Case& setup, const Mesh& mesh) {
  const BladeToBlade view(mesh, 0.5);
  const bool flat = mesh.front().two_dimensional();
  std::vector<std::vector<Plot>> plots{{whole_passage(view, flat)}};
  if (!flat) plots.front().push_back(meridional(mesh));
  for (std::size_t n = 0; n < mesh.size(); ++n) {
    const BladeToBlade::Row& row = view.rows()[n];
    if (row.blade.empty()) continue;
    const Vec2 nose = row.points[mesh[n].blade.leading];
    const Vec2 tail = row.points[mesh[n].blade.trailing];
    const Vec2 given_tail = row.given[row.given.size() / 2];
    const double reach = 0.08 * norm(tail - nose);
    const std::string prefix = row_prefix(setup, n);
    plots.push_back({close_up(view, n, nose + Vec2{0.3 * reach, 0}, reach, prefix + "Leading edge"),
                     close_up(view, n, 0.5 * (tail + given_tail), std::max(reach, norm(tail - given_tail)),
                              prefix + "Trailing edge")});
  }
  return plots;
}

}  // namespace bladerow::report
