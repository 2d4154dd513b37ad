#include <fmt/format.h>

#include <set>

#include "io/import/geomturbo_channel.hpp"
#include "io/import/meridional.hpp"
#include "io/input/limits.hpp"
#include "io/input/text.hpp"

namespace bladerow::foreign {
namespace {

using input::shown;

class Reader {
 public:
  explicit Reader(const Text& text)
      : file_(read_blocks(text)), machine_{.file = text.name, .format = "geomTurbo file"} {}

  Machine read(std::optional<double> unit) {
    read_channel(file_, machine_);
    for (const Block& block : file_.blocks) {
      if (block.name == "nirow") {
        add_row(block);
      } else if (block.name != "channel") {
        pass_over(block);
      }
    }
    if (file_.find("suction") || file_.find("pressure")) add_lone_blade();
    if (machine_.rows.empty())
      fail_at(file_.last_line, "the file ends here, but expected a nirow block with a blade.");
    if (!file_.blocks.empty() && !file_.find("ni_end"))
      machine_.assume("rows", "no row is missing, although the file lacks its closing NI_END GEOMTURBO.");
    if (!passed_.empty())
      machine_.leave_out(
          "", fmt::format("the blocks {}.", input::listed({passed_.begin(), passed_.end()}, "and")));
    if (machine_.hub.empty() && machine_.casing.empty()) take_walls_from_blades();
    require_walls(machine_);
    const std::optional<double> stated = stated_unit();
    apply_unit(machine_, unit, stated);
    follow_blades();
    return std::move(machine_);
  }

 private:
  [[noreturn]] void fail_at(int line, const std::string& message) const {
    fail(machine_.file, line, message);
  }

  std::optional<double> number(const Block& block, const std::string& keyword, double least,
                               double most) const {
    const auto line = block.find(input::lower_case(keyword));
    if (!line) return std::nullopt;
    const auto value = number_in(line->text);
    if (!value || *value < least || *value > most)
      fail_at(line->number, fmt::format("expected a number from {:g} to {:g} for {}, but found {}.", least,
                                        most, keyword, shown(line->text)));
    return value;
  }

  /// AutoGrid writes some blocks whether or not they hold anything.
  void pass_over(const Block& block) {
    const auto says_something = [](const Line& line) {
      return keyword_of(line) != "name" && keyword_of(line) != "repetition";
    };
    if (passed_.size() < 20 && (!block.blocks.empty() || std::ranges::any_of(block.lines, says_something)))
      passed_.insert(input::excerpt(block.name));
  }

  /// Each from the leading to the trailing edge.
  Blade read_side(const Block& block, const std::string& side) const {
    const auto start = std::ranges::find(block.lines, side, keyword_of);
    if (start == block.lines.end())
      fail_at(block.last_line, fmt::format("expected the blade's '{}' side by here. A blade in a CAD file "
                                           "cannot be read: export its sections.",
                                           side));
    BlockReader reader(machine_.file, block, start - block.lines.begin() + 1);
    if (const Line& kind = reader.line("SECTIONAL"); keyword_of(kind) != "sectional")
      fail_at(kind.number, fmt::format("expected SECTIONAL, but found {}.", shown(kind.text)));
    Blade sections(reader.count(2, fmt::format("the number of {} sections", side)));
    for (std::size_t n = 0; n < sections.size(); ++n)
      sections[n] = reader.points(fmt::format("{} section {}", side, n + 1));
    return sections;
  }

  Blade read_blade(const Block& block) {
    Blade blade = read_side(block, "suction");
    Blade other = read_side(block, "pressure");
    if (blade.size() != other.size())
      fail_at(block.first_line, fmt::format("the blade has {} suction sections but {} pressure sections.",
                                            blade.size(), other.size()));
    if (machine_.rows.empty() && !chord_)
      chord_ = {blade[0].front().meridional(), blade[0].back().meridional()};
    for (std::size_t n = 0; n < blade.size(); ++n) {
      Loop& loop = blade[n];
      if (distance(loop.back(), other[n].back()) < distance(loop.back(), other[n].front()))
        std::ranges::reverse(other[n]);
      loop.insert(loop.end(), other[n].begin(), other[n].end());
      unwrap(loop);
    }
    if (const auto unit = number(block, "units", 1e-9, 1e3); unit && &block != &file_) {
      if (blade_unit_.value_or(*unit) != *unit)
        fail_at(block.first_line,
                "this blade's `units` differ from an earlier blade's. Write all in one unit.");
      blade_unit_ = unit;
    }
    return blade;
  }

  Gap read_gap(const Block& block, const std::string& name) {
    const auto leading = number(block, "WIDTH_AT_LEADING_EDGE", 0, 1e6);
    const auto trailing = number(block, "WIDTH_AT_TRAILING_EDGE", 0, 1e6);
    if (leading && trailing) return {*leading, *trailing};
    machine_.leave_out(
        "rows", fmt::format("the {} on line {}, which lacks a width at each edge.", name, block.first_line));
    return {};
  }

  void add_blade(const Block& block, Row& row, std::optional<double>& count) {
    const bool main = row.blade.empty();
    const Block* geometry = nullptr;
    std::array<Gap, 2> gaps{};
    for (const Block& inner : block.blocks) {
      if (inner.name == "nibladegeometry") {
        geometry = &inner;
      } else if (inner.name == "nihubgap") {
        gaps[0] = read_gap(inner, "hub gap");
      } else if (inner.name == "nitipgap" || inner.name == "nishroudgap") {
        gaps[1] = read_gap(inner, "tip gap");
      } else {
        pass_over(inner);
      }
    }
    if (geometry == nullptr) fail_at(block.last_line, "expected a nibladegeometry block in this NIBlade.");
    for (const Block& inner : geometry->blocks) pass_over(inner);
    (main ? row.blade : row.splitters.emplace_back()) = read_blade(*geometry);
    if (main) {
      row.hub_gap = gaps[0];
      row.tip_gap = gaps[1];
      if (!count) count = number(*geometry, "number_of_blades", 2, 1e6);
    } else if (gaps != std::array{row.hub_gap, row.tip_gap}) {
      machine_.assume("rows", fmt::format("the splitter on line {} has its main blade's gaps, not its own.",
                                          block.first_line));
    }
  }

  void keep(Row row, std::optional<double> count, int line) {
    if (!count || *count != std::floor(*count))
      fail_at(line, "expected a whole PERIODICITY or number_of_blades for this row.");
    if (machine_.rows.size() == input::limits::rows)
      fail_at(line, fmt::format("the file is over the limit of {} rows.", input::limits::rows));
    row.blade_count = static_cast<int>(*count);
    machine_.rows.push_back(std::move(row));
  }

  void add_row(const Block& block) {
    Row row = {.title = std::string(block.find("name").value_or(Line{}).text),
               .rpm = number(block, "ROTATION_SPEED", -1e7, 1e7)};
    std::optional<double> count = number(block, "PERIODICITY", 2, 1e6);
    for (const Block& inner : block.blocks) {
      if (inner.name == "niblade") {
        add_blade(inner, row, count);
      } else {
        pass_over(inner);
      }
    }
    if (row.blade.empty()) fail_at(block.last_line, "expected a NIBlade block in this nirow.");
    keep(std::move(row), count, block.first_line);
  }

  /// The older files have no blocks.
  void add_lone_blade() { keep({.blade = read_blade(file_)}, number(file_, "number_of_blades", 2, 1e6), 1); }

  /// One side of a section, from its leading edge; or towards +z if it is axial.
  static Polyline line_under(const Loop& loop) {
    auto [front, back] = farthest_points(loop);
    if (distance(loop[back], loop[0]) < distance(loop[front], loop[0])) std::swap(front, back);
    Vec2 chord = loop[back].meridional() - loop[front].meridional();
    if (-chord.x > 2 * std::abs(chord.y)) {
      std::swap(front, back);
      chord = -1 * chord;
    }
    Polyline line = {loop[front].meridional()};
    for (std::size_t n = front; n != back;) {
      n = (n + 1) % loop.size();
      const Vec2 step = loop[n].meridional() - line.back();
      if (dot(step, chord) > 0.3 * norm(step) * norm(chord)) line.push_back(loop[n].meridional());
    }
    return line;
  }

  void take_walls_from_blades() {
    std::vector<std::array<Polyline, 2>> parts;
    for (const Row& row : machine_.rows) {
      auto& part =
          parts.emplace_back(std::array{line_under(row.blade.front()), line_under(row.blade.back())});
      const auto inmost = [&](int side) { return std::min(part[side].front().y, part[side].back().y); };
      const bool level = std::abs(inmost(0) - inmost(1)) < 0.5 * norm(part[0][0] - part[1][0]);
      if (!level && inmost(0) > inmost(1)) std::swap(part[0], part[1]);
    }
    std::ranges::stable_sort(parts, {},
                             [](const auto& part) { return part[0].front().x + part[0].back().x; });
    for (const auto& [hub, casing] : parts) {
      machine_.hub.insert(machine_.hub.end(), hub.begin(), hub.end());
      machine_.casing.insert(machine_.casing.end(), casing.begin(), casing.end());
    }
    machine_.assume("passage",
                    "the file has no hub or shroud, so the walls follow the first and the last section.");
  }

  /// The header's, or else the blades'. Where blades name a unit of their own, they are brought to the
  /// walls'.
  std::optional<double> stated_unit() {
    std::optional<double> unit = number(file_, "UNITS-FACTOR", 1e-9, 1e3);
    if (const auto name = file_.find("units"); name && !unit) {
      unit = length_named(name->text);
      if (!unit) unit = number_in(name->text);
    }
    if (blade_unit_.value_or(1) == 1) return unit ? unit : blade_unit_;
    const double own = blade_unit_.value_or(1);
    const double ratio =
        machine_.rows[0].blade.back()[0].r / std::ranges::max(machine_.casing, {}, &Vec2::y).y;
    const double factor = own / unit.value_or(1);
    if (std::abs(std::log(ratio)) <= std::abs(std::log(ratio * factor)))
      return unit.value_or(1) == 1 ? own : unit;
    for (Row& row : machine_.rows)
      for_each_point(row, [&](Point& point) { point = {factor * point.x, factor * point.r, point.theta}; });
    return unit.value_or(1);
  }

  /// The sides run with the flow, where the walls and the rows may be listed in any order. If the sides and
  /// the hub disagree in an axial machine, the flow is along +z.
  void follow_blades() {
    Polyline& hub = machine_.hub;
    const auto [leading, trailing] = chord_.value_or(std::array<Vec2, 2>{});
    if (foot_on(hub, trailing).along < foot_on(hub, leading).along &&
        (hub.back().x < hub.front().x || is_radial(machine_)))
      std::ranges::reverse(hub);
    std::vector<std::pair<double, std::size_t>> places;
    for (const Row& row : machine_.rows)
      places.emplace_back(foot_on(hub, row.blade[0][0].meridional()).along, places.size());
    std::ranges::sort(places);
    std::vector<Row> rows;
    rows.reserve(places.size());
    for (const auto& place : places) rows.push_back(std::move(machine_.rows[place.second]));
    machine_.rows = std::move(rows);
  }

  Block file_;
  Machine machine_;
  std::set<std::string> passed_;
  std::optional<double> blade_unit_;
  std::optional<std::array<Vec2, 2>> chord_;  // of the first section read
};

}  // namespace

Machine read_geomturbo(const Text& text, std::optional<double> unit) { return Reader(text).read(unit); }

}  // namespace bladerow::foreign
