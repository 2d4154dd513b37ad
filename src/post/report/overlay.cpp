#include "src/post/report/overlay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "mesh/spline.hpp"
#include "src/post/report/views.hpp"

namespace bladerow {
namespace {

using plot::element;
using plot::Html;
using plot::Plot;
using Results = std::vector<ResultTables>;

std::size_t most_rows(const Results& results) {
  std::size_t most = 0;
  for (const ResultTables& result : results) most = std::max(most, result.rows.size());
  return most;
}

/// As the first result that has such a row calls it.
const std::string& row_name(const Results& results, std::size_t row) {
  return std::ranges::find_if(results, [&](const ResultTables& one) { return row < one.rows.size(); })
      ->rows[row]
      .name;
}

bool bent(const SurfaceDistribution& surface) { return std::isfinite(surface.upper.front().radius); }

/// Both sides of a blade in mm, upper first, from the leading edge of its row's main blade. A bent surface is
/// unrolled conformally, as in a run's report.
std::array<plot::Path, 2> outline(const SurfaceDistribution& blade, const SurfaceDistribution& main) {
  const SurfacePoint& nose = main.upper.front();
  Polyline radii;
  for (const SurfacePoint& point : main.upper) radii.push_back({point.x_over_cx, point.radius});
  const double radius = ordinate(radii, 0.5);
  Polyline unrolled = {{nose.x_over_cx, 0}};
  for (std::size_t n = 1; n < main.upper.size() && bent(main); ++n) {
    const SurfacePoint& from = main.upper[n - 1];
    const SurfacePoint& to = main.upper[n];
    const double length = std::hypot(to.x - from.x, to.radius - from.radius);
    unrolled.push_back({to.x_over_cx, unrolled.back().y + length * 2 * radius / (from.radius + to.radius)});
  }
  const auto side = [&](const std::vector<SurfacePoint>& points) {
    plot::Path path;
    for (const SurfacePoint& at : points) {
      path.push_back(1e3 * (bent(main) ? Vec2{ordinate(unrolled, at.x_over_cx),
                                              radius * (at.y / at.radius - nose.y / nose.radius)}
                                       : Vec2{at.x - nose.x, at.y - nose.y}));
    }
    return path;
  };
  return {side(blade.upper), side(blade.lower)};
}

class Overlay {
 public:
  Overlay(const Results& results, bool ordered) : results_(results), ordered_(ordered) {}

  Html blades() const {
    Html html;
    for (std::size_t row = 0; row < most_rows(results_); ++row) {
      std::set<double> spans;
      for (const ResultTables& result : results_) {
        if (row >= result.rows.size()) continue;
        for (const SurfaceDistribution& surface : result.rows[row].surfaces) spans.insert(surface.span);
      }
      if (!spans.empty() && most_rows(results_) > 1) html += element("h3", row_name(results_, row));
      for (const double span : spans) {
        if (ordered_ && span != 0.5) continue;
        html += plot::svg_row(
            blade_plots(row, span, spans.size() > 1 ? " at " + report::percent(span) + " span" : ""));
      }
    }
    if (html.empty()) return html;
    return element(
               "p",
               "Sections are as meshed, with any cusp, and their leading edges are drawn together. Suction "
               "sides are solid and pressure sides dashed. Mach numbers are in each row's own frame, and "
               "skin friction is over the ½ρV² on which each Reynolds number is taken.",
               "note") +
           html;
  }

  Html spanwise() const {
    const bool machine =
        std::ranges::any_of(results_, [](const ResultTables& one) { return one.numbers.contains("power"); });
    std::vector<Plot> plots;
    const auto add = [&](const char* title, const char* label, const char* column, double least_size,
                         const char* divisor = nullptr) {
      Plot plot{title, {label}, {"Fraction of span", {0, 1}}, {300, 320}};
      for (std::size_t n = 0; n < results_.size(); ++n) {
        const auto& table = results_[n].span;
        if (!table.contains(column) || !table.contains("span")) continue;
        const double scale = divisor == nullptr ? 1 : results_[n].figure(divisor);
        plot::Curve& curve = plot.curves.emplace_back(line(n));
        for (std::size_t k = 0; k < std::min(table.at(column).size(), table.at("span").size()); ++k) {
          curve.points.push_back({table.at(column)[k] / scale, table.at("span")[k]});
          plot.x.range.include(curve.points.back().x);
        }
      }
      if (plot.x.range.empty()) return;
      const double half = std::max(0.56 * plot.x.range.size(), least_size / 2);
      plot.x.range = {plot.x.range.middle() - half, plot.x.range.middle() + half};
      plots.push_back(std::move(plot));
    };
    add("Exit flow angle", "Flow angle (deg)", "flow_angle", 1);
    add("Loss", "Loss coefficient", "loss_coefficient", 0.004);
    add("Mach number", "Mach number", "mach", 0.01);
    const auto ends_moving = [](const ResultTables& one) {
      return one.numbers.contains(fmt::format("rows.{}.outlet.relative.flow_angle", one.rows.size() - 1));
    };
    if (std::ranges::any_of(results_, ends_moving))
      add("Relative exit flow angle", "Flow angle (deg)", "relative_flow_angle", 1);
    if (machine) {
      add("Total pressure", "p₀ / machine inlet p₀", "total_pressure", 0.002, "inlet.total_pressure");
      add("Total temperature", "T₀ / machine inlet T₀", "total_temperature", 0.002,
          "inlet.total_temperature");
    }
    return plots.empty()
               ? Html()
               : element("p", "Pitchwise mass averages at the outlet.", "note") + plot::svg_row(plots);
  }

 private:
  plot::Curve line(std::size_t n, bool dashed = false) const {
    constexpr std::size_t distinct_colours = 7;
    const plot::Colour colour =
        ordered_ || results_.size() > distinct_colours
            ? plot::map_colour(plot::ColourMap::sequential,
                               0.9 * n / std::max<std::size_t>(results_.size() - 1, 1))
            : plot::series_colour(n);
    return {{}, {colour, 1.6, dashed}, dashed ? "" : results_[n].name};
  }

  /// One result's main blade or splitter at a span, if it has one.
  const SurfaceDistribution* surface(std::size_t n, std::size_t row, double span, int splitter) const {
    if (row >= results_[n].rows.size()) return nullptr;
    for (const SurfaceDistribution& one : results_[n].rows[row].surfaces) {
      if (one.span == span && one.splitter == splitter && !one.upper.empty()) return &one;
    }
    return nullptr;
  }

  /// A curve for each side of each result's blade. Sides that have no such figure are left out.
  template <class Value>
  void add_sides(Plot& plot, std::size_t row, double span, int splitter, const Value& value) const {
    for (std::size_t n = 0; n < results_.size(); ++n) {
      const SurfaceDistribution* blade = surface(n, row, span, splitter);
      if (blade == nullptr) continue;
      for (const bool suction : {true, false}) {
        plot::Curve curve = line(n, !suction);
        for (const SurfacePoint& point :
             suction == results_[n].rows[row].suction_is_upper ? blade->upper : blade->lower) {
          if (const double y = value(results_[n], point); std::isfinite(y))
            curve.points.push_back({point.x_over_cx, y});
        }
        if (!curve.points.empty()) plot.curves.push_back(std::move(curve));
      }
    }
  }

  std::vector<Plot> blade_plots(std::size_t row, double span, const std::string& place) const {
    Plot section{"Sections" + place, {"x (mm)"}, {"y or rθ (mm)"}, {440, 420}, true};
    std::string axis = "x / axial chord";
    for (std::size_t n = 0; n < results_.size(); ++n) {
      const SurfaceDistribution* main = surface(n, row, span, 0);
      if (main == nullptr) continue;
      if (bent(*main)) {
        section.x.label = "R∫dm/r (mm)";
        section.y.label = "Rθ (mm)";
        axis = "m / meridional chord";
      }
      std::string label = results_[n].name;
      for (int splitter = 0; const SurfaceDistribution* blade = surface(n, row, span, splitter); ++splitter) {
        for (plot::Path& side : outline(*blade, *main))
          section.curves.push_back({std::move(side), line(n).stroke, std::exchange(label, "")});
      }
    }
    std::vector<Plot> plots = {section};
    for (int splitter = 0;; ++splitter) {
      const std::string title =
          splitter > 0 ? fmt::format("Mach number on splitter {}", splitter) : "Surface Mach number";
      Plot mach{title + place, {axis}, {"Isentropic Mach number"}, {520, 420}};
      add_sides(mach, row, span, splitter,
                [](const ResultTables&, const SurfacePoint& at) { return at.isentropic_mach; });
      if (mach.curves.empty()) break;
      plots.push_back(std::move(mach));
    }
    Plot friction{"Skin friction" + place, {axis, {-0.01, 1}}, {"1000 τ / (½ρV²)"}, {520, 300}};
    const std::string head = fmt::format("rows.{}.dynamic_pressure", row);
    add_sides(friction, row, span, 0, [&](const ResultTables& result, const SurfacePoint& at) {
      return 1e3 * at.wall_shear / result.figure(head);
    });
    plot::Range body;  // without the peaks at the nose and on the cusp
    for (const plot::Curve& curve : friction.curves) {
      for (const Vec2 point : curve.points) {
        if (point.x > 0.04 && point.x < 0.98) body.include(point.y);
      }
    }
    if (body.empty()) return plots;
    body.include(0);
    friction.y.range = plot::opened(body).padded(0.08);
    friction.curves.insert(friction.curves.begin(), {{{-0.01, 0}, {1, 0}}, {plot::grey, 1}});
    plots.push_back(std::move(friction));
    return plots;
  }

  const Results& results_;
  bool ordered_;
};

struct Line {
  const char* label;
  const char* path;
  int decimals;  ///< negative for five significant figures
  double scale = 1;
  bool by_basis = false;  ///< per metre, per passage or for the annulus, as mass_flow_basis says
};

constexpr Line machine_lines[] = {{"Mass flow (kg/s)", "outlet.mass_flow", -1, 1, true},
                                  {"Inlet Mach number", "inlet.mach", 4},
                                  {"Exit Mach number", "outlet.mach", 4},
                                  {"Inlet flow angle (deg)", "inlet.flow_angle", 2},
                                  {"Exit flow angle (deg)", "outlet.flow_angle", 2},
                                  {"Total pressure ratio", "total_pressure_ratio", 5},
                                  {"Isentropic efficiency (%)", "isentropic_efficiency", 2, 100},
                                  {"Power into flow (kW)", "power", -1, 1e-3, true}};
constexpr Line turbine_lines[] = {{"Loss coefficient", "loss_coefficient", 5},
                                  {"Loss coefficient, mixed out", "mixed_out_loss_coefficient", 5},
                                  {"Zweifel coefficient", "zweifel_coefficient", 3}};
constexpr Line compressor_lines[] = {
    {"Compressor loss coefficient", "compressor_loss_coefficient", 5},
    {"Compressor loss coefficient, mixed out", "mixed_out_compressor_loss_coefficient", 5},
    {"Diffusion factor", "diffusion_factor", 3}};
constexpr Line row_lines[] = {{"Incidence (deg)", "incidence", 2},
                              {"Deviation (deg)", "deviation", 2},
                              {"Slip factor", "slip_factor", 3},
                              {"Pressure recovery", "pressure_recovery", 3},
                              {"Peak isentropic Mach", "peak_isentropic_mach", 3},
                              {"Peak at x / cx", "peak_x_over_cx", 3},
                              {"Surface diffusion", "surface_diffusion", 3},
                              {"Transition, upper side (x / cx)", "transition_x_over_cx.upper", 3},
                              {"Transition, lower side (x / cx)", "transition_x_over_cx.lower", 3},
                              {"Separation, upper side (x / cx)", "separation_x_over_cx.upper", 3},
                              {"Separation, lower side (x / cx)", "separation_x_over_cx.lower", 3},
                              {"Reynolds number (10⁶)", "reynolds", 3, 1e-6},
                              {"Chord (mm)", "chord", 3, 1e3},
                              {"Pitch (mm)", "pitch", 3, 1e3},
                              {"Throat (mm)", "throat", 3, 1e3}};

/// A column for the first result, and two for each other: its value, and that less the first's.
Html differences(const Results& results) {
  std::vector<std::vector<Html>> table{{""}, {"Status"}, {"Flow"}, {"Nodes"}, {"Mass flow and power are"}};
  for (const ResultTables& result : results) {
    const std::vector<Html> words = {plot::shortened(result.name, 14, 260), result.status, result.flow,
                                     fixed(result.figure("nodes"), 0, Signs::typeset),
                                     result.mass_flow_basis};
    for (std::size_t n = 0; n < words.size(); ++n) {
      table[n].push_back(words[n]);
      if (&result != results.data()) table[n].emplace_back(n == 0 ? "change" : "");
    }
  }
  const auto add = [&](const auto& lines, const std::string& heading, const std::string& prefix) {
    for (const Line& line : lines) {
      const auto value = [&](const ResultTables& result) {
        return line.scale * result.figure(prefix + line.path);
      };
      if (std::ranges::none_of(results, [&](const ResultTables& one) { return std::isfinite(value(one)); }))
        continue;
      const double first = value(results.front());
      const int decimals = line.decimals >= 0    ? line.decimals
                           : std::abs(first) > 0 ? std::clamp(4 - exponent_of(first), 0, 12)
                                                 : 4;
      std::vector<Html>& cells = table.emplace_back(1, heading + line.label);
      for (const ResultTables& result : results) {
        cells.emplace_back(fixed(value(result), decimals, Signs::typeset));
        if (&result == results.data()) continue;
        const bool unlike = line.by_basis && result.mass_flow_basis != results.front().mass_flow_basis;
        const double change = unlike ? std::nan("") : value(result) - first;
        const bool rise = std::round(change * std::pow(10, decimals)) > 0;
        cells.push_back(element("i", (rise ? "+" : "") + fixed(change, decimals, Signs::typeset)));
      }
    }
  };
  add(machine_lines, "", "");
  for (std::size_t row = 0; row < most_rows(results); ++row) {
    const std::string heading =
        most_rows(results) > 1 ? plot::shortened(row_name(results, row), 14, 160) + ": " : "";
    const std::string prefix = fmt::format("rows.{}.", row);
    const auto rises = [&](const ResultTables& one) {
      return one.figure(prefix + "static_pressure_ratio") > 1;
    };
    if (!std::ranges::all_of(results, rises)) add(turbine_lines, heading, prefix);
    if (std::ranges::any_of(results, rises)) add(compressor_lines, heading, prefix);
    add(row_lines, heading, prefix);
  }
  return element("p", "Each change is from the first result. Figures of a blade are at mid-span.", "note") +
         plot::table(table);
}

}  // namespace

std::vector<plot::Section> overlay_sections(const Results& results, bool ordered) {
  const Overlay overlay(results, ordered);
  return {{"Blades side by side", overlay.blades()}, {"Along the span", overlay.spanwise()}};
}

std::string overlay_html(const Results& results) {
  Html opening;
  for (const ResultTables& result : results) {
    const Html name = element("b", result.name + ": ");
    if (result.status != "converged") {
      opening += element(
          "p", name + fmt::format("its status is {}, so do not rely on its figures.", result.status), "bad");
    }
    for (const std::string& warning : result.warnings) opening += element("p", name + warning, "caution");
  }
  if (std::ranges::count(results, "euler", &ResultTables::flow) > 0) {
    opening += element(
        "p",
        "An inviscid (euler) result's loss is not a profile loss: it comes from shocks, mixing and the mesh.",
        "caution");
  }
  std::vector<plot::Section> sections = overlay_sections(results, false);
  sections.push_back({"Differences", differences(results)});
  return plot::page(fmt::format("Overlay of {} results", results.size()), opening, sections);
}

}  // namespace bladerow
