#include "src/post/report/parts.hpp"

#include <functional>

#include "src/post/averages.hpp"
#include "src/post/figures.hpp"
#include "src/post/report/views.hpp"

namespace bladerow::report {
namespace {

using plot::Curve;
using plot::Plot;

/// Turns a reading's pressure into its isentropic Mach number and pressure coefficient, or the reverse, as
/// was done for the computed point nearest to it.
SurfacePoint complete(const MeasuredPoint& reading, const Solution& solution, std::size_t row,
                      const SurfaceDistribution& surface) {
  const GasInput& gas = solution.setup.gas;
  const SurfacePoint& nose = surface.upper.front();
  const SurfacePoint& tail = surface.upper.back();
  SurfacePoint point;
  const double x = reading.x.value_or(no_figure) + solution.setup.rows[row].axial_offset;
  point.x_over_cx =
      reading.x_over_cx.value_or(std::lerp(nose.x_over_cx, tail.x_over_cx, (x - nose.x) / (tail.x - nose.x)));

  const auto total_over_static = [&](double mach) {
    return std::pow(1 + (gas.gamma - 1) / 2 * mach * mach, gas.gamma / (gas.gamma - 1));
  };
  // A point at rest has had its Mach number cut off at zero, and so does not give the total pressure.
  const SurfacePoint& near = *std::ranges::min_element(surface.upper, {}, [&](const SurfacePoint& other) {
    return std::abs(other.x_over_cx - point.x_over_cx) + (other.isentropic_mach > 0 ? 0 : 10);
  });
  const double total_pressure = near.pressure * total_over_static(near.isentropic_mach);
  point.pressure = reading.pressure.value_or(total_pressure /
                                             total_over_static(reading.isentropic_mach.value_or(no_figure)));
  point.isentropic_mach =
      reading.isentropic_mach.value_or(isentropic_mach(gas, total_pressure, point.pressure));
  const auto [least, most] = std::ranges::minmax(surface.upper, {}, &SurfacePoint::pressure);
  point.pressure_coefficient =
      std::lerp(least.pressure_coefficient, most.pressure_coefficient,
                (point.pressure - least.pressure) / (most.pressure - least.pressure));
  return point;
}

std::vector<SurfacePoint> measured_points(const MeasuredSeries& series, const Solution& solution,
                                          std::size_t row) {
  std::map<double, SurfaceDistribution> surfaces;
  std::vector<SurfacePoint> points;
  for (const int n : thinned(0, static_cast<int>(series.points.size()) - 1, 500)) {
    const MeasuredPoint& reading = series.points[n];
    const double span = std::round(50 * reading.span.value_or(0.5)) / 50;
    if (!surfaces.contains(span)) surfaces[span] = surface_distribution(solution, row, span);
    points.push_back(complete(reading, solution, row, surfaces[span]));
  }
  return points;
}

/// Shades the part of a surface plot that lies beyond the blade as given.
void mark_cusp(Plot& plot) {
  plot::Range heights;
  double end = 1;
  for (const Curve& curve : plot.curves) {
    for (const Vec2 point : curve.points) {
      heights.include(point.y);
      if (curve.marker == plot::Marker::none) end = std::max(end, point.x);
    }
  }
  if (end < 1.002) return;
  plot.y.range = plot::opened(heights).padded(0.05);
  const plot::Box band{{1, plot.y.range.low}, {end, plot.y.range.high}};
  plot.curves.insert(
      plot.curves.begin(),
      {.points = band.outline(), .stroke = {.width = 0}, .label = "Added cusp", .fill = plot::rgb(0xdde2e7)});
}

/// The least and greatest of each stretch, so that a long history stays small and still shows its swings.
plot::Path envelope(const plot::Path& path) {
  constexpr std::size_t stretches = 250;
  if (path.size() <= 2 * stretches) return path;
  plot::Path kept{path.front()};
  for (std::size_t n = 0; n < stretches; ++n) {
    const auto at = [&](std::size_t part) {
      return path.begin() + static_cast<long>(part * path.size() / stretches);
    };
    const auto [least, most] = std::ranges::minmax_element(at(n), at(n + 1), {}, &Vec2::y);
    kept.push_back(*std::min(least, most));
    kept.push_back(*std::max(least, most));
  }
  kept.push_back(path.back());
  return kept;
}

}  // namespace

std::string mass_flow_unit(const Mesh& mesh) {
  return mesh.front().two_dimensional() ? "kg/s per m" : "kg/s";
}

std::vector<Plot> surface_plots(const Solution& solution, std::size_t row, bool suction_is_upper) {
  const Block& block = solution.mesh[row];
  if (!has_blade(block)) return {};
  const std::string frame = block.speed == 0 ? "" : ", relative frame";
  std::vector<Plot> plots = {{"Surface Mach number" + frame, {chord_axis(block)}, {"Isentropic Mach number"}},
                             {"Surface pressure" + frame, {chord_axis(block)}, {"(p − p₁) / (p₀₁ − p₁)"}}};
  const auto add = [&](const std::vector<SurfacePoint>& points, const Curve& style) {
    for (Plot& plot : plots) plot.curves.push_back(style);
    for (const SurfacePoint& point : points) {
      plots[0].curves.back().points.push_back({point.x_over_cx, point.isentropic_mach});
      plots[1].curves.back().points.push_back({point.x_over_cx, point.pressure_coefficient});
    }
  };
  const bool flat = block.two_dimensional();
  std::size_t colour = 0;
  for (const double span : flat ? std::vector{0.5} : std::vector{0.1, 0.5, 0.9}) {
    const SurfaceDistribution surface = surface_distribution(solution, row, span);
    const std::string prefix = percent(span) + " span, ";
    add(suction_is_upper ? surface.upper : surface.lower,
        {{}, {plot::series_colour(colour), 1.7}, flat ? "Suction side" : prefix + "suction"});
    add(suction_is_upper ? surface.lower : surface.upper,
        {{}, {plot::series_colour(colour++), 1.7, true}, flat ? "Pressure side" : prefix + "pressure"});
  }
  // Each splitter gets a plot of its own, beside the main blade at mid-span.
  std::vector<Plot> beside;
  for (int splitter = 1; splitter < block.channels(); ++splitter) {
    Plot& plot = beside.emplace_back(
        Plot{(flat ? "Main blade and splitter" : "Main blade and splitter at 50 % span") + frame,
             {chord_axis(block)},
             {"Isentropic Mach number"}});
    for (const int blade : {0, splitter}) {
      const SurfaceDistribution surface = surface_distribution(solution, row, 0.5, blade);
      const std::string name = blade == 0             ? "Main blade"
                               : block.channels() > 2 ? "Splitter " + std::to_string(blade)
                                                      : "Splitter";
      for (const bool suction : {true, false}) {
        Curve curve{{},
                    {plot::series_colour(blade == 0 ? 0 : 1), 1.7, !suction},
                    name + (suction ? ", suction" : ", pressure")};
        for (const SurfacePoint& point : suction == suction_is_upper ? surface.upper : surface.lower)
          curve.points.push_back({point.x_over_cx, point.isentropic_mach});
        plot.curves.push_back(std::move(curve));
      }
    }
  }
  constexpr std::array markers = {plot::Marker::circle, plot::Marker::square, plot::Marker::triangle,
                                  plot::Marker::diamond};
  std::size_t number = 0;
  for (const MeasuredSeries& series : solution.setup.rows[row].measured) {
    if (series.points.empty()) continue;
    const plot::Colour ink = number == 0 ? plot::ink : plot::series_colour(colour++);
    add(measured_points(series, solution, row),
        {{}, {ink, 0}, "Measured: " + series.label, markers[number++ % markers.size()]});
  }
  plots.insert(plots.end(), beside.begin(), beside.end());
  for (Plot& plot : plots) mark_cusp(plot);
  return plots;
}

std::vector<Plot> span_plots(const Solution& solution, std::size_t row) {
  const Block& block = solution.mesh[row];
  const std::vector<SpanPoint> inlet = span_profile(solution, row, 0);
  const std::vector<SpanPoint> outlet = span_profile(solution, row, block.shape.ni - 1);
  std::vector<Plot> plots;
  enum class Ends { both, in, out };
  const auto add = [&](const std::string& title, const std::string& label, double least_size, Ends ends,
                       const std::function<double(const SpanPoint&)>& value) {
    Plot& plot = plots.emplace_back(Plot{title, {label}, {"Fraction of span", {0, 1}}, {300, 320}});
    for (const auto* profile : {&inlet, &outlet}) {
      const bool is_inlet = profile == &inlet;
      if (ends == (is_inlet ? Ends::out : Ends::in)) continue;
      Curve& curve =
          plot.curves.emplace_back(Curve{{},
                                         {is_inlet ? plot::grey : plot::series_colour(0), 1.8, is_inlet},
                                         is_inlet ? "Row inlet" : "Row outlet"});
      for (const SpanPoint& point : *profile) {
        curve.points.push_back({value(point), point.span});
        plot.x.range.include(value(point));
      }
    }
    // A uniform profile should look uniform.
    const double half = std::max(0.56 * plot.x.range.size(), least_size / 2);
    if (!plot.x.range.empty()) plot.x.range = {plot.x.range.middle() - half, plot.x.range.middle() + half};
  };
  const bool moving = block.speed != 0;
  const bool machine = any_row_moves(solution.mesh);
  // On one axis, the turning would hide how either angle varies.
  if (machine || !solution.setup.inlet.profile.span.empty() || row > 0)
    add(machine ? "Absolute inlet flow angle" : "Inlet flow angle", "Flow angle (deg)", 1, Ends::in,
        &SpanPoint::flow_angle);
  add(machine ? "Absolute exit flow angle" : "Exit flow angle", "Flow angle (deg)", 1, Ends::out,
      &SpanPoint::flow_angle);
  add("Loss", "Loss coefficient", 0.004, Ends::both, &SpanPoint::loss_coefficient);
  add(moving ? "Relative Mach number" : "Mach number", "Mach number", 0.01, Ends::both,
      [](const SpanPoint& point) { return point.relative.mach; });
  if (!moving) return plots;
  const InletInput& supply = solution.setup.inlet;
  const auto relative_angle = [](const SpanPoint& point) { return point.relative.flow_angle; };
  add("Relative inlet flow angle", "Flow angle (deg)", 1, Ends::in, relative_angle);
  add("Relative exit flow angle", "Flow angle (deg)", 1, Ends::out, relative_angle);
  add("Total pressure", "p₀ / machine inlet p₀", 0.002, Ends::both,
      [&](const SpanPoint& point) { return point.total_pressure / supply.total_pressure; });
  add("Total temperature", "T₀ / machine inlet T₀", 0.002, Ends::both,
      [&](const SpanPoint& point) { return point.total_temperature / supply.total_temperature; });
  return plots;
}

std::vector<Plot> convergence_plots(const Solution& solution) {
  const std::vector<HistorySample>& history = solution.record.history;
  std::vector<Plot> plots;
  using Series = std::pair<double HistorySample::*, std::string>;
  const auto add = [&](const std::string& title, const std::string& label,
                       const std::vector<Series>& series) {
    Plot plot{title, {"Work units"}, {label}, {500, 220}};
    plot::Range whole;
    plot::Range late;
    for (const auto& [figure, name] : series) {
      plot::Path path;
      for (const HistorySample& sample : history) {
        path.push_back({sample.work_units, sample.*figure});
        whole.include(sample.*figure);
        if (4 * path.size() > history.size()) late.include(sample.*figure);
      }
      plot.curves.push_back({envelope(path),
                             {plot::series_colour(plot.curves.size()), 1.5},
                             name,
                             history.size() < 3 ? plot::Marker::dot : plot::Marker::none});
    }
    if (late.empty()) return;
    // The first swings would flatten the part that shows whether the figure has settled.
    plot.y.logarithmic = series.front().first == &HistorySample::residual;
    if (!plot.y.logarithmic && whole.size() > 3 * late.size()) plot.y.range = plot::opened(late).padded(0.6);
    plots.push_back(plot);
  };
  add("Residual", "Residual", {{&HistorySample::residual, ""}});
  add("Mass flow", "Mass flow (" + mass_flow_unit(solution.mesh) + ")",
      {{&HistorySample::mass_flow_in, "Inlet"}, {&HistorySample::mass_flow_out, "Outlet"}});
  if (any_row_moves(solution.mesh)) {
    add("Total pressure ratio", "p₀₂ / p₀₁", {{&HistorySample::total_pressure_ratio, ""}});
    add("Efficiency", "Isentropic efficiency", {{&HistorySample::isentropic_efficiency, ""}});
  } else {
    add("Exit angle", "Flow angle (deg)", {{&HistorySample::exit_angle, ""}});
    add("Loss", "Loss coefficient", {{&HistorySample::loss_coefficient, ""}});
  }
  return plots;
}

}  // namespace bladerow::report
