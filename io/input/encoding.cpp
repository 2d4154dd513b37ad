#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <uniconv.h>
#include <unistr.h>

#include <algorithm>
#include <array>
#include <memory>

#include "io/input/text.hpp"
#include "mesh/errors.hpp"

namespace bladerow::input {
namespace {

/// libunistring's names for RapidJSON's UTFType. The first is UTF-8 if the bytes are valid as that, and
/// otherwise Latin-1. Neither library goes by letter counts, which misread a lone degree or micro sign.
constexpr std::array encodings = {"autodetect_utf8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};

std::u32string converted(std::string_view bytes, rapidjson::UTFType type) {
  const std::string ended(bytes);  // with its zero, so that a last letter is not taken for half a sequence
  std::size_t count = 0;
  const std::unique_ptr<std::uint8_t, void (*)(void*)> utf8(
      u8_conv_from_encoding(encodings[type], iconveh_question_mark, ended.c_str(), ended.size() + 1, nullptr,
                            nullptr, &count),
      std::free);
  if (!utf8) throw MachineError(fmt::format("the system's iconv cannot convert {}.", encodings[type]));
  std::u32string text = code_points({reinterpret_cast<const char*>(utf8.get()), count});
  if (text.ends_with(U'\0')) text.pop_back();
  for (char32_t& point : text) {  // Windows prints what Latin-1 keeps for controls
    if (point >= 0x80 && point < 0xA0) point = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ"[point - 0x80];
  }
  return text;
}

/// 8-bit text goes a stretch of high bytes at a time, since a file may be pasted together from both kinds.
std::u32string decoded(std::string_view bytes, rapidjson::UTFType type) {
  if (type != rapidjson::kUTF8) return converted(bytes, type);
  const auto is_high = [](char c) { return (c & 0x80) != 0; };
  std::u32string text;
  for (auto start = bytes.begin(), end = start; start != bytes.end(); start = end) {
    end = std::find_if_not(std::find_if(start, bytes.end(), is_high), bytes.end(), is_high);
    text += converted({start, end}, type);
  }
  return text;
}

void append(std::string& text, char32_t point) {
  std::array<std::uint8_t, 4> bytes{};
  text.append(reinterpret_cast<const char*>(bytes.data()), u8_uctomb(bytes.data(), point, bytes.size()));
}

}  // namespace

std::string decode_text(std::string_view bytes, const std::string& name) {
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  std::u32string points =
      decoded(bytes, rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>(memory).GetType());
  while (points.ends_with(U'\0') || points.ends_with(U'\x1A')) points.pop_back();  // padding, DOS end of file
  std::string text;
  for (std::size_t at = 0; at < points.size(); ++at) {
    const char32_t point = points[at];
    const std::u32string_view rest = std::u32string_view(points).substr(at + 1);
    if (point == '\r') {
      if (!rest.starts_with('\n') && !rest.starts_with(U"\r\n")) text += '\n';
    } else if (point == '\f' || point == '\v') {
      text += ' ';
    } else if ((point < ' ' && point != '\n' && point != '\t') || point == 0x7F) {
      throw InputError(fmt::format(
          "{}:{}: the byte 0x{:02X} is not text. Save the sheet as CSV, or the file as plain text.", name,
          std::ranges::count(text, '\n') + 1, static_cast<int>(point)));
    } else if (point != U'\uFEFF') {  // files joined end to end have a byte-order mark each
      append(text, point);
    }
  }
  return text;
}

std::string as_utf8(std::string_view bytes) {
  std::string text;
  for (const char32_t point : decoded(bytes, rapidjson::kUTF8)) append(text, point);
  return text;
}

std::u32string code_points(std::string_view text) {
  std::u32string points;
  while (!text.empty()) {
    ucs4_t point = 0;
    text.remove_prefix(u8_mbtouc(&point, reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
    points += static_cast<char32_t>(point);
  }
  return points;
}

std::string with_plain_signs(std::string_view text) {
  constexpr std::u32string_view signs = U"\u2212\u2013\u00A0\u202F\u2009\u3000";
  std::string plain;
  for (char32_t point : code_points(text)) {
    if (const std::size_t n = signs.find(point); n != signs.npos) point = U"--    "[n];
    if (point >= 0xFF01 && point <= 0xFF5E) point -= 0xFF01 - '!';  // full-width ASCII, in its order
    if (point != U'\u200B') append(plain, point);
  }
  return plain;
}

}  // namespace bladerow::input
