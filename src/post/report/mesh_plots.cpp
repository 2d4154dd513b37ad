#include "src/post/report/parts.hpp"

#include <map>

#include "src/post/report/views.hpp"

namespace bladerow::report {
namespace {

using plot::Path;
using plot::Plot;

constexpr Vec2 frame{500, 440};
constexpr plot::Stroke mesh_line{plot::rgb(0x3f6f9f), 0.45};

/// The part of each mesh line that comes into a window, by the line's number. Lines run along the grid's
/// rows, or else its columns.
void add_lines_in(const plot::Box& window, const Path& points, int columns, bool along_rows,
                  std::map<int, std::vector<Path>>& lines) {
  const int rows = static_cast<int>(points.size()) / columns;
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
    if (last == 0) continue;
    Path& part = lines[line].emplace_back();
    for (int n = first; n <= last; ++n) part.push_back(at(n));
  }
}

/// Puts the copies of a grid under what a plot already has, and says whether any lines were left out.
bool add_grid(Plot& plot, const std::vector<Path>& copies, int columns, int most_columns, int most_rows) {
  const plot::Box window{{plot.x.range.low, plot.y.range.low}, {plot.x.range.high, plot.y.range.high}};
  std::vector<plot::Curve> curves;
  bool thinned_out = false;
  for (const bool along_rows : {false, true}) {
    std::map<int, std::vector<Path>> lines;
    for (const Path& points : copies) add_lines_in(window, points, columns, along_rows, lines);
    const int stride =
        1 + std::max(static_cast<int>(lines.size()) - 1, 0) / (along_rows ? most_rows : most_columns);
    for (const auto& [number, parts] : lines) {
      if (number % stride != 0) continue;
      for (const Path& part : parts) curves.push_back({part, mesh_line});
    }
    thinned_out |= stride > 1;
  }
  plot.curves.insert(plot.curves.begin(), curves.begin(), curves.end());
  return thinned_out;
}

bool add_passages(Plot& plot, const BladeToBlade& view, std::size_t number, const plot::Box& window,
                  int most_columns, int most_rows) {
  const BladeToBlade::Row& row = view.rows()[number];
  std::vector<Path> copies;
  for (const int copy : view.copies(number, window)) copies.push_back(moved(row.points, copy * row.pitch));
  return add_grid(plot, copies, row.sheet.columns, most_columns, most_rows);
}

Plot finished(Plot plot, const std::string& title, bool thinned_out) {
  plot.title = thinned_out ? title + " (not every line is drawn)" : title;
  plot.frame = frame;
  return plot;
}

int most_axial_lines(std::size_t rows) { return std::max(170 / static_cast<int>(rows), 40); }

Plot whole_passage(const BladeToBlade& view, bool flat) {
  const plot::Box window = view.window(2);
  Plot plot = view.outline(window);
  bool thinned_out = false;
  for (std::size_t row = 0; row < view.rows().size(); ++row) {
    thinned_out |= add_passages(plot, view, row, window, most_axial_lines(view.rows().size()), 26);
  }
  return finished(plot, flat ? "Mesh" : "Mesh at 50 % span", thinned_out);
}

Plot meridional(const Mesh& mesh) {
  Plot plot = meridional_outline(mesh);
  const LengthUnit unit(mesh);
  bool thinned_out = false;
  for (const Block& block : mesh) {
    Path points;
    for (int k = 0; k < block.shape.nk; ++k) {
      for (int i = 0; i < block.shape.ni; ++i) points.push_back(meridional_place(block, unit, i, k));
    }
    thinned_out |= add_grid(plot, {points}, block.shape.ni, most_axial_lines(mesh.size()), 65);
  }
  return finished(plot, "Meridional mesh", thinned_out);
}

Plot close_up(const BladeToBlade& view, std::size_t row, Vec2 centre, double reach,
              const std::string& title) {
  const Vec2 corner = reach * Vec2{frame.x / frame.y, 1};
  const plot::Box window{centre - corner, centre + corner};
  Plot plot = view.outline(window);
  const bool thinned_out = add_passages(plot, view, row, window, 120, 160);
  return finished(plot, title, thinned_out);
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
