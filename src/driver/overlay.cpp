#include "src/driver/overlay.hpp"

#include <fmt/format.h>

#include <set>

#include "io/cgns/solution_reader.hpp"
#include "io/input/text.hpp"
#include "io/result_folder.hpp"
#include "mesh/errors.hpp"
#include "src/driver/result_texts.hpp"
#include "src/post/report/overlay.hpp"

namespace bladerow {
namespace {

namespace fs = std::filesystem;

bool distinct(const std::vector<std::string>& words) {
  return !words.empty() && std::set(words.begin(), words.end()).size() == words.size();
}

/// The last few parts of each path, leaving out the usual files' names.
std::vector<std::string> endings(const std::vector<fs::path>& paths, std::size_t count) {
  std::vector<std::string> names;
  for (const fs::path& path : paths) {
    if (path.empty()) return {};
    const fs::path whole = fs::absolute(path).lexically_normal();
    std::vector<fs::path> parts(whole.begin(), whole.end());
    if (parts.back().empty() || parts.back() == result_file::solution || parts.back() == result_file::summary)
      parts.pop_back();
    fs::path ending;
    for (std::size_t n = parts.size() - std::min(count, parts.size()); n < parts.size(); ++n)
      ending /= parts[n];
    names.push_back(input::as_utf8(ending.string()));
  }
  return names;
}

}  // namespace

ResultTables result_tables(const Solution& solution) {
  require_flow(solution);
  const ResultTexts texts(solution);
  const bool flat = solution.mesh.back().two_dimensional();
  return parse_result_tables(texts.summary(), texts.table("surface"), flat ? "" : texts.table("span"));
}

ResultTables stored_result_tables(const fs::path& result) {
  std::error_code error;
  if (result.filename() == result_file::summary) return read_result_tables(result.parent_path());
  const bool folder = fs::is_directory(result, error);
  if (folder && fs::exists(result / result_file::summary, error)) return read_result_tables(result);
  if (folder && !fs::exists(result / result_file::solution, error)) {
    const bool sweep = fs::exists(result / result_file::sweep_table, error);
    throw InputError(fmt::format("{} has no summary.json or solution.cgns. {}",
                                 input::as_utf8(result.string()),
                                 sweep ? "It holds a sweep: name the folders of its points."
                                       : "Name the folder of a run that wrote its results."));
  }
  return result_tables(read_solution(folder ? result / result_file::solution : result, false));
}

std::string overlay_page(std::vector<ResultTables> results, std::vector<std::string> labels,
                         const std::vector<fs::path>& paths) {
  if (results.size() < 2 || results.size() > most_overlaid) {
    throw InputError(fmt::format("an overlay takes 2 to {} results, not {}.", most_overlaid, results.size()));
  }
  if (!labels.empty() && labels.size() != results.size()) {
    throw InputError(fmt::format("there are {} results and {} label{}. Give one for each, or none.",
                                 results.size(), labels.size(), labels.size() == 1 ? "" : "s"));
  }
  if (labels.empty())
    labels = input::names_of(results);
  else if (!distinct(labels))
    throw InputError("two results have the same label. Give each its own.");
  for (std::size_t count = 1; count <= 4 && !distinct(labels); ++count) labels = endings(paths, count);
  for (std::size_t n = 0; n < results.size(); ++n)
    results[n].name = distinct(labels) ? labels[n] : fmt::format("{}: {}", n + 1, results[n].name);
  return overlay_html(results);
}

void write_overlay(const std::string& page, const fs::path& folder) {
  for (const char* name :
       {result_file::summary, result_file::solution, result_file::sweep_table, result_file::map_table}) {
    std::error_code error;
    if (!fs::exists(folder / name, error)) continue;
    throw InputError(
        fmt::format("{} holds {}, whose report the overlay would replace. Give it a folder of its own.",
                    input::as_utf8(folder.string()), name));
  }
  replace_file(folder / result_file::report, page);
}

}  // namespace bladerow
