#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/input/case_parts.hpp"
#include "io/input/limits.hpp"
#include "io/input/readers.hpp"
#include "io/input/text.hpp"
#include "mesh/h_mesh.hpp"

namespace bladerow::input {
namespace {

using Kind = Value::Kind;

/// All zero if they cannot be read.
Shape read_nodes(const Entry& entry, bool has_walls) {
  const std::size_t axes = entry.value.items.size();
  if (!entry.value.is_list() || axes < 2 || axes > 3) {
    entry.refuse("two or three node counts with commas between them, such as [151, 49, 49].");
    return {};
  }
  std::array<int, 3> counts = {0, 0, 1};
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const Key count = {.type = Key::Type::whole, .range = {axis == 2 ? 1.0 : 3.0, limits::nodes_along_axis}};
    counts[axis] = static_cast<int>(entry.item(axis).number(count).value_or(0));
  }
  const Shape shape = {counts[0], counts[1], counts[2]};
  if (shape.nodes() == 0) return {};
  if (shape.nk > 1 && !has_walls) {
    entry.fail(
        "three counts mean 3D, but the case has no endwalls. Give `passage.span`, or `passage.hub` and "
        "`passage.casing`; or two counts for 2D.");
  } else if (shape.nk == 1 && entry.reading.annular) {
    entry.fail("two counts mean a 2D cascade, but the passage is an annulus. Add a spanwise count.");
  } else {
    return shape;
  }
  return {};
}

Shape read_mesh(const Section& section, bool has_walls, bool has_splitters, bool nodes_used) {
  MeshInput& mesh = section.reading().result.mesh;
  mesh.upstream = section.number("upstream").value_or(mesh.upstream);
  mesh.downstream = section.number("downstream").value_or(mesh.downstream);
  mesh.y_plus = section.number("y_plus");
  Shape shape = has_walls ? Shape{151, 49, 49} : Shape{209, 65, 1};
  if (section.reading().result.viscous()) shape = has_walls ? Shape{161, 57, 65} : Shape{241, 97, 1};
  if (has_splitters) shape = {shape.ni + 32, (shape.nj - 1) * 3 / 2 / 16 * 16 + 1, std::max(shape.nk - 8, 1)};
  if (const auto nodes = section.entry("nodes")) {
    const Shape given = read_nodes(*nodes, has_walls);
    // A stored case has the default written in.
    if (!nodes_used && given != shape)
      section.reading().warn("mesh.nodes",
                             "not used, since every row has its own. Change rows.0.nodes and so on.");
    return given;
  }
  Value& list = section.value().add("nodes", Kind::list);
  for (const int count : {shape.ni, shape.nj, shape.nk}) {
    if (count > 1) list.add("", Kind::scalar, std::to_string(count));
  }
  return shape;
}

MeasuredSeries read_series(const Entry& entry) {
  const Section section = table_section(entry, keys::measured());
  if (!section.has("label")) {
    const Value* file = section.value().find("file");
    const std::string stem = file != nullptr ? std::filesystem::path(file->text).stem().string() : "";
    section.value().add("label", Kind::scalar, trimmed(stem).empty() ? "measured" : excerpt(stem)).quoted =
        true;
  }
  MeasuredSeries series = {.label = section.text("label").value_or("")};
  section.read_table([&](const TableSource& source) { series.points = parse_measured(source); });
  const auto span = section.number("span");
  for (MeasuredPoint& point : series.points) {
    if (!point.span) point.span = span;
  }
  return series;
}

/// A linear cascade and an annulus space and move their blades by different keys.
void check_spacing_keys(const Section& section, const RowInput& row) {
  const auto refuse = [&](const char* key, const char* message) {
    if (section.has(key)) section.fail(key, message);
  };
  if (section.reading().annular) {
    refuse("pitch",
           "in an annulus the pitch changes with radius and follows from `blade_count`. Give that alone.");
    refuse("blade_speed", "a row in an annulus takes `rpm` instead.");
    if (!section.attempted("blade_count") && row.blade_count == 0)
      section.fail("blade_count", "missing. Give the number of blades in the row.");
    return;
  }
  refuse("blade_count",
         "a linear cascade takes `pitch` alone. For an annulus, give `passage.hub` and `passage.casing`.");
  refuse("rpm",
         "a linear cascade takes `blade_speed`. For an annulus, give `passage.hub` and `passage.casing`.");
  if (!section.attempted("pitch") && !section.has("blade_count") && row.pitch == 0) {
    section.fail("pitch", "missing. Give the distance from one blade to the next, such as 57.5 mm.");
  }
}

/// What needs a span. A 3D case on a 2D mesh is a quick look at its section, and only gets a warning.
void drop_spanwise_keys(const Section& section, RowInput& row, bool has_walls) {
  if (section.has("sections")) {
    section.fail("sections", "a 3D blade needs a `passage` and three node counts. In 2D, give a `profile`.");
  }
  for (const auto& [key, value] : {std::pair{"lean", std::exchange(row.lean, 0)},
                                   {"compound_lean", std::exchange(row.compound_lean, 0)},
                                   {"sweep", std::exchange(row.sweep, 0)},
                                   {"tip_gap", std::exchange(row.tip_gap, {}).mean()},
                                   {"hub_gap", std::exchange(row.hub_gap, {}).mean()}}) {
    if (value == 0) continue;
    if (has_walls) {
      section.reading().warn(section.path_of(key), "not used on a 2D mesh.");
    } else {
      section.fail(key,
                   "a 2D cascade has no span. Give `passage.span` and three node counts, or remove the key.");
    }
  }
}

Gap read_gap(const Section& section, const char* key) {
  const auto entry = section.entry(key);
  if (!entry) return {};
  const Key length = {.type = Key::Type::number, .quantity = Quantity::length, .range = {0, 1e6}};
  if (!entry->value.is_list()) return {entry->number(length).value_or(0)};
  if (entry->value.items.size() != 2) {
    entry->refuse("one length, or two for the leading and the trailing edge, such as [0.5 mm, 0.3 mm].");
    return {};
  }
  const auto leading = entry->item(0).number(length);
  const auto trailing = entry->item(1).number(length);
  if (!leading || !trailing) return {};
  if (std::max(*leading, *trailing) > 20 * std::min(*leading, *trailing))
    entry->fail("the cells in a gap cannot close up. Give one end at least a twentieth of the other.");
  return {*leading, *trailing};
}

RowInput read_row(const Section& section, std::size_t index, Shape nodes, bool has_walls) {
  RowInput row;
  row.name = section.text("name").value_or(fmt::format("row{}", index + 1));
  row.pitch = section.number("pitch").value_or(0);
  row.blade_count = section.whole("blade_count").value_or(0);
  row.speed = section.number(section.reading().annular ? "rpm" : "blade_speed").value_or(0);
  row.tip_gap = read_gap(section, "tip_gap");
  row.hub_gap = read_gap(section, "hub_gap");
  row.restagger = section.number("restagger").value_or(0);
  row.lean = section.number("lean").value_or(0);
  row.sweep = section.number("sweep").value_or(0);
  row.axial_offset = section.number("axial_offset").value_or(0);
  if (section.word("trailing_edge") == "as_given") row.trailing_edge = TrailingEdge::as_given;
  const auto own_nodes = section.entry("nodes");
  row.nodes = own_nodes ? read_nodes(*own_nodes, has_walls) : nodes;
  read_blade(section, row);
  read_shape(section, row);
  if (const auto list = section.entry("splitters")) read_splitters(*list, row);
  // With no blade any sector will do.
  if (section.reading().annular && row.blade_count == 0 && section.has("profile") &&
      std::holds_alternative<std::monostate>(row.blade)) {
    row.blade_count = 36;
  }
  check_spacing_keys(section, row);
  read_walls(section, row);
  if (row.nodes.nk == 1) drop_spanwise_keys(section, row, has_walls);

  if (const auto measured = section.entry("measured")) {
    if (!measured->value.is_list()) row.measured.push_back(read_series(*measured));
    for (std::size_t n = 0; measured->value.is_list() && n < measured->value.items.size(); ++n) {
      row.measured.push_back(read_series(measured->item(n)));
    }
  }
  return row;
}

void check_rows_together(Reading& reading) {
  const std::vector<RowInput>& rows = reading.result.rows;
  double nodes = 0;
  std::string largest;
  std::size_t most = 0;
  std::set<std::string> names;
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const std::string path = fmt::format("rows.{}", n);
    const Shape shape = rows[n].nodes;
    const std::string key = reading.result.nodes_key(n);
    if (!names.insert(rows[n].name).second) {
      reading.fail(path + ".name",
                   shown(rows[n].name) + " is also an earlier row's name. Give each its own.");
    }
    if (shape.ni > 0 && shape.ni < fewest_axial_nodes &&
        !std::holds_alternative<std::monostate>(rows[n].blade)) {
      reading.fail(key,
                   fmt::format("{} axial nodes are too few for the blade of {}, which needs at least {}.",
                               shape.ni, shown(rows[n].name), fewest_axial_nodes));
    }
    if (shape.nk > 0 && rows[0].nodes.nk > 0 && (shape.nk == 1) != (rows[0].nodes.nk == 1)) {
      reading.fail(key, "one row is 2D and another 3D. Give all of them two node counts, or all three.");
    }
    nodes += static_cast<double>(shape.nodes());
    if (shape.nodes() > most) largest = key;
    most = std::max(most, shape.nodes());
  }
  if (nodes > limits::nodes) {
    reading.fail(largest,
                 fmt::format("the mesh has {:.0f} nodes, over the limit of {:.0f}, and would need about "
                             "{:.0f} GB of memory. Use fewer nodes.",
                             nodes, limits::nodes, nodes * 200e-9));
  }
}

}  // namespace

void read_geometry(const Section& top) {
  Reading& reading = top.reading();
  const bool has_walls =
      top.has("passage") ? read_passage(top.section("passage", keys::passage())) : top.attempted("passage");
  Value* given_rows = top.value().find("rows");
  const auto any_row = [&](const char* key, bool has) {
    return given_rows != nullptr && std::ranges::any_of(given_rows->items, [&](Value& row) {
             return (row.find(key) != nullptr) == has;
           });
  };
  const Shape nodes = read_mesh(top.section("mesh", keys::mesh()), has_walls, any_row("splitters", true),
                                any_row("nodes", false));
  const auto list = top.entry("rows");
  if (!list) return;
  const std::size_t count = list->value.items.size();
  if (!list->value.is_list() || count == 0 || count > limits::rows) {
    list->refuse(fmt::format("a list of 1 to {} rows. Start each with a dash, as in `- pitch: 57.5 mm`.",
                             limits::rows));
    return;
  }
  std::vector<RowInput>& rows = reading.result.rows;
  for (std::size_t n = 0; n < count; ++n)
    rows.push_back(read_row({list->item(n), keys::row()}, n, nodes, has_walls));
  check_rows_together(reading);
  settle_passage(reading);
  if (rows[0].nodes.nk > 1 && reading.result.passage.avdr != 1) {
    reading.fail("passage.avdr",
                 "this is for a 2D cascade; in 3D the endwalls set the contraction. Remove it, or give two "
                 "node counts.");
  }
  if (rows[0].nodes.nk == 1 && reading.result.passage.span) {
    reading.warn("passage.span",
                 "not used, since two node counts mean 2D. The mass flow is per metre of span.");
    reading.result.passage.span.reset();
  }
}

}  // namespace bladerow::input
