#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <new>

#include "io/input/text.hpp"
#include "mesh/errors.hpp"
#include "src/cli/command.hpp"
#include "src/cli/console.hpp"
#include "src/cli/signals.hpp"
#include "src/driver/machine.hpp"
#include "src/solver/ranks.hpp"

namespace bladerow::cli {

Command init_command(), import_command(), check_command(), mesh_command(), run_command(), potential_command(),
    sweep_command(), map_command(), post_command(), overlay_command(), compare_command(), bench_command();

namespace {

/// In the order in which the help lists them.
const std::vector<Command>& commands() {
  static const std::vector<Command> all = {init_command(),    import_command(),  check_command(),
                                           mesh_command(),    run_command(),     potential_command(),
                                           sweep_command(),   map_command(),     post_command(),
                                           overlay_command(), compare_command(), bench_command()};
  return all;
}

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

std::string program_help() {
  std::string text =
      "bladerow solves the inviscid or viscous flow through turbomachinery blade rows.\n\n"
      "Usage: bladerow COMMAND ...\n\nCommands:";
  for (const Command& command : commands())
    text += fmt::format("\n  {:<11}{}", command.name, command.summary);
  return text +
         "\n\nTo begin: bladerow init harrison && bladerow run harrison.yaml\n"
         "For a command's options: bladerow COMMAND --help. For the version: bladerow --version\n\n"
         "Exit codes: 0 done, 1 the answers differ, 2 bad input, 3 not converged or choked, 4 diverged,\n"
         "5 the disk, memory or GPU failed, 128+n stopped by signal n.";
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

const Command& command_named(const std::string& name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  if (found != commands().end()) return *found;
  std::vector<std::string> names = input::names_of(commands());
  const bool is_case = name.ends_with(".yaml") || name.ends_with(".yml");
  const std::string hint =
      is_case ? " To solve it: bladerow run " + name : input::suggestion(name, names, "");
  throw InputError(
      fmt::format("'{}' is not a command.{}\nThe commands are {}.", name, hint, fmt::join(names, ", ")));
}

int dispatch(const std::vector<std::string>& words) {
  if (words.empty()) throw InputError("a command is needed.\n\n" + program_help());
  if (words[0] == "--version") {
    say(version_text());
    return exit_code::done;
  }
  if (asks_for_help(words[0]) || words[0] == "help") {
    say(words.size() > 1 ? command_help(command_named(words[1])) : program_help());
    return exit_code::done;
  }
  const Command& command = command_named(words[0]);
  if (std::ranges::any_of(words, asks_for_help)) {
    say(command_help(command));
    return exit_code::done;
  }
  const Arguments arguments = parse_arguments(command, {words.begin() + 1, words.end()});
  set_quiet(arguments.has("quiet"));
  if (command.on_every_rank) ranks::require_joined();
  const ThreadLimit limit(default_threads());
  return command.on_every_rank || ranks::rank() == 0 ? command.run(arguments) : exit_code::done;
}

int failure(std::string_view message, int code) {
  ranks::abort(code, [&] {
    set_muted(false);
    complain(message);
  });
  return code;
}

}  // namespace
}  // namespace bladerow::cli

int main(int argc, char** argv) {
  using namespace bladerow::cli;
  survive_failed_writes();
  try {
    bladerow::ranks::start();
    set_muted(bladerow::ranks::rank() != 0);
    const int code = bladerow::ranks::largest(dispatch({argv + 1, argv + argc}));
    bladerow::ranks::finish();
    return code;
  } catch (const bladerow::InputError& error) {
    return failure(error.what(), exit_code::bad_input);
  } catch (const std::bad_alloc&) {
    return failure("out of memory. Use fewer nodes, or a machine with more.", exit_code::machine_failed);
  } catch (const std::exception& error) {
    return failure(error.what(), exit_code::machine_failed);
  }
}
