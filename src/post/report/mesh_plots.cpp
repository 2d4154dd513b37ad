#include "src/post/report/parts.hpp"

#include <map>

#include "src/post/report/views.hpp"

namespace bladerow::report {
namespace {

using plot::Path;
using plot::Plot;

constexpr Vec2 mesh_frame{500, 440};
constexpr plot::Stroke mesh_line{plot::rgb(0x3f6f9f), 0.45};

/// Points in rows of `columns`, and the moves in y at which copies of them are drawn.
struct Grid {
  const Path& points;
  int columns = 0;
  std::vector<double> moves = {0};

  /// Point n of a line along the rows, or else the columns.
  Vec2 at(bool along_rows, int line, int n, double move) const {
    return points[along_rows ? line * columns + n : n * columns + line] + Vec2{0, move};
  }
};

struct LinePart {
  int first = 0;
  int last = 0;
  double move = 0;
};

/// The parts of each mesh line that come into a window, by the line's number.
std::map<int, std::vector<LinePart>> lines_in(const plot::Box& window, const Grid& grid, bool along_rows) {
  std::map<int, std::vector<LinePart>> lines;
  const int rows = static_cast<int>(grid.points.size()) / grid.columns;
  for (int line = 0; line < (along_rows ? rows : grid.columns); ++line) {
    for (const double move : grid.moves) {
      LinePart part{.move = move};
      for (int n = 1; n < (along_rows ? grid.columns : rows); ++n) {
        const Vec2 a = grid.at(along_rows, line, n - 1, move);
        const Vec2 b = grid.at(along_rows, line, n, move);
        if (std::max(a.x, b.x) < window.low.x || std::min(a.x, b.x) > window.high.x) continue;
        if (std::max(a.y, b.y) < window.low.y || std::min(a.y, b.y) > window.high.y) continue;
        if (part.last == 0) part.first = n - 1;
        part.last = n;
      }
      if (part.last > 0) lines[line].push_back(part);
    }
  }
  return lines;
}

/// Puts a grid under what a plot already has, and says whether any lines were left out.
bool add_grid(Plot& plot, const Grid& grid, int most_columns, int most_rows) {
  const plot::Box window{{plot.x.range.low, plot.y.range.low}, {plot.x.range.high, plot.y.range.high}};
  std::vector<plot::Curve> curves;
  bool thinned_out = false;
  for (const bool along_rows : {false, true}) {
    const auto lines = lines_in(window, grid, along_rows);
    const int stride =
        1 + std::max(static_cast<int>(lines.size()) - 1, 0) / (along_rows ? most_rows : most_columns);
    for (const auto& [number, parts] : lines) {
      if (number % stride != 0) continue;
      for (const auto& [first, last, move] : parts) {
        Path& path = curves.emplace_back(plot::Curve{.stroke = mesh_line}).points;
        for (int n = first; n <= last; ++n) path.push_back(grid.at(along_rows, number, n, move));
      }
    }
    thinned_out |= stride > 1;
  }
  plot.curves.insert(plot.curves.begin(), std::move_iterator(curves.begin()),
                     std::move_iterator(curves.end()));
  return thinned_out;
}

bool add_passages(Plot& plot, const BladeToBlade& view, std::size_t number, const plot::Box& window,
                  int most_columns, int most_rows) {
  const BladeToBlade::Row& row = view.rows()[number];
  std::vector<double> moves;
  for (const int copy : view.copies(number, window)) moves.push_back(copy * row.pitch);
  return add_grid(plot, {row.points, row.sheet.columns, moves}, most_columns, most_rows);
}

Plot finished(Plot plot, const std::string& title, bool thinned_out) {
  plot.title = thinned_out ? title + " (not every line is drawn)" : title;
  plot.frame = mesh_frame;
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
    thinned_out |= add_grid(plot, {points, block.shape.ni}, most_axial_lines(mesh.size()), 65);
  }
  return finished(plot, "Meridional mesh", thinned_out);
}

Plot close_up(const BladeToBlade& view, std::size_t row, Vec2 centre, double reach,
              const std::string& title) {
  const Vec2 corner = reach * Vec2{mesh_frame.x / mesh_frame.y, 1};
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
