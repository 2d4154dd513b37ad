#include "io/import/formats.hpp"

#include <fmt/format.h>

#include "io/import/lines.hpp"
#include "io/import/turbogrid.hpp"
#include "io/input/text.hpp"

namespace bladerow::foreign {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t head_bytes = 8192;

/// The lines after the title that are not blank, as the number that each starts with.
std::vector<std::optional<double>> first_numbers(std::string_view contents) {
  std::vector<std::optional<double>> numbers;
  const std::vector<std::string_view> lines = input::split(contents.substr(0, head_bytes), '\n');
  for (std::size_t n = 1; n < lines.size() && numbers.size() < 14; ++n) {
    std::string_view line = lines[n];
    if (!input::trimmed(line).empty()) numbers.push_back(number_in(take_word(line)));
  }
  return numbers;
}

/// The new format takes turns between a label and a card, but for one or two cards that follow another.
bool alternates(const std::vector<std::optional<double>>& numbers) {
  std::size_t turns = 0;
  for (std::size_t n = 1; n < numbers.size(); ++n) turns += !numbers[n - 1] && numbers[n] ? 1 : 0;
  return turns >= std::clamp<std::size_t>(numbers.size() / 2, 1, 5);
}

/// So might a table with a comment on every row, but not with a specific heat and then a scheme's number.
bool is_deck(const std::vector<std::optional<double>>& numbers) {
  if (numbers.size() < 14 || !alternates(numbers)) return false;
  const double heat = numbers[1].value_or(0);
  const double scheme = std::abs(numbers[heat < 0 ? 4 : 3].value_or(0));
  return (heat < 0 || heat > 50) && scheme >= 3 && scheme <= 6 && scheme == std::floor(scheme);
}

/// Lines 2 and 3 are rows of integers, five columns to each, and unlike a table's they differ in length.
bool is_old_deck(const std::vector<std::string_view>& lines) {
  const auto width = [&](std::size_t n) {
    const bool integers = lines[n].find_first_not_of(" -0123456789") == std::string_view::npos;
    return integers ? lines[n].find_last_not_of(' ') + 1 : 0;
  };
  return lines.size() > 2 && width(1) >= 45 && width(2) >= 30 && width(1) % 5 == 0 && width(1) != width(2);
}

/// Beside the .inf, since its paths are often another computer's, where letter case may not have counted.
fs::path named_file(const fs::path& inf, std::string path) {
  const fs::path folder = inf.parent_path();
  const std::string name = bare_name(path);
  std::ranges::replace(path, '\\', '/');
  std::error_code error;
  for (const fs::path& file : {folder / name, folder / path}) {
    if (fs::is_regular_file(file, error)) return file;
  }
  for (fs::directory_iterator entry(folder / ".", error); !error && entry != end(entry);
       entry.increment(error)) {
    if (input::lower_case(entry->path().filename().string()) == input::lower_case(name))
      return folder / entry->path().filename();
  }
  return folder / name;
}

}  // namespace

Format format_of(std::string_view contents) {
  const std::string head = input::lower_case(contents.substr(0, head_bytes));
  const std::vector<std::string_view> lines = input::split(head, '\n');
  for (std::string_view line : lines) {
    line = input::trimmed(line);
    if (line.starts_with("geometry turbo") || line.starts_with("ni_begin")) return Format::geomturbo;
    if (line.starts_with("number of blade sets:") || line.starts_with("hub data file:"))
      return Format::turbogrid;
  }
  if (is_old_deck(lines)) return Format::old_multall;
  return is_deck(first_numbers(head)) ? Format::multall : Format::unknown;
}

Machine read_machine(const fs::path& file, const Text& text, std::optional<double> unit) {
  const std::string extension = input::lower_case(file.extension().string());
  Format format = format_of(text.contents);
  if (format == Format::unknown && extension == ".inf") format = Format::turbogrid;
  if (format == Format::unknown && extension == ".geomturbo") format = Format::geomturbo;
  if (format == Format::unknown && alternates(first_numbers(text.contents))) format = Format::multall;
  const auto open = [&](const std::string& name) {
    const fs::path found = named_file(file, name);
    return Text{input::as_utf8(found.string()), input::read_text_file(found)};
  };
  Machine machine;
  switch (format) {
    case Format::multall:
      if (unit) fail(text.name, 0, "a Multall deck is in metres, and takes no other unit.");
      machine = read_multall(text);
      break;
    case Format::geomturbo:
      machine = read_geomturbo(text, unit);
      break;
    case Format::turbogrid:
      machine = read_turbogrid(text, open, unit);
      break;
    case Format::old_multall:
      fail(text.name, 2,
           "this is a Multall deck in the old format, with fixed columns and no labels. Only the new format "
           "is "
           "read: Stagen writes both, the new one as stage_new.dat.");
    case Format::unknown:
      if (extension == ".curve" || extension == ".crv")
        fail(text.name, 0,
             "a TurboGrid curve holds no unit, axis or blade count. Import the .inf that names it.");
      fail(text.name, 1,
           "expected a Multall deck (a title, then a label above each card), a geomTurbo file (GEOMETRY "
           "TURBO) or a "
           "TurboGrid .inf (Number of Blade Sets: ...). A table of coordinates needs no import: name it in a "
           "case.");
  }
  put_in_order(machine);
  return machine;
}

}  // namespace bladerow::foreign
