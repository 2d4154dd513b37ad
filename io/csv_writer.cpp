#include "io/csv_writer.hpp"

#include <fmt/format.h>

#include <cmath>

namespace bladerow {

std::string csv_text(std::string_view text) {
  // A spreadsheet may skip blanks before it looks for a formula.
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula =
      first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  std::string cell = formula ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

std::string csv_line(const std::vector<CsvCell>& cells) {
  std::string line;
  for (const CsvCell& cell : cells) {
    if (&cell != cells.data()) line += ',';
    if (const auto* text = std::get_if<std::string>(&cell)) {
      line += csv_text(*text);
    } else if (std::isfinite(std::get<double>(cell))) {
      line += fmt::format("{:.10g}", std::get<double>(cell));
    }
  }
  return line + '\n';
}

std::string blade_name(const std::string& row, int splitter) {
  return splitter > 0 ? fmt::format("{} splitter {}", row, splitter) : row;
}

std::string surface_csv(const std::vector<SurfaceDistribution>& surfaces) {
  const bool bent =
      !surfaces.empty() && !surfaces[0].upper.empty() && std::isfinite(surfaces[0].upper[0].radius);
  std::string text = fmt::format(
      "row,span,side,x,x_over_cx,y,pressure,isentropic_mach,pressure_coefficient,"
      "wall_shear,y_plus,momentum_thickness,shape_factor{}\n",
      bent ? ",r,meridional_distance" : "");
  for (const SurfaceDistribution& surface : surfaces) {
    const std::string blade = blade_name(surface.row, surface.splitter);
    for (const auto& [side, points] :
         {std::pair{"upper", &surface.upper}, std::pair{"lower", &surface.lower}}) {
      for (const SurfacePoint& point : *points) {
        std::vector<CsvCell> cells({blade, surface.span, side, point.x, point.x_over_cx, point.y,
                                    point.pressure, point.isentropic_mach, point.pressure_coefficient,
                                    point.wall_shear, point.y_plus, point.momentum_thickness,
                                    point.shape_factor});
        if (bent) cells.insert(cells.end(), {point.radius, point.along});
        text += csv_line(cells);
      }
    }
  }
  return text;
}

std::string span_csv(const std::vector<SpanPoint>& points) {
  std::string text =
      "span,flow_angle,total_pressure,total_temperature,mach,loss_coefficient,static_pressure,"
      "relative_flow_angle,relative_mach,mass_flow\n";
  for (const SpanPoint& point : points) {
    text += csv_line({point.span, point.flow_angle, point.total_pressure, point.total_temperature, point.mach,
                      point.loss_coefficient, point.static_pressure, point.relative.flow_angle,
                      point.relative.mach, point.mass_flow});
  }
  return text;
}

std::string traverse_csv(const TraverseFigures& traverse, const Block& block) {
  std::string text = block.two_dimensional() ? "pitch,x,y," : block.annular ? "span,x,r," : "span,x,z,";
  text +=
      "flow_angle,total_pressure,total_temperature,mach,loss_coefficient,static_pressure,relative_flow_angle,"
      "relative_mach,mass_flow,velocity,total_pressure_ratio,total_temperature_ratio,isentropic_efficiency\n";
  for (const TraversePoint& point : traverse.points) {
    text +=
        csv_line({point.fraction, point.x, point.across, point.flow_angle, point.total_pressure,
                  point.total_temperature, point.mach, point.loss_coefficient, point.static_pressure,
                  point.relative.flow_angle, point.relative.mach, point.mass_flow, point.velocity,
                  point.total_pressure_ratio, point.total_temperature_ratio, point.isentropic_efficiency});
  }
  return text;
}

std::string history_csv(const std::vector<HistorySample>& history) {
  std::string text =
      "step,work_units,residual,mass_flow_in,mass_flow_out,exit_angle,loss_coefficient,"
      "total_pressure_ratio,isentropic_efficiency\n";
  for (const HistorySample& sample : history) {
    text += csv_line({static_cast<double>(sample.step), sample.work_units, sample.residual,
                      sample.mass_flow_in, sample.mass_flow_out, sample.exit_angle, sample.loss_coefficient,
                      sample.total_pressure_ratio, sample.isentropic_efficiency});
  }
  return text;
}

}  // namespace bladerow
