#include "io/input/header.hpp"

#include <algorithm>
#include <set>

#include "io/input/text.hpp"

namespace bladerow::input {
namespace {

using Words = std::vector<std::string_view>;

std::string name_looked_for(const std::string& heading, const ColumnNames& names) {
  for (const auto& [name, others] : names) {
    if (heading == name || std::ranges::count(others, heading) > 0) return name;
  }
  return {};
}

std::string bare_axis(std::string heading) {
  static const std::set<std::string_view> dressing = {
      "",      "coordinate", "coordinates", "coord",  "coords", "cord", "position",
      "pos",   "point",      "points",      "value",  "values", "val",  "axis",
      "blade", "profile",    "hub",         "casing", "shroud", "tip",  "wall"};
  if (heading.size() == 8 && heading.starts_with("points_") && heading[7] >= '0' && heading[7] <= '2')
    return {"xyz"[heading[7] - '0']};
  std::erase_if(heading, is_digit);
  Words words = split(heading, '_');
  std::erase_if(words, [](std::string_view word) { return dressing.contains(word); });
  if (words.size() != 1) return {};
  const std::string_view word = words[0];
  if (word.size() > 1 && dressing.contains(word.substr(1))) return {word.front()};
  if (word.size() > 1 && dressing.contains(word.substr(0, word.size() - 1))) return {word.back()};
  return std::string(word);
}

std::string_view joined(std::string_view first, std::string_view last) {
  return {first.data(), last.data() + last.size()};
}

/// Words between spaces, with those of one name and its unit together: "Total Pressure kPa", "THETA 1".
Words by_known_names(const Words& words, const ColumnNames& names) {
  Words headings;
  for (std::size_t first = 0, last = 0; first < words.size(); first = ++last) {
    for (std::size_t end = first; end < std::min(first + 4, words.size()); ++end) {
      const Heading heading = parse_heading(joined(words[first], words[end]));
      if (name_looked_for(heading.name, names).empty()) continue;
      if (heading.name != parse_heading(joined(words[first], words[last])).name) last = end;
    }
    const auto is_unit = [&](std::size_t n) { return n < words.size() && find_unit(words[n]) != nullptr; };
    if (is_unit(last + 1) && (words[last + 1] != "in" || is_unit(last + 2)))
      last += is_unit(last + 2) ? 2 : 1;
    headings.push_back(joined(words[first], words[last]));
  }
  return headings;
}

Words by_wide_gaps(const Words& words) {
  Words headings;
  for (const std::string_view word : words) {
    if (!headings.empty() && headings.back().end() + 1 == word.begin()) {
      headings.back() = joined(headings.back(), word);
    } else {
      headings.push_back(word);
    }
  }
  return headings;
}

/// A heading may hold spaces, so a line with no other separator is cut in whichever way fits the rows.
std::vector<Heading> cut_to_fit(std::string_view line, bool comment, std::size_t width, std::size_t cells,
                                const ColumnNames& names) {
  Words words = split_headings(line);
  const auto fits = [&](const Words& cut) { return cut.size() == width || cut.size() == cells; };
  if (!fits(words) && !has_separator(line)) {
    for (const Words& other : {comment ? words : by_wide_gaps(words), by_known_names(words, names)}) {
      if (!fits(words) && fits(other)) words = other;
    }
  }
  std::vector<Heading> headings(words.size());
  std::ranges::transform(words, headings.begin(), parse_heading);
  return headings;
}

/// Names of columns are short or alike, as are "rt z" and "Dim2 Dim1", and those of a blade are not.
bool is_like_title(std::string_view line, const std::vector<Heading>& headings) {
  const std::string& first = headings[0].name;
  const auto all = [&](const auto& holds) { return std::ranges::all_of(headings, holds); };
  if (!all([](const Heading& heading) { return !leading_number(heading.name); })) return true;
  return !has_separator(line) && !all([](const Heading& heading) { return !heading.unit.empty(); }) &&
         !all([](const Heading& heading) { return heading.name.size() <= 3; }) &&
         !all([&](const Heading& heading) { return heading.name.starts_with(first.substr(0, 3)); });
}

}  // namespace

std::vector<std::string> meanings(const std::vector<Heading>& headings, const ColumnNames& names,
                                  bool loosely) {
  std::vector<std::string> plain;
  std::vector<std::string> loose;
  for (const Heading& heading : headings) {
    plain.push_back(name_looked_for(heading.name, names));
    loose.push_back(plain.back().empty() ? name_looked_for(bare_axis(heading.name), names) : plain.back());
  }
  for (std::size_t n = 0; loosely && n < plain.size(); ++n) {
    if (loose[n].size() == 1 && std::ranges::count(loose, loose[n]) == 1) plain[n] = loose[n];
  }
  return plain;
}

Header find_header(std::span<const std::string_view> above, std::size_t width, std::size_t cells,
                   const ColumnNames& names) {
  Header best;
  for (std::size_t n = above.size() - std::min<std::size_t>(above.size(), 100); n < above.size(); ++n) {
    std::string_view line = without_comment(above[n]);
    const bool comment = line.empty();
    if (comment) line = above[n].substr(std::min(above[n].find_first_not_of(" \t#!%/"), above[n].size()));
    // In "x y [mm]; clockwise" a remark follows the names.
    for (const std::string_view part : {line, line.substr(0, line.find(';'))}) {
      const std::vector<Heading> headings = cut_to_fit(part, comment, width, cells, names);
      const std::size_t known = headings.size() - std::ranges::count(meanings(headings, names), "");
      const bool exact = headings.size() == width || headings.size() == cells;
      if (headings.size() < width || (!exact && known < 2) || (comment && known < 2)) continue;
      if (known < best.known || (known == 0 && !best.headings.empty() && !units_in(part).empty())) continue;
      // A title that happens to fit only once it is cut at wide gaps is no header.
      if (known == 0 && headings.size() != split_headings(part).size()) continue;
      best = {headings, known, n, known == 0 && is_like_title(part, headings)};
      const auto units = n + 1 < above.size() ? units_in(above[n + 1]) : std::vector<std::string>();
      for (std::size_t column = 0; column < std::min(units.size(), headings.size()); ++column) {
        if (best.headings[column].unit.empty()) best.headings[column].unit = units[column];
      }
      if (exact) break;
    }
  }
  return best;
}

}  // namespace bladerow::input
