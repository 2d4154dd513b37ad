#include "io/cgns/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "io/status_name.hpp"

namespace bladerow::cgns {
namespace {

using Json = nlohmann::ordered_json;

std::string dumped(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// JSON has only null for what is not finite.
double number(const Json& json) {
  return json.is_null() ? std::numeric_limits<double>::quiet_NaN() : json.get<double>();
}

/// The rest of the program indexes with these and divides by them, so a damaged file must not get past here.
void require_sound(const Block& block) {
  const auto [ni, nj, nk] = block.shape;
  const auto [leading, trailing, tip, root] = block.blade;
  const bool sized = ni > 1 && nj > 1 && nk > 0 && 1.0 * ni * nj * nk <= std::numeric_limits<int>::max();
  const bool bladed = leading >= 0 && leading <= trailing && trailing < ni && tip >= 0 &&
                      (leading == trailing || std::ssize(block.sections) == nk);
  bool divided = root < std::min(tip, nk) && (!block.bent() || std::ssize(block.distances) == 1L * ni * nk);
  for (int n = 0; n < block.channels(); ++n) {
    const auto [first, last, low, high] = block.channel(n);
    divided = divided && first < last && low.leading >= leading && low.leading <= low.trailing &&
              low.trailing <= trailing;
  }
  if (!sized || !bladed || !divided || !(block.pitch > 0) || (block.annular && nk == 1)) {
    throw std::runtime_error("a row's sizes do not fit together");
  }
}

}  // namespace

std::string row_name(std::size_t row) { return fmt::format("Row{:02}", row + 1); }

std::string channel_name(int channel) { return channel == 0 ? "" : fmt::format("Channel{}", channel + 1); }

int format_of(const Mesh& mesh) {
  const auto plain = [](const Block& block) {
    return !block.bent() && block.channels() == 1 && block.blade.root < 0;
  };
  return std::ranges::all_of(mesh, plain) ? 1 : 2;
}

std::string blocks_text(const Mesh& mesh) {
  Json rows = Json::array();
  for (const Block& block : mesh) {
    Json row;
    row["nodes"] = std::array{block.shape.ni, block.shape.nj, block.shape.nk};
    row["leading"] = block.blade.leading;
    row["trailing"] = block.blade.trailing;
    row["tip"] = block.blade.tip;
    row["annular"] = block.annular;
    row["pitch"] = block.pitch;
    row["speed"] = block.speed;
    row["sections"] = Json::array();
    for (const SectionFacts& at : block.sections) {
      row["sections"].push_back(std::array{at.leading_x, at.trailing_x, at.chord, at.throat,
                                           at.inlet_metal_angle, at.exit_metal_angle});
    }
    if (format_of(mesh) > 1) {
      row["root"] = block.blade.root;
      row["mirrored"] = block.mirrored;
      row["distances"] = block.distances;
      row["splitters"] = Json::array();
      for (const auto& [j, blade] : block.splitters)
        row["splitters"].push_back(std::array{j, blade.leading, blade.trailing});
    }
    rows.push_back(std::move(row));
  }
  return dumped(rows);
}

Mesh parse_blocks(const std::string& text) {
  Mesh mesh;
  for (const Json& row : Json::parse(text)) {
    Block& block = mesh.emplace_back();
    const Json& nodes = row.at("nodes");
    block.shape = {nodes.at(0), nodes.at(1), nodes.at(2)};
    block.blade = {row.at("leading"), row.at("trailing"), row.at("tip")};
    block.annular = row.at("annular");
    block.pitch = row.at("pitch");
    block.speed = row.at("speed");
    for (const Json& at : row.at("sections")) {
      block.sections.push_back({number(at.at(0)), number(at.at(1)), number(at.at(2)), number(at.at(3)),
                                number(at.at(4)), number(at.at(5))});
    }
    if (row.contains("root")) {
      block.blade.root = row.at("root");
      block.mirrored = row.at("mirrored");
      row.at("distances").get_to(block.distances);
      for (const Json& at : row.at("splitters"))
        block.splitters.add({at.at(0), {at.at(1), at.at(2), block.blade.tip, block.blade.root}});
    }
    require_sound(block);
    if (block.annular != mesh[0].annular || block.two_dimensional() != mesh[0].two_dimensional()) {
      throw std::runtime_error("its rows are of different kinds");
    }
  }
  if (mesh.empty()) throw std::runtime_error("it has no rows");
  return mesh;
}

std::string record_text(const RunRecord& record) {
  Json json;
  json["status"] = status_name(record.status);
  json["message"] = record.message;
  json["backend"] = record.backend;
  json["device"] = record.device;
  json["precision"] = record.precision;
  json["steps"] = record.steps;
  json["work_units"] = record.work_units;
  json["solve_seconds"] = record.solve_seconds;
  json["total_seconds"] = record.total_seconds;
  json["oscillations"] = Json::object();
  for (const Oscillation& moved : record.oscillations) {
    json["oscillations"][moved.figure] = std::array{moved.mean, moved.amplitude};
  }
  json["settings"] = record.settings;
  json["warnings"] = record.warnings;
  json["checksums"] = true;
  return dumped(json);
}

bool promises_checksums(const std::string& record) { return Json::parse(record).contains("checksums"); }

RunRecord parse_record(const std::string& text) {
  const Json json = Json::parse(text);
  const std::optional<Status> status = status_named(json.at("status").get<std::string>());
  if (!status) throw std::runtime_error("its status is unknown");
  RunRecord record;
  record.status = *status;
  json.at("message").get_to(record.message);
  json.at("backend").get_to(record.backend);
  json.at("device").get_to(record.device);
  json.at("precision").get_to(record.precision);
  json.at("steps").get_to(record.steps);
  record.work_units = number(json.at("work_units"));
  record.solve_seconds = number(json.at("solve_seconds"));
  record.total_seconds = number(json.at("total_seconds"));
  for (const auto& [figure, moved] : json.at("oscillations").items()) {
    record.oscillations.push_back({figure, number(moved.at(0)), number(moved.at(1))});
  }
  for (const auto& [name, value] : json.at("settings").items()) record.settings[name] = number(value);
  json.at("warnings").get_to(record.warnings);
  return record;
}

std::vector<double> history_table(const std::vector<HistorySample>& history) {
  std::vector<double> table;
  for (const HistorySample& at : history) {
    table.insert(table.end(),
                 {static_cast<double>(at.step), at.work_units, at.residual, at.mass_flow_in, at.mass_flow_out,
                  at.exit_angle, at.loss_coefficient, at.total_pressure_ratio, at.isentropic_efficiency});
  }
  return table;
}

std::vector<HistorySample> parse_history(const std::vector<double>& table) {
  std::vector<HistorySample> history;
  for (std::size_t first = 0; first + history_columns <= table.size(); first += history_columns) {
    const double* at = &table[first];
    if (!(at[0] >= 0 && at[0] < 1e18)) throw std::runtime_error("its history has no step numbers");
    history.push_back({static_cast<long>(at[0]), at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8]});
  }
  return history;
}

}  // namespace bladerow::cgns
