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

std::vector<double> read_distribution(const Section& section, const char* name, Quantity quantity,
                                      Range range) {
  constexpr std::size_t most = 1000;
  const auto entry = section.entry(name);
  if (!entry) return {};
  const Key key = {.type = Key::Type::number, .quantity = quantity, .range = range};
  if (!entry->value.is_list()) return {entry->number(key).value_or(0)};
  std::vector<double> values;
  if (entry->value.items.empty() || entry->value.items.size() > most) {
    entry->refuse(
        fmt::format("one value, or a list of up to {} from the leading to the trailing edge.", most));
    return values;
  }
  for (std::size_t n = 0; n < entry->value.items.size(); ++n)
    values.push_back(entry->item(n).number(key).value_or(0));
  return values;
}

EdgePlace read_edge(const Section& section, const std::string& edge) {
  const bool radial = section.has(edge + "_r");
  if (!section.attempted(edge + "_r") && !section.attempted(edge + "_x"))
    section.fail(fmt::format("give the {0} edge's place, as {0}_x or {0}_r.", edge));
  return {radial, section.number(edge + (radial ? "_r" : "_x")).value_or(0)};
}

StackedCambers read_cambers(const Entry& list) {
  StackedCambers stack;
  if (!list.reading.annular)
    list.fail("sections of `angles` need an annulus. Give `passage.hub` and `passage.casing`.");
  for (std::size_t n = 0; n < list.value.items.size(); ++n) {
    const Section section(list.item(n), keys::camber_design());
    const auto span = section.number("span");
    if (list.value.items.size() > 1 && !section.attempted("span")) {
      section.fail("span", "missing. Give each section's fraction of the span, from the hub.");
    } else if (span && n > 0 && *span <= stack.back().span) {
      section.fail(
          "span", fmt::format("{} follows {}. List the sections from hub to tip.", *span, stack.back().span));
    }
    stack.push_back({span.value_or(-1), read_edge(section, "leading"), read_edge(section, "trailing"),
                     read_distribution(section, "angles", Quantity::angle, {-85, 85}),
                     read_distribution(section, "thickness", Quantity::length, {0, 1e6, true}),
                     section.number("leading_theta"), section.number("trailing_theta").value_or(0)});
  }
  return stack;
}

StackedLoops read_loops(const Section& section) {
  StackedLoops stack = {.fit = read_fit(section)};
  const bool annular = section.reading().annular;
  section.read_table([&](const TableSource& source) {
    stack.loops = parse_sections(source, annular, section.reading().result.passage.bent);
  });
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

/// By whichever kind has more of the map's keys, so that a misspelt one gets the right advice.
bool is_rather(Value& map, const Keys& kind, const Keys& other) {
  const auto count = [&](const Keys& keys) {
    return std::count_if(keys.begin(), keys.end(),
                         [&](const Key& key) { return map.find(key.name) != nullptr; });
  };
  return map.find("file") == nullptr && count(kind) > count(other);
}

BladeInput read_sections(const Entry& sections) {
  if (!sections.value.is_list()) return read_loops(table_section(sections, keys::sections()));
  if (!sections.value.items.empty() &&
      is_rather(sections.value.items[0], keys::camber_design(), keys::stacked_design()))
    return read_cambers(sections);
  return read_designs(sections);
}

}  // namespace

void read_splitters(const Entry& list, RowInput& row) {
  const std::size_t count = list.value.items.size();
  if (!list.value.is_list() || count > most_splitters) {
    return list.refuse(fmt::format(
        "a list of up to {}, such as [{{start: 0.3}}] or [{{sections: splitter.csv}}].", most_splitters));
  }
  for (std::size_t n = 0; n < count; ++n) {
    const Section section(list.item(n), keys::splitter());
    SplitterInput& splitter = row.splitters.emplace_back();
    splitter.start = section.number("start").value_or(0);
    splitter.position =
        section.number("position").value_or(static_cast<double>(n + 1) / static_cast<double>(count + 1));
    if (const auto sections = section.entry("sections")) {
      splitter.blade = read_sections(*sections);
      if (section.has("position"))
        section.fail("position",
                     "a splitter with its own sections is placed as they give it. Remove the key.");
      if (std::holds_alternative<StackedDesigns>(splitter.blade))
        sections->fail(
            "these sections have no place in the passage. Give a file, sections of `angles`, or `start`.");
      if (row.nodes.nk == 1)
        sections->fail("a 3D splitter needs a `passage` and three node counts. In 2D, give `start`.");
    } else if (!section.attempted("start") && !section.attempted("sections")) {
      section.fail("give its own `sections`, or a `start` at which to cut the main blade back.");
    }
  }
  if (count > 0 && std::holds_alternative<std::monostate>(row.blade) && list.reading.faults.empty())
    list.fail("a row with no blade can have no splitters.");
  if (const auto fewest = static_cast<int>(4 * count + 5);
      count > 0 && row.nodes.nj > 0 && row.nodes.nj < fewest)
    list.fail(fmt::format("{} pitchwise nodes are too few for {} passages. Give at least {}.", row.nodes.nj,
                          count + 1, fewest));
}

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
    } else if (is_rather(value, keys::design(), keys::outline())) {
      row.blade = read_design({*profile, keys::design()});
    } else {
      row.blade = read_outline(table_section(*profile, keys::outline()), section, row);
    }
  } else if (const auto sections = section.entry("sections")) {
    row.blade = read_sections(*sections);
  } else if (!section.attempted("profile") && !section.attempted("sections")) {
    section.fail(
        "profile",
        "missing. Give a `profile`, or `sections` for a 3D blade; `profile: none` is an empty passage.");
  }
}

}  // namespace bladerow::input
