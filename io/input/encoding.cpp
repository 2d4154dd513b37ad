#include <fmt/format.h>
#include <wx/convauto.h>
#include <wx/string.h>

#include <algorithm>

#include "io/input/text.hpp"
#include "mesh/errors.hpp"

namespace bladerow::input {
namespace {

/// By the byte-order mark, or else as UTF-8, or else as Latin-1, which has Windows-1252's letters and unit
/// signs and refuses no byte. Empty if the bytes belie their mark.
wxString decoded(std::string_view bytes) {
  return {bytes.data(), wxConvAuto(wxFONTENCODING_ISO8859_1), bytes.size()};
}

}  // namespace

std::string decode_text(std::string_view bytes, const std::string& name) {
  const std::string whole = as_utf8(bytes);
  if (whole.empty() && bytes.size() > 3)
    throw InputError(name + ": the file is cut short, or mixes encodings. Save it again as UTF-8.");
  std::string_view rest = whole;
  while (rest.ends_with('\0') || rest.ends_with('\x1A')) rest.remove_suffix(1);  // padding, DOS end of file
  std::string text;
  text.reserve(rest.size());
  while (!rest.empty()) {
    const char c = rest.front();
    const bool mark = c == '\xEF' && rest.starts_with("\uFEFF");  // files joined end to end have one each
    rest.remove_prefix(mark ? 3 : 1);
    if (c == '\r') {
      if (!rest.starts_with('\n') && !rest.starts_with("\r\n")) text += '\n';
    } else if (is_control(c) && (c < '\t' || c > '\f')) {
      throw InputError(fmt::format(
          "{}:{}: the byte 0x{:02X} is not text. Save the sheet as CSV, or the file as plain text in UTF-8.",
          name, std::ranges::count(text, '\n') + 1, static_cast<int>(c)));
    } else if (!mark) {
      text += c == '\f' || c == '\v' ? ' ' : c;
    }
  }
  return text;
}

std::string as_utf8(std::string_view bytes) { return decoded(bytes).utf8_string(); }

std::u32string code_points(std::string_view text) {
  const std::wstring wide = decoded(text).ToStdWstring();
  return {wide.begin(), wide.end()};
}

std::string with_plain_signs(std::string_view text) {
  if (std::ranges::none_of(text, [](char c) { return (c & 0x80) != 0; })) return std::string(text);
  constexpr std::wstring_view signs = L"\u2212\u2013\x96\u00A0\u202F\u2009\u3000";  // 0x96 is Windows' dash
  std::wstring plain = decoded(text).ToStdWstring();
  std::erase(plain, L'\u200B');
  for (wchar_t& point : plain) {
    if (const std::size_t n = signs.find(point); n != signs.npos) point = L"---    "[n];
    if (point >= 0xFF01 && point <= 0xFF5E) point -= 0xFF01 - '!';  // full-width ASCII, in its order
  }
  return wxString(plain).utf8_string();
}

}  // namespace bladerow::input
