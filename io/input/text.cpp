#include "io/input/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <numeric>

namespace bladerow::input {
namespace {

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

std::string_view trimmed(std::string_view text) { return boost::trim_copy_if(text, is_blank); }

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; });
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  return boost::split(parts, text, [=](char c) { return c == separator; });
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string part = as_utf8(text.substr(0, length));
  std::replace_if(part.begin(), part.end(), is_control, ' ');
  return length < text.size() ? part + "..." : part;
}

std::string shown(std::string_view text) { return "'" + excerpt(text) + "'"; }

std::string listed(const std::vector<std::string>& words, std::string_view last_joint) {
  if (words.size() < 2) return words.empty() ? "" : words[0];
  return fmt::format("{} {} {}", fmt::join(words.begin(), words.end() - 1, ", "), last_joint, words.back());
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

std::string suggestion(std::string_view word, const std::vector<std::string>& choices,
                       std::string_view quote) {
  const std::string best = nearest(word, choices);
  return best.empty() ? "" : fmt::format(" Did you mean {0}{1}{0}?", quote, excerpt(best));
}

}  // namespace bladerow::input
