#include "io/result_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/csv_writer.hpp"
#include "io/input/text.hpp"
#include "io/result_folder.hpp"
#include "mesh/block.hpp"
#include "mesh/errors.hpp"

namespace bladerow {
namespace {

namespace fs = std::filesystem;
using Cells = std::vector<std::string_view>;

[[noreturn]] void refuse(const fs::path& file, std::size_t line, std::string_view cause) {
  throw InputError(
      fmt::format("{}{}: {}, so this is not the file that bladerow wrote. Name the result's solution.cgns, "
                  "or run it again.",
                  input::as_utf8(file.string()), line > 0 ? fmt::format(":{}", line) : "", cause));
}

/// One of our own CSV files.
class Csv {
 public:
  Csv(std::string_view text, fs::path file) : file_(std::move(file)), lines_(input::split(text, '\n')) {
    if (lines_.size() < 2 || !lines_.back().empty()) refuse(file_, lines_.size(), "it is cut short");
    lines_.pop_back();
    headings = input::split(lines_[0], ',');
  }

  Cells headings;

  /// Moves to the next line. Only the first cell can be a user's text, and hold commas.
  bool next() {
    if (++line_ >= lines_.size()) return false;
    const std::string_view line = lines_[line_];
    cells_ = input::split(line, ',');
    if (cells_.size() < headings.size() || (cells_.size() > headings.size() && !line.starts_with('"')))
      fail("the line does not match the header");
    cells_.erase(cells_.begin() + 1, cells_.end() - std::ssize(headings) + 1);
    cells_[0] = line.substr(0, cells_.size() > 1 ? cells_[1].data() - line.data() - 1 : line.size());
    return true;
  }

  bool has(std::string_view heading) const { return std::ranges::count(headings, heading) > 0; }

  std::string_view text(std::string_view heading) const {
    if (!has(heading)) refuse(file_, 1, fmt::format("there is no column {}", heading));
    return cells_[std::ranges::find(headings, heading) - headings.begin()];
  }

  double number(std::string_view heading) const {
    const std::string_view cell = text(heading);
    const std::optional<double> value = cell.empty() ? no_figure : input::parsed<double>(cell);
    if (!value) fail(input::shown(cell) + " is not a number");
    return *value;
  }

  [[noreturn]] void fail(std::string_view cause) const { refuse(file_, line_ + 1, cause); }

 private:
  fs::path file_;
  Cells lines_;
  std::size_t line_ = 0;
  Cells cells_;
};

void add_numbers(const nlohmann::json& value, const std::string& path, int depth, ResultTables& tables) {
  if (value.is_number()) tables.numbers[path] = value.get<double>();
  if (!value.is_structured() || depth == 0) return;
  for (const auto& item : value.items())
    add_numbers(item.value(), path + (path.empty() ? "" : ".") + item.key(), depth - 1, tables);
}

ResultTables from_summary(const std::string& text, const fs::path& file) try {
  const auto summary = nlohmann::json::parse(text);
  if (summary.at("format") != 1) {
    throw InputError(fmt::format("{}: this version reads only format 1 of the summary. Use a newer bladerow.",
                                 input::as_utf8(file.string())));
  }
  ResultTables tables{summary.at("name"), summary.at("status"),
                      summary.value("flow", summary.value("method", "euler")),
                      summary.value("mass_flow_basis", ""), summary.at("warnings")};
  add_numbers(summary, "", 6, tables);
  for (const auto& row : summary.at("rows"))
    tables.rows.push_back({row.at("name"), !row.contains("suction_side") || row["suction_side"] != "lower"});
  return tables;
} catch (const nlohmann::json::exception&) {
  refuse(file, 0, "it is not a run's summary");
}

/// The row of this line of surface.csv, and which of its splitters, or 0 for the main blade.
std::pair<ResultTables::Row*, int> blade_of(const Csv& csv, ResultTables& tables) {
  for (int splitter = 0; splitter <= most_splitters; ++splitter) {
    for (ResultTables::Row& row : tables.rows) {
      if (csv.text("row") == csv_text(blade_name(row.name, splitter))) return {&row, splitter};
    }
  }
  csv.fail("the summary has no such row");
}

}  // namespace

ResultTables parse_result_tables(const std::string& summary, const std::string& surface,
                                 const std::string& span, const fs::path& folder) {
  ResultTables tables = from_summary(summary, folder / result_file::summary);
  for (Csv csv(surface, folder / result_file::surface); csv.next();) {
    const auto [row, splitter] = blade_of(csv, tables);
    std::vector<SurfaceDistribution>& surfaces = row->surfaces;
    if (surfaces.empty() || surfaces.back().span != csv.number("span") ||
        surfaces.back().splitter != splitter)
      surfaces.push_back({row->name, csv.number("span"), {}, {}, splitter});
    const auto if_there = [&](const char* heading) {
      return csv.has(heading) ? csv.number(heading) : no_figure;
    };
    (csv.text("side") == "upper" ? surfaces.back().upper : surfaces.back().lower)
        .push_back({.x = csv.number("x"),
                    .x_over_cx = csv.number("x_over_cx"),
                    .y = csv.number("y"),
                    .isentropic_mach = csv.number("isentropic_mach"),
                    .wall_shear = if_there("wall_shear"),
                    .radius = if_there("r")});
  }
  if (span.empty()) return tables;
  for (Csv csv(span, folder / result_file::span); csv.next();) {
    for (const std::string_view heading : csv.headings)
      tables.span[std::string(heading)].push_back(csv.number(heading));
  }
  return tables;
}

ResultTables read_result_tables(const fs::path& folder) {
  std::error_code error;
  const std::string summary = input::read_text_file(folder / result_file::summary);
  const std::string surface = input::read_text_file(folder / result_file::surface);
  const fs::path span = folder / result_file::span;
  return parse_result_tables(summary, surface, fs::exists(span, error) ? input::read_text_file(span) : "",
                             folder);
}

}  // namespace bladerow
