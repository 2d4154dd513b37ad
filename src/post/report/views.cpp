#include "src/post/report/views.hpp"

#include <fmt/format.h>

#include "src/post/locator.hpp"

namespace bladerow::report {
namespace {

using plot::Path;
using plot::Range;

constexpr plot::Stroke mixing_plane{plot::ink, 1, true};

/// Round the blade from the leading edge to the node `last`, and back along its lower side.
Path blade_outline(const BladeToBlade::Row& row, int leading, int last) {
  Path outline(row.points.begin() + leading, row.points.begin() + last + 1);
  const std::size_t lower = row.points.size() - row.sheet.columns;
  for (int i = last; i >= leading; --i) outline.push_back(row.points[lower + i] - Vec2{0, row.pitch});
  return outline;
}

void add_blade(const Block& block, BladeToBlade::Row& row) {
  const auto [leading, trailing, tip, root] = block.blade;
  const Between layer = row.sheet.nodes[(leading + trailing) / 2];
  const auto k_of = [&](std::size_t node) { return block.shape.indices(node)[2]; };
  if (!has_blade(block) ||
      (!block.two_dimensional() && (k_of(layer.first) >= tip || k_of(layer.second) <= root)))
    return;
  const double given_end =
      layer.blend([&](std::size_t node) { return block.sections[k_of(node)].trailing_x; });
  const double margin = 0.002 * (given_end - along(block, row.sheet.nodes[leading]));
  int last = trailing;
  while (last > leading && along(block, row.sheet.nodes[last]) > given_end + margin) --last;
  row.blade = blade_outline(row, leading, trailing);
  row.given = blade_outline(row, leading, last);
  for (const auto& [j, blade] : block.splitters) {
    Path& outline = row.splitters.emplace_back();
    for (int i = blade.leading; i <= blade.trailing; ++i)
      outline.push_back(row.points[(j + 1) * row.sheet.columns + i]);
    for (int i = blade.trailing; i >= blade.leading; --i)
      outline.push_back(row.points[j * row.sheet.columns + i]);
  }
}

Range heights(const Path& path) {
  Range range;
  for (const Vec2 point : path) range.include(point.y);
  return range;
}

}  // namespace

LengthUnit::LengthUnit(const Mesh& mesh) {
  if (mesh.back().along(mesh.back().shape.ni - 1, mesh.back().shape.nk - 1) - mesh.front().along(0, 0) > 2)
    per_metre = 1;
}

std::string LengthUnit::label(std::string_view quantity) const {
  return fmt::format("{} ({})", quantity, per_metre == 1 ? "m" : "mm");
}

std::string chord_name(const Block& block) { return block.bent() ? "meridional chord" : "axial chord"; }

std::string chord_axis(const Block& block) { return (block.bent() ? "m / " : "x / ") + chord_name(block); }

std::string percent(double fraction) { return fmt::format("{:.4g} %", 100 * fraction); }

Path moved(Path path, double dy) {
  for (Vec2& point : path) point.y += dy;
  return path;
}

BladeToBlade::BladeToBlade(const Mesh& mesh, double span) : unit_(mesh), annular_(mesh.front().annular) {
  Range radii;
  for (const Block& block : mesh) {
    const Sheet& sheet = rows_.emplace_back(Row{span_sheet(block, span)}).sheet;
    radii.include(sheet.at((block.blade.leading + block.blade.trailing) / 2, 0).z);
  }
  const double radius = annular_ ? radii.middle() : 1;
  double distance = rows_.front().sheet.at(0, 0).x;
  for (std::size_t n = 0; n < mesh.size(); ++n) {
    Row& row = rows_[n];
    std::vector<double> along;
    for (int i = 0; i < row.sheet.columns; ++i) {
      const Vec3& here = row.sheet.at(i, 0);
      const Vec3& last = row.sheet.at(std::max(i - 1, 0), 0);
      if (annular_) distance += std::hypot(here.x - last.x, here.z - last.z) * 2 * radius / (here.z + last.z);
      along.push_back(annular_ ? distance : here.x);
    }
    for (const Vec3& point : row.sheet.coordinates) {
      row.points.push_back(unit_.per_metre * Vec2{along[row.points.size() % along.size()], radius * point.y});
    }
    row.pitch = unit_.per_metre * radius * mesh[n].pitch;
    add_blade(mesh[n], row);
  }
}

plot::Box BladeToBlade::window(std::optional<int> passages) const {
  const double left = rows_.front().points.front().x;
  const double right = rows_.back().points.back().x;
  const double pitch = std::ranges::max(rows_, {}, &Row::pitch).pitch;
  const Row& first = rows_.front();
  double count = right - left > 2.2 * pitch ? 3 : 2;
  if (first.sheet.bent) count = std::max(count, std::round(0.7 * (right - left) / pitch));
  if (passages) count = *passages;
  const double middle = heights(first.blade.empty() ? first.points : first.blade).middle() +
                        (passages.value_or(1) % 2 == 0 ? pitch / 2 : 0);
  return {{left, middle - count * pitch / 2}, {right, middle + count * pitch / 2}};
}

std::vector<int> BladeToBlade::copies(std::size_t row, const plot::Box& window) const {
  constexpr double most = 500;
  const double pitch = rows_[row].pitch;
  Range own = heights(rows_[row].points);
  own.low -= pitch;  // for the blade below it
  const double first = std::ceil((window.low.y - own.high) / pitch);
  std::vector<int> moves;
  for (int n = 0; n < most && own.low + (first + n) * pitch < window.high.y; ++n) {
    moves.push_back(static_cast<int>(first) + n);
  }
  return moves;
}

plot::Plot BladeToBlade::outline(const plot::Box& window) const {
  plot::Plot plot{.x = {unit_.label(rows_.front().sheet.bent ? "Conformal meridional distance"
                                    : annular_               ? "Meridional distance"
                                                             : "x"),
                        {window.low.x, window.high.x}},
                  .y = {unit_.label(annular_ ? "rθ" : "y"), {window.low.y, window.high.y}},
                  .true_aspect = true};
  for (std::size_t n = 0; n < rows_.size(); ++n) {
    const Row& row = rows_[n];
    if (row.points.back().x < window.low.x || row.points.front().x > window.high.x) continue;
    for (const int copy : copies(n, window)) {
      for (const Path& splitter : row.splitters) {
        const Path outline = moved(splitter, copy * row.pitch);
        if (heights(outline).high >= window.low.y && heights(outline).low <= window.high.y)
          plot.curves.push_back({.points = outline, .stroke = {plot::ink, 0.9}, .fill = blade_colour});
      }
      const Path blade = moved(row.blade, copy * row.pitch);
      if (heights(blade).high < window.low.y || heights(blade).low > window.high.y) continue;
      plot.curves.push_back({.points = blade, .stroke = {.width = 0}, .fill = plot::rgb(0xeef1f4)});
      plot.curves.push_back(
          {.points = moved(row.given, copy * row.pitch), .stroke = {.width = 0}, .fill = blade_colour});
      plot.curves.push_back({blade, {plot::ink, 0.9}});
    }
    const double start = row.points.front().x;
    if (n > 0) plot.curves.push_back({{{start, window.low.y}, {start, window.high.y}}, mixing_plane});
  }
  return plot;
}

CrossView::CrossView(const Mesh& mesh, const Sheet& sheet) : unit_(mesh), annular_(mesh.front().annular) {
  Range angles;
  for (const Vec3& point : sheet.coordinates) angles.include(point.y);
  middle_ = angles.middle();
  if (!sheet.bent) return;
  const Vec3 span = sheet.coordinates.back() - sheet.coordinates.front();
  hub_ = {sheet.at(0, 0).x, sheet.at(0, 0).z};
  up_ = (1 / std::hypot(span.x, span.z)) * Vec2{span.x, span.z};
}

Vec2 CrossView::place(const Vec3& coordinates) const {
  const auto [x, y, z] = coordinates;
  if (up_) return unit_.per_metre * Vec2{z * (y - middle_), dot(Vec2{x, z} - hub_, *up_)};
  return unit_.per_metre * (annular_ ? z * Vec2{std::sin(y - middle_), std::cos(y - middle_)} : Vec2{y, z});
}

plot::Plot CrossView::outline() const {
  return {.x = {unit_.label(annular_ ? "Towards +θ" : "y")},
          .y = {unit_.label(up_        ? "From the hub"
                            : annular_ ? "Height above the axis"
                                       : "z")},
          .true_aspect = true};
}

Vec2 meridional_place(const Block& block, const LengthUnit& unit, int i, int k) {
  const Vec3 point = to_passage_coordinates(block, block.at(i, 0, k));
  return unit.per_metre * Vec2{point.x, point.z};
}

plot::Plot meridional_outline(const Mesh& mesh) {
  const LengthUnit unit(mesh);
  plot::Plot plot{
      .x = {unit.label("x")}, .y = {unit.label(mesh.front().annular ? "r" : "z")}, .true_aspect = true};
  for (const Block& block : mesh) {
    const auto add = [&](int first_i, int last_i, int first_k, int last_k, const plot::Stroke& stroke) {
      plot::Curve& curve = plot.curves.emplace_back(plot::Curve{.stroke = stroke});
      for (int k = first_k; k <= last_k; ++k) {
        for (int i = first_i; i <= last_i; ++i) {
          curve.points.push_back(meridional_place(block, unit, i, k));
          plot.x.range.include(curve.points.back().x);
          plot.y.range.include(curve.points.back().y);
        }
      }
    };
    const int top = block.shape.nk - 1;
    for (const int k : {0, top}) add(0, block.shape.ni - 1, k, k, {plot::ink, 1.6});
    if (&block != &mesh.front()) add(0, 0, 0, top, mixing_plane);
    if (!has_blade(block)) continue;
    for (int n = 0; n < block.channels(); ++n) {
      const auto [leading, trailing, tip, root] = block.channel(n).low;
      for (const int i : {leading, trailing})
        add(i, i, std::max(root, 0), std::min(tip, top), {plot::ink, n == 0 ? 1.4 : 0.9});
      for (const int k : {root, tip}) {
        if (n == 0 && k > 0 && k < top) add(leading, trailing, k, k, {plot::ink, 1});
      }
    }
  }
  if (mesh.front().bent()) plot.x.range = plot.x.range.padded(0.04);
  plot.y.range = plot.y.range.padded(0.04);
  return plot;
}

}  // namespace bladerow::report
