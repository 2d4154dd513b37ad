#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "io/import/machine.hpp"

// One reader for each format. Every fault is an InputError that starts with the file, and the line if there
// is one. A `unit` is the file's unit of length in metres, in place of what it says.
namespace bladerow::foreign {

/// A decoded file.
struct Text {
  std::string name;
  std::string contents;
};

enum class Format { unknown, multall, old_multall, geomturbo, turbogrid };

/// By the first lines.
Format format_of(std::string_view contents);

/// A file of any format, with its walls and sections put in order. Throws if the format is unknown.
Machine read_machine(const std::filesystem::path& file, const Text& text, std::optional<double> unit = {});

/// Puts a machine as a case needs it: an axial flow towards +x, the longest blade of a row first, the
/// sections from the hub, and walls that reach past the blades.
void put_in_order(Machine& machine);

Machine read_multall(const Text& deck);
Machine read_geomturbo(const Text& text, std::optional<double> unit);

/// `open` gives a file that the .inf names.
Machine read_turbogrid(const Text& inf, const std::function<Text(const std::string&)>& open,
                       std::optional<double> unit);

}  // namespace bladerow::foreign
