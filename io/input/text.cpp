#include "io/input/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "mesh/errors.hpp"

namespace bladerow::input {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

unsigned byte_at(std::string_view bytes, std::size_t at) {
  return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0;
}

void append_utf8(std::string& text, unsigned code) {
  const int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  constexpr std::array<unsigned, 4> lead = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(lead[tail] | code >> 6 * tail);
  for (int n = tail - 1; n >= 0; --n) text += static_cast<char>(0x80 | (code >> 6 * n & 0x3F));
}

/// The length of the valid UTF-8 sequence that starts here, or 0.
std::size_t sequence_length(std::string_view bytes, std::size_t at) {
  const unsigned lead = byte_at(bytes, at);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = 2 + (lead >= 0xE0) + (lead >= 0xF0);
  unsigned code = lead & 0x7FU >> length;
  for (std::size_t n = 1; n < length; ++n) {
    if ((byte_at(bytes, at + n) & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte_at(bytes, at + n) & 0x3F);
  }
  constexpr std::array<unsigned, 5> least = {0, 0, 0x80, 0x800, 0x10000};
  return code >= least[length] && code <= 0x10FFFF && (code & 0x1FF800) != 0xD800 ? length : 0;
}

std::string from_utf16(std::string_view bytes, bool little_endian) {
  const auto unit = [&](std::size_t at) {
    return byte_at(bytes, at + little_endian) << 8 | byte_at(bytes, at + !little_endian);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    unsigned code = unit(at);
    if ((code & 0xFC00) == 0xD800 && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, (code & 0x1FF800) == 0xD800 ? 0xFFFD : code);
  }
  return text;
}

std::string any_encoding_as_utf8(std::string_view bytes) {
  const unsigned first = byte_at(bytes, 0);
  const unsigned second = byte_at(bytes, 1);
  if (bytes.size() >= 2) {
    if ((first == 0xFF && second == 0xFE) || (first != 0 && second == 0)) return from_utf16(bytes, true);
    if ((first == 0xFE && second == 0xFF) || (first == 0 && second != 0)) return from_utf16(bytes, false);
  }
  return as_utf8(bytes);
}

/// Insertions, deletions, changes and swaps of neighbours each count one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      cost[i][j] =
          std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string decode_text(std::string_view bytes, const std::string& name) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError(name + " is a spreadsheet or an archive, not text. Save the sheet as CSV.");
  }
  const std::string whole = any_encoding_as_utf8(bytes);
  std::string_view rest = whole;
  while (rest.ends_with('\x1A') || rest.ends_with('\0')) rest.remove_suffix(1);  // DOS end of file, padding

  std::string text;
  text.reserve(rest.size());
  while (!rest.empty()) {
    const char c = rest.front();
    if (rest.starts_with(byte_order_mark)) {  // files joined end to end have one each
      rest.remove_prefix(byte_order_mark.size());
      continue;
    }
    rest.remove_prefix(1);
    if (c == '\r') {
      if (!rest.starts_with('\n') && !rest.starts_with("\r\n")) text += '\n';
    } else if (c == '\f' || c == '\v') {
      text += ' ';
    } else if (is_control(c) && c != '\n' && c != '\t') {
      throw InputError(fmt::format("{}:{}: the byte 0x{:02X} is not text. Save the file as plain text.", name,
                                   std::count(text.begin(), text.end(), '\n') + 1, static_cast<int>(c)));
    } else {
      text += c;
    }
  }
  return text;
}

std::string as_utf8(std::string_view bytes) {
  constexpr std::u16string_view windows_1252 = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t at = 0; at < bytes.size();) {
    if (const std::size_t length = sequence_length(bytes, at); length > 0) {
      text += bytes.substr(at, length);
      at += length;
    } else {
      const unsigned code = byte_at(bytes, at++);
      append_utf8(text, code < 0xA0 ? windows_1252[code - 0x80] : code);
    }
  }
  return text;
}

std::string with_plain_signs(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> signs = {{{"\u2212", "-"},
                                                                                   {"\u2013", "-"},
                                                                                   {"\u00A0", " "},
                                                                                   {"\u202F", " "},
                                                                                   {"\u2009", " "},
                                                                                   {"\u200B", ""},
                                                                                   {"\u3000", " "}}};
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    if (byte_at(text, 0) == 0xEF && sequence_length(text, 0) == 3) {
      const unsigned code = 0xF000 | (byte_at(text, 1) & 0x3F) << 6 | (byte_at(text, 2) & 0x3F);
      if (code >= 0xFF01 && code <= 0xFF5E) {  // the full-width forms of ASCII, in its order
        plain += static_cast<char>(code - 0xFF01 + '!');
        text.remove_prefix(3);
        continue;
      }
    }
    std::pair<std::string_view, std::string_view> change = {text.substr(0, 1), text.substr(0, 1)};
    if (byte_at(text, 0) >= 0x80) {
      for (const auto& sign : signs) {
        if (text.starts_with(sign.first)) change = sign;
      }
    }
    plain += change.second;
    text.remove_prefix(change.first.size());
  }
  return plain;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && (byte_at(text, length) & 0xC0) == 0x80) --length;
  std::string part = as_utf8(text.substr(0, length));
  std::replace_if(part.begin(), part.end(), is_control, ' ');
  return length < text.size() ? part + "..." : part;
}

std::string shown(std::string_view text) { return "'" + excerpt(text) + "'"; }

std::string listed(const std::vector<std::string>& words, std::string_view last_joint) {
  std::string text;
  for (std::size_t n = 0; n < words.size(); ++n) {
    if (n > 0) text += n + 1 < words.size() ? ", " : fmt::format(" {} ", last_joint);
    text += words[n];
  }
  return text;
}

std::string nearest(std::string_view word, const std::vector<std::string>& choices) {
  const std::string lower = lower_case(word.substr(0, 64));
  std::string best;
  double least = 0.4;  // edits for each letter
  for (const std::string& choice : choices) {
    const std::string other = lower_case(choice);
    const auto longer = static_cast<double>(std::max({lower.size(), other.size(), std::size_t{1}}));
    double distance = static_cast<double>(edit_distance(lower, other)) / longer;
    const bool within = other.find(lower) != std::string::npos || lower.find(other) != std::string::npos;
    if (within && std::min(lower.size(), other.size()) >= 4) distance *= 0.39;
    if (distance < least) {
      least = distance;
      best = choice;
    }
  }
  return best;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& choices) {
  const std::string best = nearest(word, choices);
  return best.empty() ? "" : fmt::format(" Did you mean {}?", shown(best));
}

}  // namespace bladerow::input
