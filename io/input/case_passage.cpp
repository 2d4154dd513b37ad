#include <fmt/format.h>

#include <algorithm>

#include "io/input/case_parts.hpp"
#include "io/input/readers.hpp"
#include "io/input/text.hpp"

namespace bladerow::input {
namespace {

using Kind = Value::Kind;
using Line = std::vector<Vec2>;

/// "300 mm" and "300 mn" are meant as radii, and "300.csv" as a file.
bool is_radius(const std::string& text) {
  const std::string plain = with_plain_signs(text);
  const auto number = leading_number(plain);
  if (!number) return false;
  const std::string_view rest = number->rest;
  const bool is_extension =
      plain[plain.size() - rest.size() - 1] == '.' && !rest.empty() && !is_blank(rest[0]);
  return rest.find_first_of("./\\_") == std::string_view::npos && !is_extension;
}

std::vector<Vec2> read_listed_line(const Entry& list) {
  std::vector<Vec2> line;
  const auto points = list.points(2, 2, bare_unit(Quantity::length));
  if (!points) return line;
  if (points->empty()) list.refuse("one radius, or at least one [x, r].");
  for (const Vec3& point : *points) {
    if (point.y < 0 || doubles_back(line, {point.x, point.y})) {
      list.item(line.size())
          .fail(fmt::format("x is {} m and r is {} m. Each point must lie further along the flow than the "
                            "last, with r above 0, or 0 on the axis.",
                            point.x, point.y));
      return {};
    }
    line.push_back({point.x, point.y});
  }
  return line;
}

std::vector<Vec2> read_annulus_line(const Entry& entry) {
  if (entry.value.is_list()) return read_listed_line(entry);
  if (entry.value.kind == Kind::empty || (entry.value.is_scalar() && is_radius(entry.value.text))) {
    const auto radius =
        entry.number({.type = Key::Type::number, .quantity = Quantity::length, .range = {0, 1e6, true}});
    return radius ? std::vector<Vec2>{{0, *radius}} : std::vector<Vec2>{};
  }
  const Section section = table_section(entry, keys::annulus_line());
  std::vector<Vec2> line;
  section.read_table([&](const TableSource& source) {
    bool turned_round = false;
    line = parse_annulus_line(source, &turned_round);
    if (turned_round) entry.reading.turned_round.insert(entry.path);
  });
  const double scale = section.number("scale").value_or(1);
  for (Vec2& point : line) point = scale * point;
  return line;
}

bool x_rises(const Line& line) {
  return std::ranges::adjacent_find(line, std::greater_equal{}, &Vec2::x) == line.end();
}

/// Whether both walls climb, or both fall, more steeply than an angle over a tenth of their radius. A spinner
/// in a bellmouth does not.
bool is_steep(const PassageInput& passage, double angle) {
  const auto steep = [&](const Line& line, double sense) {
    double climb = 0;
    for (std::size_t n = 1; n < line.size(); ++n) {
      const Vec2 step = line[n] - line[n - 1];
      if (sense * step.y > std::tan(angle) * std::abs(step.x)) climb += std::abs(step.y);
    }
    return climb > 0 && climb > 0.1 * std::ranges::max(line, {}, &Vec2::y).y;
  };
  return (steep(passage.hub, 1) && steep(passage.casing, 1)) ||
         (steep(passage.hub, -1) && steep(passage.casing, -1));
}

bool turns_from_axial(const PassageInput& passage, double angle) {
  return !x_rises(passage.hub) || !x_rises(passage.casing) || is_steep(passage, angle);
}

constexpr double mixed_flow_angle = 35 * degree;

}  // namespace

bool is_bent(const Line& hub, const Line& casing) {
  return turns_from_axial({.hub = hub, .casing = casing}, mixed_flow_angle);
}

bool read_passage(const Section& section) {
  Reading& reading = section.reading();
  PassageInput& passage = reading.result.passage;
  passage.span = section.number("span");
  passage.avdr = section.number("avdr").value_or(passage.avdr);
  if (const auto hub = section.entry("hub")) passage.hub = read_annulus_line(*hub);
  if (const auto casing = section.entry("casing")) passage.casing = read_annulus_line(*casing);
  passage.bent = is_bent(passage.hub, passage.casing);
  for (const auto& [key, line] : {std::pair{"hub", &passage.hub}, {"casing", &passage.casing}}) {
    if (line->size() > 1 && x_rises({line->rbegin(), line->rend()}) && !is_steep(passage, mixed_flow_angle))
      section.fail(
          key,
          "x falls along the list, but an axial flow runs towards +x. Each x must be greater than the last.");
  }
  if (const auto slip = section.entry("slip")) read_slip(*slip);
  reading.annular = section.attempted("hub") || section.attempted("casing");
  if (reading.annular && section.has("span")) {
    section.fail("span", "an annulus has its span from `hub` and `casing`. Keep either those or `span`.");
  }
  for (const char* key : {"hub", "casing"}) {
    if (reading.annular && !section.attempted(key))
      section.fail(key, "missing. An annulus needs both hub and casing.");
  }
  return reading.annular || section.attempted("span");
}

void settle_passage(Reading& reading) {
  PassageInput& passage = reading.result.passage;
  if (passage.hub.empty() || passage.casing.empty()) return;
  // A flat section is placed by x for as long as the walls allow, and one of angles never is.
  for (const RowInput& row : reading.result.rows) {
    if (std::holds_alternative<Outline>(row.blade) || std::holds_alternative<SectionDesign>(row.blade) ||
        std::holds_alternative<StackedDesigns>(row.blade)) {
      passage.bent = turns_from_axial(passage, 60 * degree);
    }
  }
  for (const RowInput& row : reading.result.rows) {
    passage.bent = passage.bent || std::holds_alternative<StackedCambers>(row.blade) ||
                   std::ranges::any_of(row.splitters, [](const SplitterInput& splitter) {
                     return std::holds_alternative<StackedCambers>(splitter.blade);
                   });
  }
  for (const auto& [key, line] :
       {std::pair{"passage.hub", &passage.hub}, {"passage.casing", &passage.casing}}) {
    if (!passage.bent) break;
    if (line->size() < 2) {
      reading.fail(
          key,
          "one radius has no ends, which a radial passage or a blade of `angles` needs. Give a list of "
          "[x, r], in the order of the flow.");
    } else if (reading.turned_round.contains(key)) {
      std::ranges::reverse(*line);
    }
  }
}

}  // namespace bladerow::input
