#include "src/solver/inlet_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/errors.hpp"
#include "src/solver/scales.hpp"

namespace bladerow {
namespace {

/// The exact mean of a piecewise linear column, or `otherwise` if there is none.
double column_mean(const std::vector<double>& span, const std::vector<double>& column, double low,
                   double high, double otherwise) {
  if (column.empty()) return otherwise;
  double sum = 0;
  double width = 0;
  for (std::size_t n = 1; n < span.size(); ++n) {
    const double from = std::max(low, span[n - 1]);
    const double to = std::min(high, span[n]);
    if (to <= from) continue;
    sum += (to - from) *
           std::lerp(column[n - 1], column[n], ((from + to) / 2 - span[n - 1]) / (span[n] - span[n - 1]));
    width += to - from;
  }
  return width > 0 ? sum / width : otherwise;
}

/// Gives a line of a supersonic inlet its part of the free stream's speed, at the free stream's pressure.
void hold_supersonic_speed(const Case& setup, InletLine& line) {
  const double gamma = setup.gas.gamma;
  const double free_temperature = 1 / (1 + (gamma - 1) / 2 * line.mach * line.mach);
  const double temperature =
      line.total_temperature - line.speed_ratio * line.speed_ratio * (1 - free_temperature);
  if (!(temperature > 0)) {
    throw InputError(fmt::format(
        "{}: a velocity_ratio of {:.4g} at Mach {:g} is more than a total temperature of {:.5g} K can give. "
        "Lower the ratio",
        setup.where("inlet.profile"), line.speed_ratio, line.mach,
        line.total_temperature * setup.inlet.total_temperature));
  }
  line.mach *= line.speed_ratio * std::sqrt(free_temperature / temperature);
  line.total_pressure =
      std::pow(free_temperature * line.total_temperature / temperature, gamma / (gamma - 1));
}

}  // namespace

InletLine inlet_line(const Case& setup, double low, double high) {
  const InletInput& inlet = setup.inlet;
  const InletProfile& profile = inlet.profile;
  const auto mean = [&](const std::vector<double>& column, double otherwise) {
    return column_mean(profile.span, column, low, high, otherwise);
  };
  InletLine line;
  line.total_pressure = mean(profile.total_pressure, inlet.total_pressure) / inlet.total_pressure;
  line.total_temperature = mean(profile.total_temperature, inlet.total_temperature) / inlet.total_temperature;
  line.speed_ratio = mean(profile.velocity_ratio, 1);
  line.holds_speed =
      !profile.velocity_ratio.empty() && (line.speed_ratio != 1 || line.total_temperature != 1);
  line.mach = inlet.mach.value_or(0);
  if (line.holds_speed && line.mach > 0) hold_supersonic_speed(setup, line);
  if (!profile.tangential_velocity.empty() || (inlet.tangential_velocity && profile.flow_angle.empty())) {
    const double uniform = inlet.tangential_velocity.value_or(0) * line.speed_ratio;
    line.swirl = mean(profile.tangential_velocity, uniform) / Scales(setup).speed;
  } else {
    line.tangent = std::tan(mean(profile.flow_angle, inlet.flow_angle));
  }
  return line;
}

std::vector<InletLine> inlet_lines(const Case& setup, const std::vector<double>& span_fractions) {
  std::vector<InletLine> lines;
  for (std::size_t k = 0; k < span_fractions.size(); ++k) {
    const double low = k == 0 ? 0 : (span_fractions[k - 1] + span_fractions[k]) / 2;
    const double high = k + 1 == span_fractions.size() ? 1 : (span_fractions[k] + span_fractions[k + 1]) / 2;
    lines.push_back(inlet_line(setup, low, high));
  }
  return lines;
}

Polyline inlet_speeds(const Case& setup, double pressure_ratio) {
  const InletProfile& profile = setup.inlet.profile;
  if (profile.velocity_ratio.empty() && profile.total_pressure.empty()) return {};
  const double gamma = setup.gas.gamma;
  const auto speed_from = [&](double total_pressure) {
    return std::sqrt(2 / (gamma - 1) *
                     std::max(1 - std::pow(pressure_ratio / total_pressure, 1 - 1 / gamma), 0.0));
  };
  Polyline speeds;
  for (std::size_t n = 0; n < profile.span.size(); ++n) {
    speeds.push_back(
        {profile.span[n], profile.velocity_ratio.empty()
                              ? speed_from(profile.total_pressure[n] / setup.inlet.total_pressure)
                              : speed_from(1) * profile.velocity_ratio[n]});
  }
  return speeds;
}

double displacement_flow(const Case& setup, double pressure_ratio) {
  const InletProfile& profile = setup.inlet.profile;
  std::vector<double> speeds;
  for (const Vec2 point : inlet_speeds(setup, pressure_ratio)) speeds.push_back(point.y);
  if (speeds.empty()) return 0;
  const auto fastest = std::ranges::max_element(speeds);
  const double at = profile.span[fastest - speeds.begin()];
  const auto deficit = [&](double low, double high) {
    return (high - low) * (*fastest - column_mean(profile.span, speeds, low, high, *fastest));
  };
  return std::max({deficit(0, at), deficit(at, 1), 0.0});
}

}  // namespace bladerow
