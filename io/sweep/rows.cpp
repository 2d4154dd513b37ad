#include "io/sweep/rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "io/csv_writer.hpp"
#include "io/input/limits.hpp"
#include "io/input/units.hpp"

namespace bladerow {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SweepRow, point, status, message, figures, warnings, folder, started_from,
                                   flow_file, has_report, fingerprint, resumed)

namespace {

constexpr int row_format = 1;

std::vector<std::pair<std::string, double>> figure_columns(const Figures& all) {
  return {{"mass_flow", all.outlet.mass_flow},
          {"exit_angle", all.outlet.flow_angle},
          {"loss_coefficient", all.loss_coefficient},
          {"total_pressure_ratio", all.total_pressure_ratio},
          {"compressor_loss_coefficient", all.compressor_loss_coefficient},
          {"mixed_out_loss_coefficient", all.mixed_out_loss_coefficient},
          {"isentropic_efficiency", all.isentropic_efficiency},
          {"power", all.power},
          {"inlet_mach", all.inlet.mach},
          {"exit_mach", all.outlet.mach},
          {"exit_static_pressure", all.outlet.static_pressure},
          {"incidence", all.rows.empty() ? no_figure : all.rows.front().incidence},
          {"mass_imbalance", all.mass_imbalance}};
}

/// Those of the first row. They come late in sweep.csv, so that no other column has moved.
std::vector<std::pair<std::string, double>> viscous_columns(const Figures& all) {
  const ViscousFigures first = all.rows.empty() ? ViscousFigures{} : all.rows.front().viscous;
  return {{"reynolds", first.reynolds},
          {"transition_upper", first.upper.transition_x_over_cx},
          {"transition_lower", first.lower.transition_x_over_cx},
          {"separation_upper", first.upper.separation_x_over_cx},
          {"separation_lower", first.lower.separation_x_over_cx}};
}

/// Each blade row has these, after all the rest. They are named as in summary.json.
constexpr std::pair<const char*, double RowFigures::*> blade_columns[] = {
    {"deviation", &RowFigures::deviation},
    {"surface_diffusion", &RowFigures::surface_diffusion},
    {"diffusion_factor", &RowFigures::diffusion_factor},
    {"peak_isentropic_mach", &RowFigures::peak_isentropic_mach},
    {"zweifel_coefficient", &RowFigures::zweifel_coefficient},
    {"throat", &RowFigures::throat}};

/// The first row's go by their bare names, as its incidence does.
std::string blade_column(std::size_t row, const char* name) {
  return row == 0 ? name : fmt::format("rows.{}.{}", row, name);
}

std::vector<std::string> last_columns(const std::vector<SweepRow>& points) {
  std::vector<std::string> names;
  for (const auto& [name, value] : viscous_columns({})) names.push_back(name);
  for (std::size_t row = 0; row < input::limits::rows; ++row) {
    const std::string throat = blade_column(row, "throat");
    if (row > 0 &&
        std::ranges::none_of(points, [&](const SweepRow& point) { return point.figures.contains(throat); }))
      continue;
    for (const auto& [name, figure] : blade_columns) names.push_back(blade_column(row, name));
  }
  return names;
}

/// A negative number is a number, and not a text to be guarded with an apostrophe.
CsvCell value_cell(const std::string& value) {
  const auto number = input::leading_number(value);
  return number && number->rest.empty() ? CsvCell(number->value) : CsvCell(value);
}

}  // namespace

void SweepRow::take_figures(const Figures& all) {
  for (const auto& columns : {figure_columns(all), viscous_columns(all)}) {
    for (const auto& [name, value] : columns) {
      if (std::isfinite(value)) figures[name] = value;
    }
  }
  for (std::size_t row = 0; row < all.rows.size(); ++row) {
    for (const auto& [name, figure] : blade_columns) {
      if (std::isfinite(all.rows[row].*figure)) figures[blade_column(row, name)] = all.rows[row].*figure;
    }
  }
  warnings = all.warnings;
}

void SweepRow::take_blade_figures(const ResultTables& stored) {
  for (std::size_t row = 0; row < stored.rows.size(); ++row) {
    for (const auto& [name, figure] : blade_columns) {
      const double value = stored.figure(fmt::format("rows.{}.{}", row, name));
      if (std::isfinite(value)) figures[blade_column(row, name)] = value;
    }
  }
}

std::string sweep_row_json(const SweepRow& row) {
  nlohmann::json json = row;
  json["format"] = row_format;
  return json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::optional<SweepRow> parse_sweep_row(const std::string& json) {
  try {
    const auto parsed = nlohmann::json::parse(json);
    if (parsed.at("format") != row_format) return std::nullopt;
    return parsed.get<SweepRow>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

std::string sweep_csv(const SweepPoints& points, const std::vector<SweepRow>& rows) {
  std::vector<std::string> figures;
  for (const auto& [name, value] : figure_columns({})) figures.push_back(name);
  figures.insert(figures.end(), {"steps", "work_units"});

  std::vector<CsvCell> cells(points.keys.begin(), points.keys.end());
  cells.emplace_back("status");
  cells.insert(cells.end(), figures.begin(), figures.end());
  cells.insert(cells.end(), {"folder", "started_from", "message", "warnings"});
  const std::vector<std::string> last = last_columns(rows);
  cells.insert(cells.end(), last.begin(), last.end());
  std::string text = csv_line(cells);
  for (std::size_t n = 0; n < rows.size(); ++n) {
    cells.clear();
    for (const std::string& value : points.values[n]) cells.push_back(value_cell(value));
    cells.emplace_back(rows[n].status);
    for (const std::string& name : figures) cells.emplace_back(rows[n].figure(name));
    cells.insert(cells.end(), {rows[n].folder, rows[n].started_from, rows[n].message,
                               fmt::format("{}", fmt::join(rows[n].warnings, " | "))});
    for (const std::string& name : last) cells.emplace_back(rows[n].figure(name));
    text += csv_line(cells);
  }
  return text;
}

}  // namespace bladerow
