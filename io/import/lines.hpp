#pragma once

#include "io/import/formats.hpp"

// What the readers share: a file as numbered lines, and a line as words.
namespace bladerow::foreign {

struct Line {
  int number = 0;
  std::string_view text;  ///< trimmed
};

/// Refuses a file of more lines than a table may have.
std::vector<Line> lines_of(const Text& text);

/// Takes the first word off a text. Blanks and commas part words.
std::string_view take_word(std::string_view& text);

/// Nothing unless the whole word is one number that a machine could hold.
std::optional<double> number_in(std::string_view word);

/// Nothing unless the text starts with that many numbers, and no more.
std::optional<std::array<double, 3>> coordinates_in(std::string_view text, std::size_t count);

/// In metres, for "MM" or "Millimeters".
std::optional<double> length_named(std::string_view name);

[[noreturn]] void fail(const std::string& file, int line, const std::string& message);

}  // namespace bladerow::foreign
