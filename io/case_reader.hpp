#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/case.hpp"
#include "io/input/document.hpp"

namespace bladerow {

/// Reads and validates a case, after applying each "dotted.key=value" setting.
/// Throws one InputError that lists every fault found.
Case read_case(const std::filesystem::path& file, const std::vector<std::string>& settings = {});

/// The same for text in memory. `file` names it in messages, and paths in it are relative to that file.
Case parse_case(const std::string& text, const std::filesystem::path& file,
                const std::vector<std::string>& settings = {});

/// The same for a map of keys that a program has put together.
Case case_of_tree(input::Value map, const std::filesystem::path& file,
                  const std::vector<std::string>& settings);

/// The same for the case inside a stored result. A doubt about a table, which an earlier release did not
/// raise, only warns.
Case parse_stored_case(const std::string& text, const std::filesystem::path& file,
                       const std::vector<std::string>& settings = {});

/// The JSON Schema (draft 7) of a case file, made from the reader's own table of keys.
std::string case_schema();

}  // namespace bladerow
