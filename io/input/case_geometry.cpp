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
    if (point.y < 0 || (!line.empty() && point.x <= line.back().x)) {
      list.item(line.size())
          .fail(fmt::format("x is {} m and r is {} m. Each x must be greater than the last, and "
                            "each r above 0, or 0 on the axis.",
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
  section.read_table([&](const TableSource& source) { line = parse_annulus_line(source); });
  const double scale = section.number("scale").value_or(1);
  for (Vec2& point : line) point = scale * point;
  return line;
}

/// Gives whether the case means to have endwalls.
bool read_passage(const Section& section) {
  Reading& reading = section.reading();
  PassageInput& passage = reading.result.passage;
  passage.span = section.number("span");
  passage.avdr = section.number("avdr").value_or(passage.avdr);
  if (const auto hub = section.entry("hub")) passage.hub = read_annulus_line(*hub);
  if (const auto casing = section.entry("casing")) passage.casing = read_annulus_line(*casing);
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

Shape read_mesh(const Section& section, bool has_walls) {
  MeshInput& mesh = section.reading().result.mesh;
  mesh.upstream = section.number("upstream").value_or(mesh.upstream);
  mesh.downstream = section.number("downstream").value_or(mesh.downstream);
  mesh.y_plus = section.number("y_plus");
  if (const auto nodes = section.entry("nodes")) return read_nodes(*nodes, has_walls);
  Shape shape = has_walls ? Shape{151, 49, 49} : Shape{209, 65, 1};
  if (section.reading().result.viscous()) shape = has_walls ? Shape{161, 57, 65} : Shape{241, 97, 1};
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
    if (!section.attempted("blade_count"))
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
  for (const auto& [key, value] : {std::pair{"lean", &row.lean},
                                   {"compound_lean", &row.compound_lean},
                                   {"sweep", &row.sweep},
                                   {"tip_gap", &row.tip_gap}}) {
    if (std::exchange(*value, 0) == 0) continue;
    if (has_walls) {
      section.reading().warn(section.path_of(key), "not used on a 2D mesh.");
    } else {
      section.fail(key,
                   "a 2D cascade has no span. Give `passage.span` and three node counts, or remove the key.");
    }
  }
}

RowInput read_row(const Section& section, std::size_t index, Shape nodes, bool has_walls) {
  RowInput row;
  row.name = section.text("name").value_or(fmt::format("row{}", index + 1));
  row.pitch = section.number("pitch").value_or(0);
  row.blade_count = section.whole("blade_count").value_or(0);
  row.speed = section.number(section.reading().annular ? "rpm" : "blade_speed").value_or(0);
  row.tip_gap = section.number("tip_gap").value_or(0);
  row.lean = section.number("lean").value_or(0);
  row.sweep = section.number("sweep").value_or(0);
  row.axial_offset = section.number("axial_offset").value_or(0);
  if (section.word("trailing_edge") == "as_given") row.trailing_edge = TrailingEdge::as_given;
  const auto own_nodes = section.entry("nodes");
  row.nodes = own_nodes ? read_nodes(*own_nodes, has_walls) : nodes;
  read_blade(section, row);
  read_shape(section, row);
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
    const std::string key = reading.result.places.contains(path + ".nodes") ? path + ".nodes" : "mesh.nodes";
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
  const Shape nodes = read_mesh(top.section("mesh", keys::mesh()), has_walls);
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
