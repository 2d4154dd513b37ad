#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/number_text.hpp"

// All that the program prints. Control characters in a user's text are shown as "?".
namespace bladerow::cli {

/// A line on standard output, unless quiet.
void say(std::string_view text = {});
void set_quiet(bool quiet);

/// A line on standard error. A warning that has been given once is not given again.
void warn(const std::string& text);
void complain(std::string_view text);

/// Writes nothing at all while muted; for the ranks other than the first.
void set_muted(bool muted);

/// Whether progress should be shown again yet: often on a terminal, every few seconds in a log.
bool progress_due();

/// On a terminal one line that is rewritten, and wiped by the next thing printed; in a log a plain line.
void show_progress(std::string_view text);

/// Prints aligned columns: the first `text_columns` to the left and the rest to the right.
void say_table(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns = 1);

/// A text with its long lines broken at spaces, to suit a terminal.
std::string wrapped(std::string text);

/// "0.42 s", "3 min 20 s" or "2 h 05 min".
std::string duration_text(double seconds);

}  // namespace bladerow::cli
