#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/variables_map.hpp>
#include <sstream>

#include "io/input/text.hpp"
#include "mesh/errors.hpp"
#include "src/cli/command.hpp"
#include "src/cli/console.hpp"

namespace bladerow::cli {
namespace {

namespace po = boost::program_options;
using Words = std::vector<std::string>;

void check_value(const Option& option, const std::string& value) {
  if (value.empty() || value.starts_with("--")) {
    throw InputError(fmt::format("--{0} needs a value: --{0} {1}", option.name, option.value));
  }
  const auto choices = input::split(option.value, '|');
  if (choices.size() > 1 && std::ranges::find(choices, value) == choices.end()) {
    throw InputError(
        fmt::format("--{} cannot be '{}'. Choose one of: {}.", option.name, value, fmt::join(choices, ", ")));
  }
}

/// The options' help, and how each puts its values into `found` when it is given.
po::options_description describe(const Command& command, Arguments& found) {
  po::options_description all("Options", 100);
  for (const Option& option : command.options) {
    const auto take = [&](const std::string& value) {
      if (!option.value.empty()) check_value(option, value);
      found.options[option.name].push_back(value);
    };
    const auto add = [&](auto* value, const std::string& help) {
      all.add_options()(option.name.c_str(), value->value_name(option.value), help.c_str());
    };
    if (option.repeatable) {
      add(po::value<Words>()->notifier([=](const Words& values) { std::ranges::for_each(values, take); }),
          option.help + "; repeatable");
    } else if (option.value.empty()) {
      add(po::value<std::string>()->zero_tokens()->implicit_value("", "")->notifier(take), option.help);
    } else {
      add(po::value<std::string>()->notifier(take), option.help);
    }
  }
  all.add_options()("help", "show this");
  return all;
}

std::string usage(const Command& command) {
  return fmt::format("bladerow {} {}{}[OPTION]...", command.name, command.operands,
                     command.operands.empty() ? "" : " ");
}

}  // namespace

std::string command_help(const Command& command) {
  Arguments unused;
  std::ostringstream options;
  options << describe(command, unused);
  return fmt::format("Usage: {}\n\n{}\n\n{}", usage(command),
                     wrapped(command.details.empty() ? command.summary : command.details),
                     boost::trim_right_copy(options.str()));
}

long parse_integer(const std::string& option, std::string_view text, long least, long most) {
  const std::optional<long> value = input::parsed<long>(text);
  if (!value || *value < least || *value > most) {
    throw InputError(
        fmt::format("--{} needs a whole number from {} to {}, not '{}'.", option, least, most, text));
  }
  return *value;
}

double parse_real(const std::string& option, std::string_view text) {
  const std::optional<double> value = input::parsed<double>(text);
  if (!value) {
    throw InputError(fmt::format("--{} needs a number, not '{}'.", option, text));
  }
  return *value;
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  return has(name) ? std::optional(options.at(name).back()) : std::nullopt;
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? options.at(name) : std::vector<std::string>();
}

std::optional<long> Arguments::integer(const std::string& name, long least, long most) const {
  return has(name) ? std::optional(parse_integer(name, *text(name), least, most)) : std::nullopt;
}

std::optional<double> Arguments::number(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const double value = parse_real(name, *text(name));
  if (value < 0) throw InputError(fmt::format("--{} cannot be negative, as '{}' is.", name, *text(name)));
  return value;
}

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
  Arguments arguments;
  const po::options_description known = describe(command, arguments);
  // An abbreviation that works today would break when an option is added.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    const po::parsed_options parsed = po::command_line_parser(words).options(known).style(style).run();
    po::variables_map values;
    po::store(parsed, values);
    po::notify(values);
    arguments.operands = po::collect_unrecognized(parsed.options, po::include_positional);
  } catch (const po::unknown_option& error) {
    Words names;
    for (const Option& option : command.options) names.push_back("--" + option.name);
    const std::string name(input::split(error.get_option_name(), '=').front());
    throw InputError(fmt::format("{0} has no option {1}.{2} See 'bladerow {0} --help'.", command.name, name,
                                 input::suggestion(name, names, "")));
  } catch (const po::error& error) {
    throw InputError(fmt::format("{}. See 'bladerow {} --help'.", error.what(), command.name));
  }
  if (arguments.operands.size() > command.most_operands) {
    throw InputError(
        fmt::format("'{}' is one argument too many; put a value with spaces in quotes. Usage: {}",
                    arguments.operands[command.most_operands], usage(command)));
  }
  if (arguments.operands.size() < command.fewest_operands) {
    throw InputError(fmt::format("{} needs a file. Usage: {}", command.name, usage(command)));
  }
  return arguments;
}

}  // namespace bladerow::cli
