#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bladerow::input {

/// A whole file, through decode_text. Throws InputError if it cannot be read or is over the size limit.
std::string read_text_file(const std::filesystem::path& file);

/// UTF-8, marked UTF-16 or Windows-1252 with any line ends, as UTF-8 with '\n' and no byte-order mark.
/// Throws InputError, starting with `name`, for what is not text.
std::string decode_text(std::string_view bytes, const std::string& name);

/// A file name or an argument, in UTF-8 or Windows-1252, as UTF-8 or as its characters.
std::string as_utf8(std::string_view bytes);
std::u32string code_points(std::string_view text);

/// Typographic minus signs and spaces, and full-width characters, as their ASCII forms.
std::string with_plain_signs(std::string_view text);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// Nothing unless all of the text is one finite number of this type.
template <class Number>
std::optional<Number> parsed(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin() + text.starts_with('+'), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value)
                                                                           : std::nullopt;
}

/// A user's text for a message: on one line, and cut short if long.
std::string excerpt(std::string_view text);

/// The same in quotes.
std::string shown(std::string_view text);

template <class Things>
std::vector<std::string> names_of(const Things& things) {
  std::vector<std::string> names(std::size(things));
  std::ranges::transform(things, names.begin(), [](const auto& thing) { return thing.name; });
  return names;
}

/// "a, b or c".
std::string listed(const std::vector<std::string>& words, std::string_view last_joint = "or");

/// The choice that `word` is most likely a slip for; empty if none is close.
std::string nearest(std::string_view word, const std::vector<std::string>& choices);

/// " Did you mean 'x'?" for that choice; empty if none is close.
std::string suggestion(std::string_view word, const std::vector<std::string>& choices,
                       std::string_view quote = "'");

}  // namespace bladerow::input
