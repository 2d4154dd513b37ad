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
  std::u32string points = code_points(bytes);
  if (points.empty() && bytes.size() > 3)
    throw InputError(name + ": the file is cut short, or mixes encodings. Save it again as UTF-8.");
  while (points.ends_with(U'\0') || points.ends_with(U'\x1A')) points.pop_back();  // padding, DOS end of file
  std::wstring text;
  for (std::size_t at = 0; at < points.size(); ++at) {
    const char32_t point = points[at];
    const std::u32string_view rest = std::u32string_view(points).substr(at + 1);
    if (point == '\r') {
      if (!rest.starts_with('\n') && !rest.starts_with(U"\r\n")) text += '\n';
    } else if ((point < ' ' && (point < '\t' || point > '\f')) || point == 0x7F) {
      throw InputError(fmt::format(
          "{}:{}: the byte 0x{:02X} is not text. Save the sheet as CSV, or the file as plain text in UTF-8.",
          name, std::ranges::count(text, '\n') + 1, static_cast<int>(point)));
    } else if (point != U'\uFEFF') {  // files joined end to end have a byte-order mark each
      text += point == '\f' || point == '\v' ? L' ' : static_cast<wchar_t>(point);
    }
  }
  return wxString(text).utf8_string();
}

std::string as_utf8(std::string_view bytes) { return decoded(bytes).utf8_string(); }

std::u32string code_points(std::string_view text) {
  const std::wstring wide = decoded(text).ToStdWstring();
  return {wide.begin(), wide.end()};
}

std::string with_plain_signs(std::string_view text) {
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
