#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/input/case_parts.hpp"
#include "io/input/readers.hpp"

namespace bladerow::input {
namespace {

/// No gas in a blade row is this thin or this cold unless a unit says so.
constexpr double least_bare_pressure = 1000;
constexpr double least_bare_temperature = 100;
constexpr double least_bare_gas_constant = 10;

/// Zero if the number cannot be read, or is so small that its unit must have been left off.
double read_plausible(const Section& section, const char* key, double least, const char* unit,
                      const char* others) {
  const double value = section.number(key).value_or(0);
  if (value == 0 || value >= least || !section.reading().bare.contains(section.path_of(key))) return value;
  section.fail(
      key, fmt::format("a bare number is in {1}, and {0:g} {1} is {2}. Write its unit; `{0:g} {1}` is taken "
                       "as meant.",
                       value, unit, others));
  return 0;
}

double read_pressure(const Section& section, const char* key, double least) {
  return read_plausible(section, key, least, "Pa", "near vacuum: it may be in bar, kPa or psi");
}

void read_inlet_profile(const Section& inlet_section, const Entry& entry) {
  Reading& reading = entry.reading;
  InletInput& inlet = reading.result.inlet;
  const Section section = table_section(entry, keys::inlet_profile());
  const bool extend = section.flag("extend").value_or(false);
  std::vector<std::string> warnings;
  section.read_table([&](const TableSource& source) {
    if (inlet.total_pressure == 0 || inlet.total_temperature == 0) return;  // its columns are judged by these
    inlet.profile = parse_inlet_profile(source, inlet, extend, warnings);
  });
  for (const std::string& warning : warnings) reading.warn(entry.path, warning);
  if (inlet.tangential_velocity && !inlet.profile.flow_angle.empty()) {
    inlet_section.fail("tangential_velocity",
                       "the profile has a flow_angle column, which excludes this. Keep one.");
  }

  const auto& rows = reading.result.rows;
  if (rows.empty() || rows[0].nodes.nk != 1) return;
  if (reading.result.places.contains("passage.span")) {
    reading.warn(entry.path, "not used on a 2D mesh.");
  } else {
    entry.fail("a 2D cascade has no span. Give `passage.span` and three node counts, or remove the key.");
  }
  inlet.profile = {};
}

void read_inlet(const Section& section) {
  InletInput& inlet = section.reading().result.inlet;
  inlet.total_pressure = read_pressure(section, "total_pressure", least_bare_pressure);
  inlet.total_temperature = read_plausible(section, "total_temperature", least_bare_temperature, "K",
                                           "colder than air can be: it may be in degC or degF");
  inlet.flow_angle = section.number("flow_angle").value_or(0);
  inlet.tangential_velocity = section.number("tangential_velocity");
  inlet.mach = section.number("mach");
  inlet.turbulence_intensity = section.number("turbulence_intensity").value_or(inlet.turbulence_intensity);
  if (const auto profile = section.entry("profile")) read_inlet_profile(section, *profile);
}

/// Alone it sets the pressure, and with another of the outlet's keys only its shape.
void read_outlet_profile(const Entry& entry, bool alone) {
  Reading& reading = entry.reading;
  OutletInput& outlet = reading.result.outlet;
  const Section section = table_section(entry, keys::inlet_profile());
  const bool extend = section.flag("extend").value_or(false);
  std::vector<std::string> warnings;
  section.read_table([&](const TableSource& source) {
    const double total = reading.result.inlet.total_pressure;
    if (total > 0) outlet.profile = parse_outlet_profile(source, total, extend, warnings);
  });
  for (const std::string& warning : warnings) reading.warn(entry.path, warning);
  if (outlet.profile.empty()) return;
  const double hub = outlet.profile.front().y;
  if (alone) outlet.value = hub;
  for (Vec2& point : outlet.profile) point.y /= hub;

  const auto& rows = reading.result.rows;
  if (rows.empty() || rows[0].nodes.nk != 1) return;
  if (reading.result.places.contains("passage.span") && !alone) {
    reading.warn(entry.path, "not used on a 2D mesh.");
  } else {
    entry.fail(
        "a 2D cascade has no span. Give `passage.span` and three node counts, or static_pressure instead.");
  }
  outlet.profile = {};
}

void read_outlet(const Section& section) {
  using Kind = OutletInput::Kind;
  Case& result = section.reading().result;
  if (section.has("isentropic_mach")) {
    result.outlet = {Kind::isentropic_mach, section.number("isentropic_mach").value_or(0)};
  } else if (section.has("mass_flow")) {
    result.outlet = {Kind::mass_flow, section.number("mass_flow").value_or(0)};
  } else if (section.has("static_pressure")) {
    const double total = result.inlet.total_pressure;
    const double least = total > 0 ? std::min(least_bare_pressure, total / 100) : least_bare_pressure;
    result.outlet = {Kind::static_pressure, read_pressure(section, "static_pressure", least)};
  } else if (section.value().items.empty()) {
    section.fail("give one of isentropic_mach, static_pressure and mass_flow.");
  }
  if (const auto profile = section.entry("profile"))
    read_outlet_profile(*profile, section.value().items.size() == 1);
}

double speed_of_sound(const Case& read) {
  return std::sqrt(read.gas.gamma * read.gas.gas_constant * read.inlet.total_temperature);
}

void check_inflow(Reading& reading) {
  const InletInput& inlet = reading.result.inlet;
  const double half = (reading.result.gas.gamma - 1) / 2;
  const double sound = speed_of_sound(reading.result);
  if (sound == 0) return;
  const double greatest = sound / std::sqrt(half);
  if (inlet.tangential_velocity && std::abs(*inlet.tangential_velocity) >= greatest) {
    reading.fail(
        "inlet.tangential_velocity",
        fmt::format("{:g} m/s is more than the {:.0f} m/s that gas at this total temperature can reach.",
                    *inlet.tangential_velocity, greatest));
  }
  if (!inlet.mach) return;
  const double mach = *inlet.mach;
  const double across = inlet.tangential_velocity
                            ? *inlet.tangential_velocity / sound * std::sqrt(1 + half * mach * mach)
                            : mach * std::sin(inlet.flow_angle);
  const double axial = std::sqrt(std::max(mach * mach - across * across, 0.0));
  if (axial > 1) return;
  reading.fail(
      "inlet.mach",
      fmt::format(
          "the axial Mach number would be {:.3g}. Unless that is above 1 the blades and the outlet set "
          "the inlet's speed: remove the key, and for a supersonic inflow give tangential_velocity.",
          axial));
}

void check_outlet(Reading& reading) {
  const Case& read = reading.result;
  const bool moves =
      std::any_of(read.rows.begin(), read.rows.end(), [](const RowInput& row) { return row.speed != 0; });
  if (read.outlet.kind == OutletInput::Kind::isentropic_mach && moves) {
    reading.fail("outlet.isentropic_mach",
                 "a moving row changes the total pressure that this refers to. Give "
                 "static_pressure or mass_flow instead.");
  }
  if (read.outlet.kind != OutletInput::Kind::static_pressure || read.inlet.total_pressure == 0) return;
  const auto& column = read.inlet.profile.total_pressure;
  const double total =
      column.empty() ? read.inlet.total_pressure : *std::max_element(column.begin(), column.end());
  const double back = read.outlet.value;
  const bool tabled =
      !read.outlet.profile.empty() && !reading.result.places.contains("outlet.static_pressure");
  const char* const key = tabled ? "outlet.profile" : "outlet.static_pressure";
  if (!moves && back >= total) {
    reading.fail(
        key, fmt::format(
                 "{:.7g} Pa is not below the inlet total pressure, {:.7g} Pa, and no row moves, so nothing "
                 "would flow forwards. Lower it, or check the units of both.",
                 back, total));
  } else if (back > 0 && (back < total / 100 || back > total * 100)) {
    reading.warn(
        key, fmt::format("{:.7g} Pa is {:.3g} times the inlet total pressure. Check the units of both.", back,
                         back / total));
  }
}

/// A bent casing may run on far beyond its blades.
double tip_radius(const PassageInput& passage, const RowInput& row) {
  double casing = 0;
  for (const Vec2 point : passage.casing) casing = std::max(casing, point.y);
  if (!passage.bent) return casing;
  double radius = 0;
  if (const auto* stack = std::get_if<StackedLoops>(&row.blade)) {
    for (const auto& loop : stack->loops) {
      for (const Vec3& point : loop) radius = std::max(radius, std::hypot(point.y, point.z));
    }
  } else if (const auto* cambers = std::get_if<StackedCambers>(&row.blade)) {
    for (const CamberDesign& design : *cambers) {
      for (const EdgePlace edge : {design.leading, design.trailing})
        radius = std::max(radius, edge.radial ? edge.position : 0);
    }
  }
  return radius > 0 ? radius : casing;
}

void check_blade_speeds(Reading& reading) {
  const Case& read = reading.result;
  const double sound = speed_of_sound(read);
  for (std::size_t n = 0; n < read.rows.size() && sound > 0; ++n) {
    const double radius = tip_radius(read.passage, read.rows[n]);
    const double speed = std::abs(read.rows[n].speed) * (reading.annular ? radius : 1);
    if (speed < 2.5 * sound) continue;
    const std::string key = fmt::format("rows.{}.{}", n, reading.annular ? "rpm" : "blade_speed");
    std::string message =
        fmt::format("the blade moves at {:.0f} m/s, a tip Mach number of {:.1f}.", speed, speed / sound);
    if (reading.annular) {
      message += fmt::format(" The {}'s radius is {:g} m: if the lengths are in mm, say so with `units: mm`.",
                             read.passage.bent ? "blade" : "casing", radius);
    }
    if (speed > 5 * sound) {
      reading.fail(key, message);
    } else {
      reading.warn(key, message);
    }
  }
}

}  // namespace

void read_flow(const Section& top) {
  const Section section = top.section("gas", keys::gas());
  GasInput& gas = top.reading().result.gas;
  gas.gamma = section.number("gamma").value_or(gas.gamma);
  gas.gas_constant = read_plausible(section, "gas_constant", least_bare_gas_constant, "J/kg/K",
                                    "less than any gas has: it may be in kJ/kg/K, or for a mole");
  gas.viscosity = section.number("viscosity");
  gas.prandtl = section.number("prandtl").value_or(gas.prandtl);
  if (top.has("inlet")) read_inlet(top.section("inlet", keys::inlet()));
  Case& result = top.reading().result;
  if (result.inlet.mach && *result.inlet.mach < 1) {
    result.outlet = {OutletInput::Kind::inlet_mach, *std::exchange(result.inlet.mach, std::nullopt)};
    if (top.has("outlet"))
      top.reading().fail("inlet.mach",
                         "a subsonic inlet's Mach number and `outlet` each set the flow. Keep one.");
  } else if (top.has("outlet")) {
    read_outlet(top.section("outlet", keys::outlet()));
  } else if (!top.attempted("outlet") && (result.inlet.mach || !result.places.contains("inlet.mach"))) {
    top.fail(
        "outlet",
        "missing. One of isentropic_mach, static_pressure and mass_flow; or give a subsonic inlet.mach.");
  }
}

void check_operating_point(Reading& reading) {
  check_inflow(reading);
  check_outlet(reading);
  check_blade_speeds(reading);
}

}  // namespace bladerow::input
