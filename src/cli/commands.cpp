#include "src/cli/command.hpp"

// One line for each command: NAME stands for the function NAME_command() in NAME.cpp.
#define BLADEROW_COMMANDS(COMMAND) \
  COMMAND(init)                    \
  COMMAND(check)                   \
  COMMAND(mesh)                    \
  COMMAND(run)                     \
  COMMAND(potential)               \
  COMMAND(sweep)                   \
  COMMAND(post)                    \
  COMMAND(compare)                 \
  COMMAND(bench)

#define BLADEROW_DECLARE(name) Command name##_command();
#define BLADEROW_MAKE(name) name##_command(),

namespace bladerow::cli {

BLADEROW_COMMANDS(BLADEROW_DECLARE)

const std::vector<Command>& commands() {
  static const std::vector<Command> all = {BLADEROW_COMMANDS(BLADEROW_MAKE)};
  return all;
}

}  // namespace bladerow::cli
