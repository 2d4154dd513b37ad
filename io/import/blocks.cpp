#include "io/import/blocks.hpp"

#include <fmt/format.h>

#include "io/input/limits.hpp"
#include "io/input/text.hpp"

namespace bladerow::foreign {

using input::lower_case;
using input::shown;

std::string keyword_of(const Line& line) {
  std::string_view rest = line.text;
  return lower_case(take_word(rest));
}

std::optional<Line> Block::find(std::string_view keyword) const {
  for (Line line : lines) {
    if (lower_case(take_word(line.text)) == keyword) return Line{line.number, input::trimmed(line.text)};
  }
  return std::nullopt;
}

Block read_blocks(const Text& text) {
  std::vector<Block> open(1);
  for (Line line : lines_of(text)) {
    open.back().last_line = line.number;
    line.text = input::trimmed(line.text.substr(0, line.text.find('#')));
    std::string_view rest = line.text;
    const std::string keyword = lower_case(take_word(rest));
    const std::string name = lower_case(take_word(rest));
    if (keyword == "ni_begin" && name != "geomturbo") {
      if (open.size() > input::limits::nesting)
        fail(
            text.name, line.number,
            fmt::format("blocks are nested over {} deep. An NI_END may be missing.", input::limits::nesting));
      open.push_back({name, lower_case(take_word(rest)), line.number, line.number});
    } else if (keyword == "ni_end" && open.size() > 1) {
      if (name != open.back().name && !name.empty()) {
        fail(text.name, line.number,
             fmt::format("expected NI_END {} for the block that starts on line {}, but found {}.",
                         input::excerpt(open.back().name), open.back().first_line, shown(line.text)));
      }
      open[open.size() - 2].blocks.push_back(std::move(open.back()));
      open.pop_back();
    } else if (keyword == "ni_end" && name != "geomturbo") {
      fail(text.name, line.number, shown(line.text) + " has no NI_BEGIN.");
    } else if (!keyword.empty()) {
      open.back().lines.push_back(line);
    }
  }
  if (open.size() > 1) {
    fail(text.name, open.back().last_line,
         fmt::format(
             "the file ends here, but expected NI_END {} for the block that starts on line {}. It may have "
             "been cut short.",
             input::excerpt(open.back().name), open.back().first_line));
  }
  return std::move(open[0]);
}

const Line& BlockReader::line(const std::string& what) {
  if (next_ == block_.lines.size())
    fail(file_, block_.last_line,
         fmt::format("expected {}, but the {} ends here.", what, block_.name.empty() ? "file" : "block"));
  return block_.lines[next_++];
}

std::size_t BlockReader::count(std::size_t least, const std::string& what) {
  const Line& given = line(what);
  const auto count = input::parsed<std::size_t>(given.text);
  if (!count || *count < least)
    fail(file_, given.number,
         fmt::format("expected {}, {} or more, but found {}.", what, least, shown(given.text)));
  if (*count > block_.lines.size() - next_) {
    fail(file_, given.number,
         fmt::format("{} is {}, but only {} lines follow, to line {}.", what, *count,
                     block_.lines.size() - next_, block_.last_line));
  }
  return *count;
}

Loop BlockReader::points(const std::string& what) {
  const Line& heading = line("XYZ, ZRTH or ZR for " + what);
  std::string axes = keyword_of(heading);
  std::erase_if(axes, [](char c) { return c == 'h' || c == 'e' || c == 'a'; });  // TH or THETA is then t
  axes.erase(std::unique(axes.begin(), axes.end()), axes.end());
  std::string sorted = axes;
  std::ranges::sort(sorted);
  if (sorted != "xyz" && sorted != "rtz" && sorted != "rz")
    fail(file_, heading.number,
         fmt::format("expected XYZ, ZRTH or ZR for {}, but found {}.", what, shown(heading.text)));
  Loop points(count(2, "the number of points of " + what));
  for (std::size_t n = 0; n < points.size(); ++n) {
    const Line& given = block_.lines[next_++];
    const auto values = coordinates_in(given.text, axes.size());
    if (!values) {
      fail(file_, given.number,
           fmt::format("expected {} numbers for point {} of the {} of {}, but found {}.", axes.size(), n + 1,
                       points.size(), what, shown(given.text)));
    }
    const auto at = [&](char axis) {
      return axes.find(axis) == std::string::npos ? 0 : (*values)[axes.find(axis)];
    };
    points[n] = sorted == "xyz" ? Point{at('z'), std::hypot(at('x'), at('y')), std::atan2(at('y'), at('x'))}
                                : Point{at('z'), at('r'), at('t')};
  }
  if (next_ < block_.lines.size() && coordinates_in(block_.lines[next_].text, axes.size()))
    fail(file_, block_.lines[next_].number,
         fmt::format("{} has more than the {} points that it counts.", what, points.size()));
  return points;
}

}  // namespace bladerow::foreign
