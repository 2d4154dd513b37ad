#pragma once

#include <filesystem>

#include "io/solution.hpp"

namespace bladerow {

/// Reads a stored result whole: mesh, flow and restart data bit for bit, and the case from its resolved text.
/// Throws InputError, saying whether the file is missing, empty, cut short, another program's or too new.
Solution read_solution(const std::filesystem::path& file, bool with_restart = true);

/// Only how the run went, which is quick however large the file. Throws likewise.
RunRecord read_run_record(const std::filesystem::path& file);

}  // namespace bladerow
