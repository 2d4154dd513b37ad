#pragma once

#include <filesystem>
#include <string>

#include "io/solution.hpp"

namespace bladerow {

/// The file itself or, for a results folder, the later of its checkpoint and its solution.
std::filesystem::path restart_file(const std::filesystem::path& given);

/// Reads a result to carry on from. Throws InputError, with the reason, if it cannot serve as one.
Solution read_restart(const std::filesystem::path& file);

/// Throws as read_restart does, for a result or a part of one that came from this file.
void require_usable(const Solution& start, const std::filesystem::path& file);

/// Throws InputError if the numbers of rows differ.
void require_same_rows(const Mesh& start, const Mesh& mesh);

std::string restart_note(const RunRecord& record, const std::filesystem::path& file);

/// Whether two meshes have the same points and blades. The rows' speeds may differ.
bool same_mesh(const Mesh& a, const Mesh& b);

/// Whether a flow must go through fit_start before it can start this case.
bool needs_fitting(const Solution& start, const Case& setup, const Mesh& mesh);

/// The flow moved to the case's mesh, and scaled to its gas and its inlet total state at the same Mach
/// numbers. Nodes are matched by their fractions of the chord, the pitch and the span, so the geometry may
/// differ. The record is kept and the restart data is not. Throws InputError if the numbers of rows differ.
Solution fit_start(const Solution& start, const Case& setup, const Mesh& mesh);

/// What fit_start does in this instance, as a sentence. Where the meshes have no points to compare,
/// `same_points` says whether they are the same.
std::string fitting_note(const Solution& start, const Case& setup, const Mesh& mesh, bool same_points = true);

/// "151 x 49 x 49", or "161 x 41 + 161 x 41" for two rows in 2D.
std::string node_counts_text(const Mesh& mesh);

}  // namespace bladerow
