#include "src/post/report/parts.hpp"

#include <fmt/format.h>

#include <functional>

#include "src/post/report/views.hpp"
#include "src/post/row_reference.hpp"

namespace bladerow::report {
namespace {

using plot::Curve;
using plot::Plot;
using Value = std::function<double(const SurfacePoint&)>;

constexpr Vec2 low_frame{500, 260};

/// Leaves the peaks at the nose, on the cusp and in dead air off the axis.
plot::Range body_range(const std::vector<SurfaceDistribution>& surfaces, const Value& value) {
  plot::Range range;
  for (const SurfaceDistribution& surface : surfaces) {
    for (const auto* side : {&surface.upper, &surface.lower}) {
      for (const SurfacePoint& point : *side) {
        if (point.x_over_cx > 0.04 && point.x_over_cx < 0.98) range.include(value(point));
      }
    }
  }
  return range;
}

/// Marks a place on a curve, if there is one. Only the first of each kind goes in the legend.
void mark(Plot& plot, const plot::Path& path, double x, const std::string& label, plot::Marker marker) {
  const auto after = std::ranges::find_if(path, [&](Vec2 point) { return point.x > x; });
  if (after == path.begin() || after == path.end()) return;
  const Vec2 before = *(after - 1);
  const double y = std::lerp(before.y, after->y, (x - before.x) / (after->x - before.x));
  const Vec2 point{x, std::clamp(y, plot.y.range.low, plot.y.range.high)};
  const auto known = std::ranges::find(plot.curves, label, &Curve::label);
  if (known != plot.curves.end()) return known->points.push_back(point);
  plot.curves.push_back({{point}, {plot::ink, 0}, label, marker});
}

Plot layer_plot(const std::string& title, const std::string& label, const RowFigures& row, const Value& value,
                double least, double most) {
  const ViscousFigures& viscous = row.viscous;
  Plot plot{title, {"", {-0.01, 1}}, {label}, low_frame};
  plot::Range range = body_range(viscous.surfaces, value);
  range.include(least);
  range = plot::opened({range.low, std::min(range.high, most)});
  plot.y.range = {range.low - (range.low < least ? 0.05 * range.size() : 0),
                  range.high + 0.12 * range.size()};
  if (range.low < 0) plot.curves.push_back({{{-0.01, 0}, {1, 0}}, {plot::grey, 1}});
  std::vector<std::pair<plot::Path, LayerFigures>> middle;
  std::size_t colour = 0;
  for (const SurfaceDistribution& surface : viscous.surfaces) {
    for (const bool suction : {true, false}) {
      const bool upper = suction == (row.suction_side != "lower");
      const std::string name = viscous.surfaces.size() == 1
                                   ? (suction ? "Suction side" : "Pressure side")
                                   : percent(surface.span) + (suction ? " span, suction" : " span, pressure");
      Curve& curve = plot.curves.emplace_back(Curve{{}, {plot::series_colour(colour), 1.7, !suction}, name});
      for (const SurfacePoint& point : upper ? surface.upper : surface.lower)
        curve.points.push_back({point.x_over_cx, value(point)});
      if (surface.span == 0.5) middle.emplace_back(curve.points, upper ? viscous.upper : viscous.lower);
    }
    ++colour;
  }
  for (const auto& [path, layer] : middle) {
    mark(plot, path, layer.transition_x_over_cx, "Transition", plot::Marker::diamond);
    mark(plot, path, layer.separation_x_over_cx, "Separation", plot::Marker::circle);
  }
  return plot;
}

/// What turns the local loss coefficient into the kind that the row's headline figure is.
double loss_scale(const Solution& solution, const Figures& figures) {
  if (any_row_moves(solution.mesh) || !figures.pressure_rises()) return 1;
  const double supply = solution.setup.inlet.total_pressure;
  return (supply - figures.outlet.static_pressure) / (supply - figures.inlet.static_pressure);
}

std::string loss_label(const Solution& solution, const Figures& figures) {
  if (any_row_moves(solution.mesh)) return "Loss coefficient";
  return figures.pressure_rises() ? "(p₀₁ − p₀) / (p₀₁ − p₁)" : "(p₀₁ − p₀) / (p₀₁ − p₂)";
}

}  // namespace

std::vector<Plot> boundary_layer_plots(const Mesh& mesh, const RowFigures& row) {
  if (row.viscous.surfaces.empty()) return {};
  const auto friction = [&](const SurfacePoint& point) {
    return 1000 * point.wall_shear / row.viscous.dynamic_pressure;
  };
  const LengthUnit unit(mesh);
  const auto thickness = [&](const SurfacePoint& point) { return unit.per_metre * point.momentum_thickness; };
  std::vector<Plot> plots = {
      layer_plot("Skin friction", "1000 τ / (½ρV²)", row, friction, 0, HUGE_VAL),
      layer_plot("Shape factor", "H = δ* / θ", row, &SurfacePoint::shape_factor, 1, 8),
      layer_plot("Momentum thickness", unit.label("θ"), row, thickness, 0, HUGE_VAL),
      layer_plot("First node off the wall", "y+", row, &SurfacePoint::y_plus, 0, HUGE_VAL)};
  for (Plot& plot : plots) plot.x.label = chord_axis(mesh.front());
  return plots;
}

Plot wake_plot(const FlowFields& fields, const Figures& figures, std::size_t row) {
  const Solution& solution = fields.solution();
  const Block& block = solution.mesh[row];
  const Sheet sheet = span_sheet(block, 0.5);
  const std::vector<double> loss = sheet.sample(fields.view(row, "loss_coefficient"));
  const SectionFacts& section = block.sections[block.shape.nk / 2];
  const auto chords = [&](int i) {
    return (along(block, sheet.nodes[i]) - section.leading_x) / (section.trailing_x - section.leading_x);
  };
  Plot plot{row_prefix(solution.setup, row) + (block.two_dimensional() ? "Wake" : "Wake at 50 % span"),
            {"Pitches from the wake's centre", {-0.5, 0.5}},
            {loss_label(solution, figures)},
            low_frame};
  const double scale = loss_scale(solution, figures);
  const int last = sheet.columns - 1;
  int i = block.blade.trailing;
  for (const double behind : {1.1, 1.4, HUGE_VAL}) {
    if (i == last) break;
    ++i;
    while (i < last && chords(i) + chords(i + 1) < 2 * behind) ++i;
    plot::Path line;
    for (int j = 0; j + 1 < sheet.rows(); ++j)
      line.push_back({sheet.at(i, j).y / block.pitch, scale * loss[j * sheet.columns + i]});
    const double centre = std::ranges::max(line, {}, &Vec2::y).x;
    for (Vec2& point : line) point.x = std::remainder(point.x - centre, 1.0);
    std::ranges::sort(line, {}, &Vec2::x);
    line.insert(line.begin(), line.back() - Vec2{1, 0});
    line.push_back(line[1] + Vec2{1, 0});
    plot.curves.push_back({line,
                           {plot::series_colour(plot.curves.size()), 1.7},
                           fmt::format("{} = {:.2f}", chord_axis(block), chords(i))});
  }
  return plot;
}

Plot loss_growth_plot(const Solution& solution, const Figures& figures) {
  const Mesh& mesh = solution.mesh;
  const LengthUnit unit(mesh);
  const bool machine = any_row_moves(mesh);
  const bool flat = mesh.front().two_dimensional();
  Plot plot{"Loss along the passage",
            {unit.label(mesh.front().bent() ? "Meridional distance" : "x")},
            {machine ? "Entropy rise (J/(kg K))" : loss_label(solution, figures)},
            low_frame};
  const double head = figures.inlet.total_pressure -
                      (figures.pressure_rises() ? figures.inlet : figures.outlet).static_pressure;
  const auto loss = [&](const PlaneAverage& average) {
    return machine ? average.entropy : -average.figures.total_pressure / head;
  };
  std::vector<Curve> curves{{{}, {plot::series_colour(0), 1.8}, flat ? "Mass average" : "Whole span"}};
  if (!flat) curves.push_back({{}, {plot::series_colour(1), 1.6, true}, "At 50 % span"});
  for (std::size_t row = 0; row < mesh.size(); ++row) {
    for (const int i : thinned(0, mesh[row].shape.ni - 1, flat ? 200 : 70)) {
      const Between middle = find_between(span_fractions(mesh[row], i), 0.5);
      const double x = unit.per_metre * mesh[row].along(i, mesh[row].shape.nk / 2);
      curves[0].points.push_back({x, loss(average_plane(solution, row, i))});
      if (flat) continue;
      curves[1].points.push_back({x, middle.blend([&](std::size_t k) {
                                    return loss(average_line(solution, row, i, static_cast<int>(k)));
                                  })});
    }
  }
  plot::Range heights;
  for (Curve& curve : curves) {
    const double at_inlet = curve.points.front().y;
    for (Vec2& point : curve.points) heights.include(point.y -= at_inlet);
  }
  plot.y.range = plot::opened(heights).padded(0.05);
  for (const Block& block : mesh) {
    if (!has_blade(block)) continue;
    const SectionFacts& section = block.sections[block.shape.nk / 2];
    const plot::Box band{{unit.per_metre * section.leading_x, plot.y.range.low},
                         {unit.per_metre * section.trailing_x, plot.y.range.high}};
    plot.curves.push_back({.points = band.outline(),
                           .stroke = {.width = 0},
                           .label = plot.curves.empty() ? "Blade" : "",
                           .fill = plot::rgb(0xe6eaee)});
  }
  plot.curves.insert(plot.curves.end(), curves.begin(), curves.end());
  return plot;
}

}  // namespace bladerow::report
