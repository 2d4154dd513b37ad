#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "io/solution.hpp"
#include "mesh/node_pick.hpp"

namespace bladerow {

/// Reads a stored result whole: mesh, flow and restart data bit for bit, and the case from its resolved text.
/// Throws InputError, saying whether the file is missing, empty, cut short, damaged, another program's or too
/// new.
Solution read_solution(const std::filesystem::path& file, bool with_restart = true);

/// The case, the record and the blocks without their points. Throws likewise.
Solution read_outline(const std::filesystem::path& file);

/// The row over whose nodes a restart array lies, if it does.
using RowOfArray = std::function<std::optional<std::size_t>(const std::string& name)>;

/// Only some nodes of each row, with no more than one layer of the rest in memory at a time. Each block takes
/// the pick's shape, and the blade's place in that if planes of constant i are left out. Without `row_of` no
/// restart data is read. Each array that is read is verified; with `row_of`, whoever picks the inlet verifies
/// the rest too.
Solution read_picked(const std::filesystem::path& file, const std::vector<NodePick>& picks,
                     const RowOfArray& row_of);

/// Only how the run went, which is quick however large the file. Throws likewise.
RunRecord read_run_record(const std::filesystem::path& file);

}  // namespace bladerow
