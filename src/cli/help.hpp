#pragma once

#include <string>
#include <vector>

#include "src/cli/command.hpp"

namespace bladerow::cli {

std::string version_text();
std::string usage(const Command& command);

// The bash completion reads these two texts: a command or an option starts a line, after two spaces.
std::string program_help();
std::string command_help(const Command& command);

/// " Did you mean X?" if one of the names is close to the word, and otherwise nothing.
std::string did_you_mean(const std::string& word, const std::vector<std::string>& names);

}  // namespace bladerow::cli
