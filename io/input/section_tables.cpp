#include <fmt/format.h>

#include <algorithm>

#include "io/import/parts.hpp"
#include "io/input/limits.hpp"
#include "io/input/section.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"

// How a section finds its table.
namespace bladerow::input {
namespace {

namespace fs = std::filesystem;

/// Beside the case file. Failing that, a path may have been written on Windows, or typed at the prompt.
fs::path locate(const std::string& name, const fs::path& case_file, bool from_command_line) {
  std::string forward = name;
  std::replace(forward.begin(), forward.end(), '\\', '/');
  std::vector<fs::path> tries = {case_file.parent_path() / name, case_file.parent_path() / forward};
  if (from_command_line) tries.emplace_back(name);
  std::error_code ignored;
  const auto found =
      std::find_if(tries.begin(), tries.end(), [&](const fs::path& p) { return fs::exists(p, ignored); });
  return found == tries.end() ? tries.front() : *found;
}

/// Where a wall or a blade is another program's file, an ordinary table takes its place. Gives whether it
/// did.
bool convert(const Section& section, const std::string& key, const fs::path& file, TableSource& source) {
  using Part = foreign::Request::Part;
  const bool blade = key.ends_with(".sections");
  if (!source.columns.empty() || !(blade ? section.reading().annular : key.starts_with("passage.")))
    return false;
  foreign::Request request = {.part = blade                  ? Part::blade
                                      : key == "passage.hub" ? Part::hub
                                                             : Part::casing,
                              .scaled = section.has("scale"),
                              .warn = source.warn};
  if (blade) {
    request.row = section.whole("row");
    // The key is rows.N.sections, or rows.N.splitters.M.sections.
    const std::vector<std::string_view> words = split(key, '.');
    if (words.size() == 5) request.splitter = parsed<std::size_t>(words[3]);
    request.row_has = [&section, row = fmt::format("rows.{}.", words[1])](const std::string& name) {
      return section.reading().result.places.contains(row + name);
    };
  }
  if (const std::string axis = section.word("axis"); !axis.empty()) request.axis = axis[0] - 'x';
  if (source.length_unit != nullptr) request.unit = source.length_unit->to_si(1);
  auto table = foreign::table_from(file, {source.name, source.text}, request);
  if (!table) return false;
  source.text = std::move(*table);
  source.name += " as a table";
  source.length_unit = nullptr;
  return true;
}

}  // namespace

std::vector<std::string> Section::read_columns() const {
  const auto list = entry("columns");
  if (!list) return {};
  std::vector<std::string> columns;
  for (const Value& item : list->value.items) {
    if (item.is_scalar()) columns.push_back(item.text);
  }
  if (!list->value.is_list() || columns.size() < 2 || columns.size() != list->value.items.size() ||
      columns.size() > limits::table_columns) {
    list->refuse("a list of two or more names, such as [skip, x, y].");
  }
  return columns;
}

void Section::read_table(const std::function<void(const TableSource&)>& parse) const {
  const std::size_t earlier_faults = reading().faults.size();
  TableSource source = {.columns = read_columns(),
                        .length_unit = length_unit(),
                        .warn = [&](const std::string& message) { reading().warn(map_.path, message); },
                        .lenient = reading().lenient};
  const bool settings_read = reading().faults.size() == earlier_faults;
  const auto file = entry("file");
  const auto given = file ? file : entry("table");
  if (!given) {
    if (!attempted("file") && !attempted("table")) fail("file", "missing. Name the table's file.");
    return;
  }

  Value& table = given->value;
  bool converted = false;
  try {
    if (file) {
      const auto name = text("file");
      if (!name) return;
      const fs::path path = locate(*name, reading().file, table.line == 0);
      source.name = as_utf8(path.string());
      source.text = read_text_file(path);
      converted = convert(*this, map_.path, path, source);
      table.key = "table";
      table.origin = *name;
    } else if (table.is_scalar()) {
      source.name = table.line == 0 ? "--set" : as_utf8(reading().file.string());
      source.first_line = std::max(table.line, 0) + 1;
      source.text = decode_text(table.text, source.name);
    } else {
      given->refuse("text: write `table: |` with the rows indented below it.");
      return;
    }
    reading().table_bytes += source.text.size();
    if (reading().table_bytes > limits::case_bytes) {
      throw InputError(fmt::format("the tables have passed the limit of {} MiB for one case.",
                                   limits::case_bytes / limits::mebibyte));
    }
    table.text = source.text;
    for (const char* key : {"row", "axis"}) {
      if (converted || !has(key) || known(key) == nullptr) continue;
      fail(key, "this is for another program's file, in an annulus and with no `columns`. Remove it.");
    }
    if (settings_read) parse(source);
  } catch (const InputError& error) {
    Entry{reading(), table, map_.path}.fail(error.what());
  }
  // The resolved case holds the new table, to which these have been applied.
  std::erase_if(map_.value.items, [&](const Value& item) {
    return converted && (item.key == "row" || item.key == "axis" || item.key == "units");
  });
}

}  // namespace bladerow::input
