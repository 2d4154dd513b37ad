#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

// To add a command, write a file with a function that returns its Command, and name that in main.cpp.
namespace bladerow::cli {

namespace exit_code {
inline constexpr int done = 0;
inline constexpr int different = 1;
inline constexpr int bad_input = 2;
inline constexpr int not_converged = 3;
inline constexpr int diverged = 4;
inline constexpr int machine_failed = 5;
inline constexpr int signalled = 128;  ///< plus the signal's number
}  // namespace exit_code

struct Option {
  std::string name;   ///< without the dashes
  std::string value;  ///< such as "DIR"; empty for a switch. Words joined by "|" are the only values allowed.
  std::string help;
  bool repeatable = false;
};

/// A parsed command line. The readers throw InputError, naming the option, for a bad value.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>> options;

  bool has(const std::string& name) const { return options.contains(name); }
  std::optional<std::string> text(const std::string& name) const;
  std::vector<std::string> all(const std::string& name) const;
  std::optional<long> integer(const std::string& name, long least, long most) const;
  /// Finite and not negative.
  std::optional<double> number(const std::string& name) const;
};

struct Command {
  std::string name;
  std::string operands;  ///< as the usage line shows them
  std::size_t fewest_operands = 1;
  std::size_t most_operands = 1;
  std::string summary;  ///< one line, for the list of commands
  std::string details;  ///< for its own help
  std::vector<Option> options;
  int (*run)(const Arguments&) = nullptr;  ///< returns the exit code
  bool on_every_rank = false;              ///< under mpirun; otherwise the first rank does it all
};

/// Throws InputError for an unknown, repeated or incomplete option, or the wrong number of operands.
Arguments parse_arguments(const Command& command, const std::vector<std::string>& words);

/// The bash completion reads this and the program's help: an option or a command starts a line, after two
/// spaces.
std::string command_help(const Command& command);

/// The whole of `text` as a number. Throws InputError, naming the option, if it is not one.
long parse_integer(const std::string& option, std::string_view text, long least, long most);
double parse_real(const std::string& option, std::string_view text);

}  // namespace bladerow::cli
