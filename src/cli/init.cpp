#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/case_reader.hpp"
#include "io/examples.hpp"
#include "io/input/text.hpp"
#include "io/output_file.hpp"
#include "mesh/errors.hpp"
#include "src/cli/command.hpp"
#include "src/cli/console.hpp"

namespace bladerow::cli {
namespace {

namespace fs = std::filesystem;

/// What a name of the user's own starts from.
constexpr const char* starting_example = "transonic_turbine";

const Example* find_example(const std::string& name) {
  const auto found = std::ranges::find(examples(), name, &Example::name);
  return found == examples().end() ? nullptr : &*found;
}

const Example& example_named(const std::string& name) {
  if (const Example* example = find_example(name)) return *example;
  std::vector<std::string> names = input::names_of(examples());
  throw InputError(fmt::format("There is no example '{}'.{} The examples are {}.", name,
                               input::suggestion(name, names, ""), fmt::join(names, ", ")));
}

/// A case with no name of its own takes its file's.
std::string without_name(const std::string& text) {
  const std::size_t start = text.find("\nname:");
  return start == std::string::npos ? text : text.substr(0, start) + text.substr(text.find('\n', start + 1));
}

void list_examples() {
  std::vector<std::vector<std::string>> table;
  for (const Example& example : examples()) table.push_back({example.name, example.description});
  say("Examples:");
  say_table(table, 2);
  say("\n'bladerow init NAME' writes one as NAME.yaml. For a name of your own: bladerow init vane --from "
      "NAME");
}

int init(const Arguments& arguments) {
  if (arguments.has("schema")) {
    const std::string schema = case_schema();
    say(schema.substr(0, schema.rfind('\n')));
    return exit_code::done;
  }
  if (arguments.operands.empty() && !arguments.has("from")) {
    list_examples();
    return exit_code::done;
  }
  fs::path file = arguments.operands.empty() ? *arguments.text("from") : arguments.operands[0];
  if (!file.has_filename()) throw InputError(fmt::format("'{}' is not a name for a case.", file.string()));
  if (file.extension() != ".yaml" && file.extension() != ".yml") file += ".yaml";
  file = arguments.text("out").value_or("") / file;
  const std::string name = file.stem().string();
  const std::string from =
      arguments.text("from").value_or(find_example(name) != nullptr ? name : starting_example);
  const Example& example = example_named(from);

  std::error_code error;
  if (fs::exists(fs::symlink_status(file, error))) {
    throw InputError(
        fmt::format("{} is already there and was left alone. Choose another name, as in: bladerow init {}_2 "
                    "--from {}",
                    file.string(), name, example.name));
  }
  replace_file(fs::absolute(file), name == example.name ? example.text : without_name(example.text));
  say(fmt::format("Wrote {0} from the example {1}. To solve it: bladerow run {0}", file.string(),
                  example.name));
  return exit_code::done;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .operands = "[NAME]",
          .fewest_operands = 0,
          .summary = "write a commented, runnable case; with no name, list the examples",
          .details =
              "Writes NAME.yaml: the example of that name, or else a 2D turbine to edit into a case of your\n"
              "own. It never replaces a file. With no name it lists the examples.",
          .options = {{"from", "EXAMPLE", "the example to start from"},
                      {"out", "DIR", "where to write; the current folder by default"},
                      {"schema", "", "print the JSON Schema of a case file, for editors"}},
          .run = init};
}

}  // namespace bladerow::cli
