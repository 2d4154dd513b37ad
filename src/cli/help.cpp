#include "src/cli/help.hpp"

#include <fmt/format.h>

#include "io/input/text.hpp"
#include "src/cli/console.hpp"

namespace bladerow::cli {
namespace {

/// A name with its description beside it, or below it if the name is long.
std::string entry(const std::string& name, const std::string& description, std::size_t width) {
  const std::string gap = name.size() < width ? "" : "\n" + std::string(width + 2, ' ');
  return fmt::format("\n  {:<{}}{}{}", name, width, gap, description);
}

}  // namespace

std::string version_text() {
  std::string text = "bladerow " BLADEROW_VERSION "\nbackends: cpu, reference";
#ifdef BLADEROW_HAS_CUDA
  text += ", cuda";
#endif
#ifdef BLADEROW_HAS_MPI
  text += "\nbuilt with MPI";
#endif
  return text;
}

std::string usage(const Command& command) {
  return fmt::format("bladerow {} {}{}[OPTION]...", command.name, command.operands,
                     command.operands.empty() ? "" : " ");
}

std::string program_help() {
  std::string text =
      "bladerow solves the inviscid flow through turbomachinery blade rows.\n\n"
      "Usage: bladerow COMMAND ...\n\nCommands:";
  for (const Command& command : commands()) text += entry(command.name, command.summary, 11);
  return text +
         "\n\nTo begin: bladerow init harrison && bladerow run harrison.yaml\n"
         "For a command's options: bladerow COMMAND --help. For the version: bladerow --version\n\n"
         "Exit codes: 0 done, 1 the answers differ, 2 bad input, 3 not converged or choked, 4 diverged,\n"
         "5 the disk, memory or GPU failed, 128+n stopped by signal n.";
}

std::string command_help(const Command& command) {
  std::string text = fmt::format("Usage: {}\n\n{}\n\nOptions:", usage(command),
                                 wrapped(command.details.empty() ? command.summary : command.details));
  for (const Option& option : command.options) {
    const std::string name = "--" + option.name + (option.value.empty() ? "" : " " + option.value);
    text += entry(name, option.help + (option.repeatable ? "; repeatable" : ""), 20);
  }
  return text + entry("--help", "show this", 20);
}

std::string did_you_mean(const std::string& word, const std::vector<std::string>& names) {
  const std::string nearest = input::nearest(word, names);
  return nearest.empty() ? "" : " Did you mean " + nearest + "?";
}

}  // namespace bladerow::cli
