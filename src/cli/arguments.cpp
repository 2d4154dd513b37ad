#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <charconv>
#include <cmath>

#include "mesh/errors.hpp"
#include "src/cli/command.hpp"
#include "src/cli/help.hpp"

namespace bladerow::cli {
namespace {

namespace po = boost::program_options;

template <class Number>
std::optional<Number> whole_text_as(const std::string& text) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

std::vector<po::option> tokens(const Command& command, const std::vector<std::string>& words) {
  po::options_description known;
  std::vector<std::string> names;
  for (const Option& option : command.options) {
    names.push_back("--" + option.name);
    if (option.value.empty()) {
      known.add_options()(option.name.c_str(), "");
    } else {
      known.add_options()(option.name.c_str(), new po::untyped_value(), "");
    }
  }
  // An abbreviation that works today would break when an option is added.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(words).options(known).style(style).run().options;
  } catch (const po::unknown_option& error) {
    const std::string name = split(error.get_option_name(), '=').front();
    throw InputError(fmt::format("{0} has no option {1}.{2} See 'bladerow {0} --help'.", command.name, name,
                                 did_you_mean(name, names)));
  } catch (const po::error& error) {
    throw InputError(fmt::format("{}. See 'bladerow {} --help'.", error.what(), command.name));
  }
}

void check_value(const Option& option, const std::string& value) {
  if (option.value.empty()) return;
  if (value.empty() || value.starts_with("--")) {
    throw InputError(fmt::format("--{0} needs a value: --{0} {1}", option.name, option.value));
  }
  const std::vector<std::string> choices = split(option.value, '|');
  if (choices.size() > 1 && std::ranges::find(choices, value) == choices.end()) {
    throw InputError(
        fmt::format("--{} cannot be '{}'. Choose one of: {}.", option.name, value, fmt::join(choices, ", ")));
  }
}

}  // namespace

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

long parse_integer(const std::string& option, const std::string& text, long least, long most) {
  const std::optional<long> value = whole_text_as<long>(text);
  if (!value || *value < least || *value > most) {
    throw InputError(
        fmt::format("--{} needs a whole number from {} to {}, not '{}'.", option, least, most, text));
  }
  return *value;
}

double parse_real(const std::string& option, const std::string& text) {
  const std::optional<double> value = whole_text_as<double>(text);
  if (!value || !std::isfinite(*value)) {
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
  for (const po::option& token : tokens(command, words)) {
    const std::string value = token.value.empty() ? "" : token.value.front();
    if (token.string_key.empty()) {
      arguments.operands.push_back(value);
      continue;
    }
    const Option& option = *std::ranges::find(command.options, token.string_key, &Option::name);
    if (arguments.has(option.name) && !option.repeatable) {
      throw InputError(fmt::format("--{} is given more than once.", option.name));
    }
    check_value(option, value);
    arguments.options[option.name].push_back(value);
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
