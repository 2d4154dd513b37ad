#include "io/bench_report.hpp"

#include <nlohmann/json.hpp>

namespace bladerow {
namespace {

using Json = nlohmann::ordered_json;

Json table_json(const BenchTable& table) {
  Json columns = Json::object();
  for (const BenchColumn& column : table.columns) columns[column.key] = column.heading;
  Json rows = Json::array();
  for (const std::vector<BenchCell>& cells : table.rows) {
    Json& row = rows.emplace_back();
    for (std::size_t n = 0; n < cells.size(); ++n) {
      std::visit([&](const auto& value) { row[table.columns.at(n).key] = value; }, cells[n]);
    }
  }
  return {{"title", table.title},
          {"seconds", table.seconds},
          {"columns", columns},
          {"rows", rows},
          {"notes", table.notes}};
}

}  // namespace

std::string bench_json(const BenchReport& report) {
  const BenchHardware& machine = report.hardware;
  Json parts = Json::object();
  for (const BenchTable& table : report.tables) parts[table.part] = table_json(table);
  const Json all = {{"format", 1},
                    {"version", BLADEROW_VERSION},
                    {"hardware", Json{{"cpu", machine.cpu},
                                      {"threads", machine.threads},
                                      {"vectors", machine.vectors},
                                      {"gpu", machine.gpu.empty() ? Json() : Json(machine.gpu)}}},
                    {"quick", report.quick},
                    {"seconds", report.seconds},
                    {"faults", report.faults},
                    {"failures", report.failures},
                    {"parts", parts}};
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace bladerow
