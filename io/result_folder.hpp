#pragma once

#include <string>
#include <string_view>

#include "io/output_file.hpp"

// How one result takes the place of another in a folder.
namespace bladerow {

namespace result_file {
inline constexpr const char* summary = "summary.json";
inline constexpr const char* surface = "surface.csv";
inline constexpr const char* span = "span.csv";
inline constexpr const char* history = "history.csv";
inline constexpr const char* solution = "solution.cgns";
inline constexpr const char* passages = "passages.cgns";
inline constexpr const char* view = "view.py";
inline constexpr const char* report = "report.html";
inline constexpr const char* streamlines = "streamlines.vtp";
inline constexpr const char* traverses = "traverses.json";

// These belong to no result.
inline constexpr const char* checkpoint = "checkpoint.cgns";
inline constexpr const char* diverged = "diverged.cgns";
inline constexpr const char* mesh = "mesh.cgns";
inline constexpr const char* sweep_table = "sweep.csv";
inline constexpr const char* sweep_report = "sweep.html";
inline constexpr const char* map_table = "map.csv";

/// Behind each row of several, counted from 0.
inline std::string row_span(std::size_t row) { return "span-row" + std::to_string(row + 1) + ".csv"; }

inline std::string traverse(const std::string& name) { return "traverse-" + name + ".csv"; }

/// "isosurface-lambda2.vtp" for the first surface of that field, "isosurface-lambda2-2.vtp" for the second.
std::string isosurface(std::string_view field, int number);
}  // namespace result_file

/// Commits the staged files as the folder's result, and removes what is left of the one before. If that one
/// had converged, and the new one has not or has no solution.cgns to replace its own, it is first kept in
/// previous/, or in previous/without-fields/ if it has no flow to take the place of one there. Returns that
/// folder, or an empty path. A sweep's report becomes sweep.html. Other files are never touched.
std::filesystem::path commit_result(StagedFiles& staged, bool converged);

/// The same for a panel solution, which ranks as unconverged and leaves any checkpoint alone.
std::filesystem::path commit_estimate(StagedFiles& staged);

/// For a run that has nothing to put in its place: takes away the folder's summary.json. A result that had
/// converged is moved as by commit_result(), and its new folder is returned.
std::filesystem::path withdraw_result(const std::filesystem::path& folder);

}  // namespace bladerow
