#include "io/result_tables.hpp"

#include "io/csv_writer.hpp"

namespace bladerow {

std::string surface_csv(const std::vector<SurfaceDistribution>& surfaces) {
  std::string text = "row,span,side,x,x_over_cx,y,pressure,isentropic_mach,pressure_coefficient\n";
  for (const SurfaceDistribution& surface : surfaces) {
    for (const auto& [side, points] :
         {std::pair{"upper", &surface.upper}, std::pair{"lower", &surface.lower}}) {
      for (const SurfacePoint& point : *points) {
        text += csv_line({surface.row, surface.span, side, point.x, point.x_over_cx, point.y, point.pressure,
                          point.isentropic_mach, point.pressure_coefficient});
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
