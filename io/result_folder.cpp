#include "io/result_folder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/cgns/solution_reader.hpp"
#include "io/summary.hpp"
#include "mesh/errors.hpp"

namespace bladerow {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

constexpr std::string_view isosurface_start = "isosurface-";
constexpr std::string_view isosurface_end = ".vtp";

bool is_isosurface(std::string_view name) {
  if (!name.starts_with(isosurface_start) || !name.ends_with(isosurface_end)) return false;
  name.remove_prefix(isosurface_start.size());
  name.remove_suffix(isosurface_end.size());
  const std::size_t end = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
  return end == std::string_view::npos ||
         (name[end] == '-' && name.find_first_not_of("0123456789", end + 1) == std::string_view::npos);
}

bool among(const Names& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

/// The files of the result in a folder.
Names result_in(const fs::path& folder) {
  using namespace result_file;
  Names fixed = {summary, surface, span, history, solution, passages, view, report, streamlines, traverses};
  // Only those that the result lists: a user's own readings may well have such a name.
  for (const char* list : {summary, traverses}) {
    for (const std::string& name : read_traverse_names(folder / list)) fixed.push_back(traverse(name));
  }
  std::error_code ignored;
  for (std::size_t row = 0; fs::exists(folder / row_span(row), ignored); ++row)
    fixed.push_back(row_span(row));
  Names names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (entry.is_regular_file(ignored) && (among(fixed, name) || is_isosurface(name))) names.push_back(name);
  }
  return names;
}

std::optional<Status> flow_status(const fs::path& folder) {
  try {
    return read_run_record(folder / result_file::solution).status;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Commits the files, then removes the rest of the result that was there.
void replace_result(StagedFiles& staged, const Names& old) {
  staged.commit();
  std::error_code ignored;
  for (const std::string& name : old) {
    if (!among(staged.names(), name)) fs::remove(staged.folder() / name, ignored);
  }
}

/// By second names for the same files, so that the result is whole in at least one place at every moment.
void keep_in(const fs::path& place, const fs::path& folder, const Names& names) {
  StagedFiles previous(place);
  for (const std::string& name : names) {
    const fs::path kept = previous.add(name);
    std::error_code error;
    const fs::path original = fs::canonical(folder / name, error);
    fs::create_hard_link(original, kept, error);
    if (error) fs::copy_file(original, kept, error);
    if (error) fail_to_write(kept, error.message());
  }
  replace_result(previous, result_in(previous.folder()));
}

/// Keeps what had converged of a folder's result, and says where. Only a flow takes the place of a flow.
fs::path keep_converged(const fs::path& folder, const Names& names) {
  fs::path previous = folder / "previous";
  fs::path beside = previous / "without-fields";
  const std::optional<Status> summary = read_summary_status(folder / result_file::summary);
  const std::optional<Status> flow = flow_status(folder);
  const bool kept_flow = flow_status(previous) == Status::converged;
  if (flow.value_or(summary.value_or(Status::diverged)) != Status::converged) return {};
  // A run that was killed between two renames leaves files of two results.
  const bool mixed = summary && summary != Status::converged;
  if (mixed && kept_flow) return {};
  if (!flow && kept_flow) {
    keep_in(beside, folder, names);
    return beside;
  }
  keep_in(previous, folder, mixed ? Names{result_file::solution} : names);
  std::error_code ignored;
  for (const std::string& name : result_in(beside)) fs::remove(beside / name, ignored);
  fs::remove(beside, ignored);
  return previous;
}

/// A sweep of the same case has the same default folder, and until a run comes the report there is its own.
void move_sweep_page_aside(const fs::path& folder) {
  using namespace result_file;
  std::error_code ignored;
  const bool swept = fs::exists(folder / sweep_table, ignored) || fs::exists(folder / map_table, ignored);
  if (swept && !fs::exists(folder / summary, ignored))
    fs::rename(folder / report, folder / sweep_report, ignored);
}

fs::path commit_keeping_better(StagedFiles& staged, bool converged) {
  staged.flush();
  const fs::path& folder = staged.folder();
  move_sweep_page_aside(folder);
  const Names old = result_in(folder);
  const bool loses_flow = among(old, result_file::solution) && !among(staged.names(), result_file::solution);
  fs::path kept = !old.empty() && (!converged || loses_flow) ? keep_converged(folder, old) : fs::path();
  replace_result(staged, old);
  return kept;
}

}  // namespace

std::string result_file::isosurface(std::string_view field, int number) {
  return fmt::format("{}{}{}{}", isosurface_start, field, number > 1 ? fmt::format("-{}", number) : "",
                     isosurface_end);
}

fs::path withdraw_result(const fs::path& folder) {
  std::error_code error;
  if (!fs::exists(folder / result_file::summary, error)) return {};
  const Names old = result_in(folder);
  fs::path kept = keep_converged(folder, old);
  if (!fs::remove(folder / result_file::summary, error))
    fail_to_write(folder / result_file::summary, error.message());
  for (const std::string& name : kept.empty() ? Names() : old) fs::remove(folder / name, error);
  return kept;
}

fs::path commit_estimate(StagedFiles& staged) { return commit_keeping_better(staged, false); }

fs::path commit_result(StagedFiles& staged, bool converged) {
  fs::path kept = commit_keeping_better(staged, converged);
  std::error_code ignored;
  for (const char* name : {result_file::checkpoint, result_file::diverged})
    fs::remove(staged.folder() / name, ignored);
  return kept;
}

}  // namespace bladerow
