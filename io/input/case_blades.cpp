#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/input/case_parts.hpp"
#include "io/input/readers.hpp"
#include "io/input/text.hpp"

namespace bladerow::input {
namespace {

Fit read_fit(const Section& section) {
  const std::string fit = section.word("fit");
  return fit == "exact" ? Fit::exact : fit == "linear" ? Fit::linear : Fit::smooth;
}

SectionDesign read_design(const Section& section) {
  return {.axial_chord = section.number("axial_chord").value_or(0),
          .inlet_angle = section.number("inlet_angle").value_or(0),
          .exit_angle = section.number("exit_angle").value_or(0),
          .stagger = section.number("stagger"),
          .max_thickness = section.number("max_thickness"),
          .throat = section.number("throat"),
          .leading_edge_radius = section.number("leading_edge_radius"),
          .trailing_edge_radius = section.number("trailing_edge_radius")};
}

StackedDesigns read_designs(const Entry& list) {
  StackedDesigns stack;
  if (list.value.items.size() < 2) list.refuse("a list of two or more sections. For one, use `profile`.");
  for (std::size_t n = 0; n < list.value.items.size(); ++n) {
    const Section section(list.item(n), keys::stacked_design());
    const auto span = section.number("span");
    if (span && n > 0 && *span <= stack.spans.back()) {
      section.fail("span", fmt::format("{} follows {}. List the sections from hub to tip.", *span,
                                       stack.spans.back()));
    }
    stack.spans.push_back(span.value_or(-1));
    stack.designs.push_back(read_design(section));
  }
  return stack;
}

StackedLoops read_loops(const Section& section) {
  StackedLoops stack = {.fit = read_fit(section)};
  const bool annular = section.reading().annular;
  section.read_table([&](const TableSource& source) { stack.loops = parse_sections(source, annular); });
  const double scale = section.number("scale").value_or(1);
  for (auto& loop : stack.loops) {
    for (Vec3& point : loop) point = scale * point;
  }
  return stack;
}

std::vector<Vec2> read_listed_points(const Section& section, const Entry& list) {
  const Unit* unit = section.length_unit();
  const auto given = list.points(2, 2, unit != nullptr ? *unit : bare_unit(Quantity::length));
  if (section.has("columns"))
    section.fail("columns", "a list of points has no columns to name. Remove the key.");
  if (!given) return {};
  if (given->size() < 3) list.refuse("a list of at least 3 points.");
  std::vector<Vec2> points;
  for (const Vec3& point : *given) points.push_back({point.x, point.y});
  return points;
}

Outline read_outline(const Section& section, const Section& row_section, RowInput& row) {
  const Fit fit = read_fit(section);
  ProfileTable table;
  if (const auto list = section.entry("points")) {
    table.points = read_listed_points(section, *list);
  } else {
    section.read_table([&](const TableSource& source) { table = parse_profile(source, fit == Fit::linear); });
  }
  const double scale = section.number("scale").value_or(1);
  const double stagger = section.number("stagger").value_or(0);
  for (Vec2& point : table.points) {
    const Vec2 across = {-point.y, point.x};
    point = scale * (std::cos(stagger) * point + std::sin(stagger) * across);
  }

  if (table.pitch && !section.reading().annular) {
    const double pitch = scale * *table.pitch;
    if (!row_section.attempted("pitch")) row.pitch = pitch;
    if (row.pitch > 0 && std::abs(row.pitch / pitch - 1) > 0.01) {
      section.reading().warn(row_section.path_of("pitch"),
                             fmt::format("{:g} m is used, but the MISES file has {:g} m.", row.pitch, pitch));
    }
  }
  return {std::move(table.points), fit};
}

/// By whichever kind of profile has more of the map's keys, so that a misspelt one gets the right advice.
bool is_design(Value& map) {
  const auto count = [&](const Keys& keys) {
    return std::count_if(keys.begin(), keys.end(),
                         [&](const Key& key) { return map.find(key.name) != nullptr; });
  };
  return map.find("file") == nullptr && count(keys::design()) > count(keys::outline());
}

}  // namespace

void read_blade(const Section& section, RowInput& row) {
  if (const auto profile = section.entry("profile")) {
    Value& value = profile->value;
    if (value.is_scalar() && lower_case(value.text) == "none") return;
    if (value.is_list()) {
      Value points = std::exchange(value, {.kind = Value::Kind::map, .key = value.key, .line = value.line});
      points.key = "points";
      value.items.push_back(std::move(points));
    }
    if (value.kind == Value::Kind::empty) {
      profile->refuse("a file's name, a list of [x, y], {axial_chord, inlet_angle, exit_angle} or none.");
    } else if (is_design(value)) {
      row.blade = read_design({*profile, keys::design()});
    } else {
      row.blade = read_outline(table_section(*profile, keys::outline()), section, row);
    }
  } else if (const auto sections = section.entry("sections")) {
    if (sections->value.is_list()) {
      row.blade = read_designs(*sections);
    } else {
      row.blade = read_loops(table_section(*sections, keys::sections()));
    }
  } else if (!section.attempted("profile") && !section.attempted("sections")) {
    section.fail(
        "profile",
        "missing. Give a `profile`, or `sections` for a 3D blade; `profile: none` is an empty passage.");
  }
}

}  // namespace bladerow::input
