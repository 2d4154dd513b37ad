#include "io/input/readers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/input/text.hpp"

namespace bladerow::input {
namespace {

using Row = Table::Row;

/// One thing that an inlet table may vary.
struct InletColumn {
  std::string name;
  std::vector<double> InletProfile::*values;
  Quantity quantity;
  double low;  ///< SI, before the reference
  double high;
  std::string allowed;
  double reference = 1;
};

std::vector<InletColumn> inlet_columns(const InletInput& inlet) {
  using enum Quantity;
  using P = InletProfile;
  const double p = inlet.total_pressure;
  const double t = inlet.total_temperature;
  const auto near = [](const char* key, double value, const char* unit) {
    return fmt::format("within a factor of 5 of inlet.{}, {:g} {}; a heading such as {} gives another unit",
                       key, value, unit,
                       *unit == 'K' ? "`total_temperature [degC]`" : "`total_pressure [bar]`");
  };
  const double right_angle = std::nextafter(90 * degree, 0);
  return {{"velocity_ratio", &P::velocity_ratio, fraction, 0, 3, "from 0 to 3"},
          {"total_pressure", &P::total_pressure, pressure, p / 5, p * 5, near("total_pressure", p, "Pa")},
          {"total_pressure_ratio", &P::total_pressure, fraction, 0.2, 5, "from 0.2 to 5", p},
          {"total_temperature", &P::total_temperature, temperature, t / 5, t * 5,
           near("total_temperature", t, "K")},
          {"total_temperature_ratio", &P::total_temperature, fraction, 0.2, 5, "from 0.2 to 5", t},
          {"flow_angle", &P::flow_angle, angle, -right_angle, right_angle, "between -90 and 90 degrees"},
          {"tangential_velocity", &P::tangential_velocity, speed, -1e4, 1e4, "from -10000 to 10000 m/s"}};
}

double read_span(const Table& table, const Row& row, std::size_t column) {
  const double span = table.value(row, column, Quantity::fraction);
  if (span < 0 || span > 1) {
    table.fail(row.line,
               fmt::format("the span is {}, but must be from 0 to 1. If it is in per cent, head the column "
                           "`span_percent`, or name it so in `columns`.",
                           shown(Table::cell(row, column).text)));
  }
  return span;
}

/// Leaves the table's rows in order of rising span.
std::vector<double> read_spans(Table& table, std::size_t column) {
  std::vector<double> spans;
  const bool falling = read_span(table, table.rows.back(), column) < read_span(table, table.rows[0], column);
  for (const Row& row : table.rows) {
    const double span = read_span(table, row, column);
    if (!spans.empty() && (falling ? span >= spans.back() : span <= spans.back())) {
      table.fail(row.line,
                 span == spans.back()
                     ? fmt::format("the span {} is repeated. Give each span once.", span)
                     : fmt::format("the span {} follows {}. Sort the rows by span.", span, spans.back()));
    }
    spans.push_back(span);
  }
  if (falling) {
    std::reverse(spans.begin(), spans.end());
    std::reverse(table.rows.begin(), table.rows.end());
  }
  return spans;
}

void check_profile_headings(const Table& table, const std::vector<std::string>& names,
                            const std::string& file, std::vector<std::string>& warnings) {
  for (const std::size_t column : table.numeric) {
    const std::string name = column < table.headings.size() ? table.headings[column].name : "";
    if (name == "span" || name == "skip" || std::find(names.begin(), names.end(), name) != names.end())
      continue;
    if (const std::string meant = suggestion(name, names); !meant.empty()) {
      table.fail(
          fmt::format("the column {} is unknown.{} Correct the header, or name the columns in order with "
                      "`columns`, calling any that is not needed `skip`.",
                      shown(name), meant));
    }
    warnings.push_back(fmt::format("column {} of {}, {}, is not used. Those that are read are span, {}.",
                                   column + 1, file, shown(name), listed(names, "and")));
  }
  constexpr std::array<std::pair<const char*, const char*>, 6> rivals = {
      {{"velocity_ratio", "total_pressure"},
       {"velocity_ratio", "total_pressure_ratio"},
       {"total_pressure", "total_pressure_ratio"},
       {"total_temperature", "total_temperature_ratio"},
       {"static_pressure", "static_pressure_ratio"},
       {"flow_angle", "tangential_velocity"}}};
  for (const auto& [a, b] : rivals) {
    if (!table.column(a) || !table.column(b)) continue;
    table.fail(fmt::format(
        "the columns {} and {} set the same thing. Keep one, or call the other `skip` in `columns`.", a, b));
  }
}

/// People give degrees in round steps, so small angles that are not look like radians.
void warn_of_radians(const Table& table, std::size_t column, const std::vector<double>& angles) {
  const auto has_unit = [&](const Row& row) { return Table::cell(row, column).unit != nullptr; };
  const auto is_round = [](double angle) { return std::abs(std::remainder(angle / degree, 0.25)) < 1e-9; };
  const auto [least, most] = std::ranges::minmax(angles);
  if (!table.headings[column].unit.empty() || std::ranges::any_of(table.rows, has_unit) ||
      std::ranges::all_of(angles, is_round) || std::max(-least, most) / degree > std::numbers::pi / 2)
    return;
  table.warn(
      table.rows[0].line,
      fmt::format(
          "flow_angle, from {:.3g} to {:.3g}, is read as degrees. If it is in radians ({:.1f} to {:.1f} "
          "degrees), head the column `flow_angle [rad]`; `flow_angle [deg]` says that it is not.",
          least / degree, most / degree, least / degree / degree, most / degree / degree));
}

void require_whole_span(const Table& table, const std::vector<double>& spans) {
  if (spans.front() > 0 || spans.back() < 1) {
    table.fail(
        (spans.front() > 0 ? table.rows.front() : table.rows.back()).line,
        fmt::format(
            "the table covers the span from {} to {} only. Add rows at 0 and 1, or set `extend: true` to "
            "hold the end values up to the walls.",
            spans.front(), spans.back()));
  }
}

void extend_to_walls(InletProfile& profile) {
  for (auto* values : {&profile.velocity_ratio, &profile.total_pressure, &profile.total_temperature,
                       &profile.flow_angle, &profile.tangential_velocity}) {
    if (values->empty()) continue;
    if (profile.span.front() > 0) values->insert(values->begin(), values->front());
    if (profile.span.back() < 1) values->push_back(values->back());
  }
  if (profile.span.front() > 0) profile.span.insert(profile.span.begin(), 0);
  if (profile.span.back() < 1) profile.span.push_back(1);
}

std::string read_side(const Table& table, const Row& row, std::size_t column) {
  const std::string_view text = Table::cell(row, column).text;
  const std::string lower = lower_case(text);
  if (lower.empty()) return {};
  if (lower == "ss") return "suction";
  if (lower == "ps") return "pressure";
  for (const std::string_view side : {"upper", "lower", "suction", "pressure"}) {
    if (lower.starts_with(side) || lower == side.substr(0, 1)) return std::string(side);
  }
  table.fail(row.line,
             fmt::format("the side is {}, but must be upper, lower, suction or pressure.", shown(text)));
}

const std::vector<std::string> span_names = {"span_fraction", "fraction_of_span", "z_over_h", "z_over_span"};

}  // namespace

InletProfile parse_inlet_profile(const TableSource& source, const InletInput& inlet, bool extend,
                                 std::vector<std::string>& warnings) {
  static const ColumnNames headings = {{"span", span_names},
                                       {"velocity_ratio", {}},
                                       {"total_pressure", {"p0", "pt", "stagnation_pressure"}},
                                       {"total_pressure_ratio", {"p0_ratio", "p0_over_pref"}},
                                       {"total_temperature", {"t0", "tt", "stagnation_temperature"}},
                                       {"total_temperature_ratio", {"t0_ratio", "t0_over_tref"}},
                                       {"flow_angle", {"alpha", "swirl_angle"}},
                                       {"tangential_velocity", {"v_theta", "vtheta"}}};
  Table table(source, headings);
  const std::vector<InletColumn> columns = inlet_columns(inlet);
  const std::vector<std::string> names = names_of(columns);

  const auto span = table.column("span");
  if (span) check_profile_headings(table, names, source.name, warnings);
  if (!span ||
      std::none_of(names.begin(), names.end(), [&](const auto& name) { return table.column(name); })) {
    table.fail(table.rows[0].line,
               fmt::format("a header above this row must name span and any of {}. Add one, or name "
                           "the columns in order with `columns`.",
                           listed(names)));
  }

  InletProfile profile;
  profile.span = read_spans(table, *span);
  for (const InletColumn& column : columns) {
    const auto at = table.column(column.name);
    if (!at) continue;
    for (const Row& row : table.rows) {
      const double value = table.value(row, *at, column.quantity);
      if (value < column.low || value > column.high) {
        table.fail(row.line, fmt::format("{} is {}, but must be {}.", column.name,
                                         shown(Table::cell(row, *at).text), column.allowed));
      }
      (profile.*column.values).push_back(value * column.reference);
    }
  }
  if (const auto at = table.column("flow_angle")) warn_of_radians(table, *at, profile.flow_angle);
  if (!extend) require_whole_span(table, profile.span);
  extend_to_walls(profile);
  return profile;
}

std::vector<Vec2> parse_outlet_profile(const TableSource& source, double total_pressure, bool extend,
                                       std::vector<std::string>& warnings) {
  static const ColumnNames headings = {{"span", span_names},
                                       {"static_pressure", {"p", "ps", "pressure"}},
                                       {"static_pressure_ratio", {"p_ratio", "p_over_pref", "p_over_p0"}}};
  Table table(source, headings);
  const auto span = table.column("span");
  if (span)
    check_profile_headings(table, {"static_pressure", "static_pressure_ratio"}, source.name, warnings);
  const auto ratio = table.column("static_pressure_ratio");
  const auto column = ratio ? ratio : table.column("static_pressure");
  if (!span || !column) {
    table.fail(
        table.rows[0].line,
        "a header above this row must name span, and static_pressure or static_pressure_ratio. Add one, "
        "or name the columns in order with `columns`.");
  }
  const std::vector<double> spans = read_spans(table, *span);
  if (!extend) require_whole_span(table, spans);
  std::vector<Vec2> profile;
  for (const Row& row : table.rows) {
    const double pressure = ratio ? total_pressure * table.value(row, *column, Quantity::fraction)
                                  : table.value(row, *column, Quantity::pressure);
    if (pressure < total_pressure / 100 || pressure > total_pressure * 100) {
      table.fail(row.line,
                 fmt::format("the pressure is {:g} Pa, but must be within a factor of 100 of "
                             "inlet.total_pressure, {:g} Pa; a heading such as `static_pressure [kPa]` "
                             "gives another unit.",
                             pressure, total_pressure));
    }
    profile.push_back({spans[profile.size()], pressure});
  }
  if (spans.front() > 0) profile.insert(profile.begin(), {0, profile.front().y});
  if (spans.back() < 1) profile.push_back({1, profile.back().y});
  return profile;
}

std::vector<MeasuredPoint> parse_measured(const TableSource& source) {
  static const ColumnNames headings = {
      {"x", {"x_axial"}},
      {"x_over_cx", {"x_over_cax", "x_over_c_ax", "x_over_axial_chord"}},
      {"isentropic_mach", {"mach_is", "mach_isentropic", "m_is", "mis", "mach"}},
      {"pressure", {"p", "static_pressure"}},
      {"span", span_names},
      {"side", {"surface"}}};
  const Table table(source, headings);
  if ((!table.column("x") && !table.column("x_over_cx")) ||
      (!table.column("isentropic_mach") && !table.column("pressure"))) {
    table.fail(table.rows[0].line,
               "a header above this row must name x or x_over_cx, and isentropic_mach or pressure. Add "
               "one, or name the columns in order with `columns`.");
  }
  std::vector<MeasuredPoint> points;
  for (const Row& row : table.rows) {
    const auto read = [&](std::string_view name, Quantity quantity) -> std::optional<double> {
      const auto column = table.column(name);
      if (!column || Table::cell(row, *column).text.empty()) return std::nullopt;
      return table.value(row, *column, quantity);
    };
    MeasuredPoint point = {read("x", Quantity::length), read("x_over_cx", Quantity::fraction),
                           read("isentropic_mach", Quantity::plain), read("pressure", Quantity::pressure)};
    if (!point.isentropic_mach && !point.pressure) continue;
    if (!point.x && !point.x_over_cx)
      table.fail(row.line, "the reading has no position. Give x or x_over_cx.");
    if (const auto span = table.column("span")) point.span = read_span(table, row, *span);
    if (const auto side = table.column("side")) point.side = read_side(table, row, *side);
    points.push_back(std::move(point));
  }
  return points;
}

}  // namespace bladerow::input
