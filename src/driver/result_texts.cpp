#include "src/driver/result_texts.hpp"

#include <fmt/format.h>

#include "io/csv_writer.hpp"
#include "io/input/text.hpp"
#include "io/result_folder.hpp"
#include "io/summary.hpp"
#include "mesh/errors.hpp"
#include "src/post/figures.hpp"
#include "src/post/report/report.hpp"

namespace bladerow {
namespace {

/// How many rows have a spanwise table of their own.
std::size_t row_spans(const Mesh& mesh) {
  return mesh.size() > 1 && !mesh.back().two_dimensional() ? mesh.size() : 0;
}

std::string row_span(std::size_t row) { return std::filesystem::path(result_file::row_span(row)).stem(); }

}  // namespace

void require_flow(const Solution& solution) {
  if (solution.record.status != Status::diverged) return;
  throw InputError(fmt::format("the run of {} diverged, and left no flow to show. {}",
                               input::shown(solution.setup.name), solution.record.message));
}

ResultTexts::ResultTexts(const Solution& solution) : solution_(solution) {
  if (solution.record.status != Status::diverged) {
    figures_ = compute_figures(solution);
    return;
  }
  for (const RowInput& row : solution.setup.rows) figures_.rows.push_back({row.name, row.speed != 0});
  figures_.warnings = solution.record.warnings;
}

std::string ResultTexts::summary() const {
  return summary_json(solution_, figures_, solution_.record.total_seconds);
}

std::vector<std::string> ResultTexts::table_names() const {
  if (solution_.record.status == Status::diverged) return {"history"};
  std::vector<std::string> names = {"surface", "history"};
  if (!solution_.mesh.back().two_dimensional()) names.emplace_back("span");
  for (std::size_t row = 0; row < row_spans(solution_.mesh); ++row) names.push_back(row_span(row));
  for (const TraverseFigures& traverse : figures_.traverses) names.push_back("traverse-" + traverse.name);
  return names;
}

std::string ResultTexts::table(const std::string& name) const {
  if (name == "history") return history_csv(solution_.record.history);
  require_flow(solution_);
  const Mesh& mesh = solution_.mesh;
  if (name == "surface") return surface_csv(surface_distributions(solution_));
  if (name == "span" && !mesh.back().two_dimensional())
    return span_csv(span_profile(solution_, mesh.size() - 1, mesh.back().shape.ni - 1));
  for (std::size_t row = 0; row < row_spans(mesh); ++row) {
    if (name == row_span(row)) return span_csv(span_profile(solution_, row, mesh[row].shape.ni - 1));
  }
  for (const TraverseFigures& traverse : figures_.traverses) {
    if (name == "traverse-" + traverse.name) return traverse_csv(traverse, mesh[traverse.row]);
  }
  throw InputError(fmt::format("this result has no table {}. It has {}.", input::shown(name),
                               input::listed(table_names(), "and")));
}

std::string ResultTexts::report() const {
  require_flow(solution_);
  const FlowFields fields(solution_);
  return report_html(fields, figures_, make_scene(fields));
}

}  // namespace bladerow
