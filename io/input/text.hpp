#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace bladerow::input {

/// A whole file, through decode_text. Throws InputError if it cannot be read or is over the size limit.
std::string read_text_file(const std::filesystem::path& file);

/// UTF-8, UTF-16 or Windows-1252 with any line ends, as UTF-8 with '\n' and no byte-order mark.
/// Throws InputError, starting with `name`, for what is not text.
std::string decode_text(std::string_view bytes, const std::string& name);

/// A file name or an argument, in UTF-8 or Windows-1252, as UTF-8.
std::string as_utf8(std::string_view bytes);

/// Of UTF-8, where a broken sequence gives U+FFFD.
std::u32string code_points(std::string_view text);

/// Typographic minus signs and spaces, and full-width characters, as their ASCII forms.
std::string with_plain_signs(std::string_view text);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// A user's text for a message: on one line, and cut short if long.
std::string excerpt(std::string_view text);

/// The same in quotes.
std::string shown(std::string_view text);

/// "a, b or c".
std::string listed(const std::vector<std::string>& words, std::string_view last_joint = "or");

/// The choice that `word` is most likely a slip for; empty if none is close.
std::string nearest(std::string_view word, const std::vector<std::string>& choices);

/// " Did you mean 'x'?" for that choice; empty if none is close.
std::string suggestion(std::string_view word, const std::vector<std::string>& choices,
                       std::string_view quote = "'");

}  // namespace bladerow::input
