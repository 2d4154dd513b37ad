#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "io/input/point_order.hpp"
#include "io/input/readers.hpp"
#include "io/input/text.hpp"

namespace bladerow::input {
namespace {

using Row = Table::Row;
using Rows = std::span<const Row>;

/// Where a sections file keeps what. It has either y and z, or r and one or two thetas.
struct SectionColumns {
  std::optional<std::size_t> section;
  std::size_t x = 0;
  std::size_t y_or_r = 0;
  std::size_t z_or_theta = 0;
  bool polar = false;
  std::optional<std::size_t> second_theta;
};

SectionColumns section_columns(const Table& table) {
  const auto section = table.column("section");
  const auto x = table.column("x");
  const auto y = table.column("y");
  const auto z = table.column("z");
  const auto r = table.column("r");
  const auto theta = table.column("theta1");
  if (r && theta && (x || z))
    return {section, x.value_or(z.value_or(0)), *r, *theta, true, table.column("theta2")};
  if (x && y && z) return {section, *x, *y, *z};

  const auto& n = table.numeric;
  const bool numbered = std::all_of(table.rows.begin(), table.rows.end(),
                                    [&](const Row& row) { return Table::cell(row, n[0]).is_whole(); });
  if (!x && !y && !z && !r && !theta) {
    table.warn_of_order(n.size() == 5   ? "section, x, r, theta1, theta2"
                        : n.size() == 4 ? "section, x, y, z"
                                        : "x, y, z");
    if (n.size() == 5 && numbered) return {n[0], n[1], n[2], n[3], true, n[4]};
    if (n.size() == 4 && numbered) return {n[0], n[1], n[2], n[3]};
    if (n.size() == 3) return {std::nullopt, n[0], n[1], n[2]};
  }
  table.fail(
      table.rows[0].line,
      "the columns are neither `section, x, r, theta1, theta2` nor `x, y, z`. Name them in a header, or in "
      "order with `columns`.");
}

template <class Starts>
std::vector<Rows> split_rows(Rows rows, Starts starts_section) {
  std::vector<Rows> sections;
  std::size_t first = 0;
  for (std::size_t n = 1; n <= rows.size(); ++n) {
    if (n < rows.size() && !starts_section(first, n)) continue;
    sections.push_back(rows.subspan(first, n - first));
    first = n;
  }
  return sections;
}

std::vector<Rows> split_by_label(const Table& table, std::size_t column) {
  const auto label = [&](const Row& row) {
    const Cell& cell = Table::cell(row, column);
    return cell.number ? fmt::format("{}", *cell.number) : std::string(cell.text);
  };
  // A spreadsheet may label only the first row of each.
  auto sections = split_rows(table.rows, [&](std::size_t first, std::size_t n) {
    return !label(table.rows[n]).empty() && label(table.rows[n]) != label(table.rows[first]);
  });
  std::set<std::string> seen;
  for (const Rows section : sections) {
    if (seen.insert(label(section[0])).second) continue;
    table.fail(section[0].line,
               fmt::format("section {} starts again here. Keep each section's rows together.",
                           shown(label(section[0]))));
  }
  return sections;
}

/// With no labels, a section ends where its loop closes, or else at a break in the rows, or else where z
/// changes.
std::vector<Rows> split_unlabelled(const Table& table, const SectionColumns& columns) {
  const Rows rows = table.rows;
  const auto same_in = [&](std::size_t column, const Row& a, const Row& b) {
    return Table::cell(a, column).number == Table::cell(b, column).number;
  };
  const auto same = [&](const Row& a, const Row& b) {
    return same_in(columns.x, a, b) && same_in(columns.y_or_r, a, b) && same_in(columns.z_or_theta, a, b);
  };
  const auto usable = [](const std::vector<Rows>& sections) {
    return sections.size() >= 2 &&
           std::all_of(sections.begin(), sections.end(), [](Rows s) { return s.size() >= 3; });
  };
  auto sections = split_rows(rows, [&](std::size_t first, std::size_t n) {
    return n > first + 3 && same(rows[n - 1], rows[first]) && !same(rows[n], rows[first]);
  });
  if (usable(sections) && same(sections.back().front(), rows.back())) return sections;
  sections = split_rows(rows, [&](std::size_t, std::size_t n) { return rows[n].after_break; });
  if (usable(sections)) return sections;
  const std::size_t height = columns.polar ? columns.y_or_r : columns.z_or_theta;
  sections = split_rows(
      rows, [&](std::size_t first, std::size_t n) { return !same_in(height, rows[first], rows[n]); });
  if (usable(sections)) return sections;
  table.fail(
      "cannot tell two or more sections apart. Add a `section` column, or leave an empty line between "
      "sections. For a single section, use `profile`.");
}

std::vector<Vec3> read_loop(const Table& table, Rows rows, const SectionColumns& columns, bool bent) {
  std::vector<Vec3> loop;
  std::vector<int> lines;
  const Unit& radian = *find_unit("rad");
  const auto add = [&](const Row& row, std::size_t last_column) {
    lines.push_back(row.line);
    const double x = table.value(row, columns.x, Quantity::length);
    const double second = table.value(row, columns.y_or_r, Quantity::length);
    if (!columns.polar) {
      loop.push_back({x, second, table.value(row, last_column, Quantity::length)});
      return;
    }
    if (second <= 0) table.fail(row.line, fmt::format("the radius is {} m, but must be above 0.", second));
    const double theta = table.value(row, last_column, radian);
    if (std::abs(theta - table.value(rows[0], columns.z_or_theta, radian)) > std::numbers::pi) {
      table.fail(row.line,
                 "the section wraps more than half way round the axis. Theta is read in radians; if it is "
                 "in degrees, head its columns `theta1_deg` and `theta2_deg`, or name them so in `columns`.");
    }
    loop.push_back({x, second * std::cos(theta), second * std::sin(theta)});
  };
  for (const Row& row : rows) add(row, columns.z_or_theta);
  if (columns.second_theta) {
    for (auto row = rows.rbegin(); row != rows.rend(); ++row) add(*row, *columns.second_theta);
  }
  if (loop.size() < 3) {
    table.fail(rows[0].line,
               fmt::format("the section that starts here has {} points, but needs at least 3.", loop.size()));
  }
  const auto one_way = [&](const auto& coordinate) {
    return std::ranges::is_sorted(loop, {}, coordinate) ||
           std::ranges::is_sorted(loop, std::greater{}, coordinate);
  };
  if (loop.size() >= 8 && one_way(&Vec3::x) &&
      (!bent || one_way([](const Vec3& point) { return std::hypot(point.y, point.z); }))) {
    table.fail(rows[0].line,
               "the section that starts here never turns back in x, so it has only one surface. Give "
               "both theta1 and theta2, or a whole loop.");
  }
  if (loop.size() >= 8) put_in_order(table, loop, lines);
  return loop;
}

double mean_height(const std::vector<Vec3>& loop, bool annular) {
  double sum = 0;
  for (const Vec3& point : loop) sum += annular ? std::hypot(point.y, point.z) : point.z;
  return sum / static_cast<double>(loop.size());
}

}  // namespace

std::vector<std::vector<Vec3>> parse_sections(const TableSource& source, bool annular, bool bent) {
  static const ColumnNames names = {
      {"section", {"section_number", "section_id", "sec", "profile", "station"}},
      {"x", {"axial"}},
      {"y", {}},
      {"z", {}},
      {"r", {"radius"}},
      {"theta1", {"theta", "theta_1", "theta_upper", "theta_u", "theta_ss", "theta_suction"}},
      {"theta2", {"theta_2", "theta_lower", "theta_l", "theta_ps", "theta_pressure"}}};
  const Table table(source, names);
  const SectionColumns columns = section_columns(table);
  if (columns.polar && !annular) {
    table.fail(
        "r and theta describe a blade in an annulus. Give `passage.hub` and `passage.casing`, or x, y, z "
        "loops.");
  }
  // A damaged row would otherwise show as sections that cannot be told apart.
  for (const Row& row : table.rows) {
    table.value(row, columns.x, Quantity::length);
    table.value(row, columns.y_or_r, Quantity::length);
    table.value(row, columns.z_or_theta, columns.polar ? Quantity::angle : Quantity::length);
  }
  table.warn_of_unused(
      {columns.section, columns.x, columns.y_or_r, columns.z_or_theta, columns.second_theta});
  const auto sections =
      columns.section ? split_by_label(table, *columns.section) : split_unlabelled(table, columns);
  if (sections.size() < 2)
    table.fail("there is one section, but a 3D blade needs at least two. For one, use `profile`.");

  std::vector<std::vector<Vec3>> loops;
  std::vector<double> heights;
  for (const Rows rows : sections) {
    loops.push_back(read_loop(table, rows, columns, bent));
    heights.push_back(mean_height(loops.back(), annular));
  }
  if (bent) return loops;
  const double direction = heights.back() < heights.front() ? -1 : 1;
  for (std::size_t n = 1; n < loops.size(); ++n) {
    if (direction * (heights[n] - heights[n - 1]) > 0) continue;
    table.fail(
        sections[n][0].line,
        fmt::format(
            "this section's mean {} is {:.6g} m and the last one's {:.6g} m, which is out of order. List "
            "them from hub to tip, with x axial; `columns` can rename the axes.",
            annular ? "radius" : "z", heights[n], heights[n - 1]));
  }
  if (direction < 0) std::reverse(loops.begin(), loops.end());
  return loops;
}

bool doubles_back(const std::vector<Vec2>& line, Vec2 next) {
  if (line.empty()) return false;
  const Vec2 step = next - line.back();
  const Vec2 before = line.size() > 1 ? line.back() - line[line.size() - 2] : Vec2{};
  const bool advances = step.x * before.x > 0;
  return step == Vec2{} || (!advances && dot(step, before) < -0.5 * norm(step) * norm(before));
}

std::vector<Vec2> parse_annulus_line(const TableSource& source, bool* turned_round) {
  static const ColumnNames names = {{"x", {"axial"}}, {"r", {"radius", "radial"}}, {"y", {}}, {"z", {}}};
  const Table table(source, names);
  const auto z = table.column("z");
  auto x = table.column("x") ? table.column("x") : z;
  auto r = table.column("r");
  std::optional<std::size_t> across;  // the other part of the radius, of a line in space
  // Some programs have their axis along z, so only a level z, or the user's word, shows that x is axial.
  if (!r && !source.lenient && x != z && table.column("y") && z &&
      (table.steps_by(*z, 0) || !source.columns.empty())) {
    r = table.column("y");
    across = z;
  } else if (!x || !r) {
    const auto& n = table.numeric;
    const bool flat = n.size() == 3 && table.steps_by(n[2], 0);
    const std::string unnamed = fmt::format(
        "the rows have {} numbers, and no header says which are x and r. Name "
        "the columns in order with `columns`, such as `columns: [x, r, skip]`, or `[x, y, z]` for a line in "
        "space.",
        n.size());
    if (n.size() != 2 && !flat) table.fail(table.rows[0].line, unnamed);
    const bool unnamed_third = flat && (table.headings.empty() || z == n[2] || (!x && !r));
    if (unnamed_third && Table::cell(table.rows[0], n[2]).number != 0)
      table.doubt(table.rows[0].line, unnamed);
    const bool swapped = r == n[0] || x == n[1];
    if (!x && !r) table.warn_of_order("x, r");
    x = n[swapped ? 1 : 0];
    r = n[swapped ? 0 : 1];
  }
  table.warn_of_unused({x, r, across});

  std::vector<Vec2> line;
  for (const Row& row : table.rows) {
    Vec2 point = {table.value(row, *x, Quantity::length), table.value(row, *r, Quantity::length)};
    if (across) point.y = std::hypot(point.y, table.value(row, *across, Quantity::length));
    if (point.y < 0)
      table.fail(row.line,
                 fmt::format("the radius is {} m, but must be above 0, or 0 on the axis.", point.y));
    // A flat nose or tail meets the axis at the x of its rim.
    if (!line.empty() && point.x == line.back().x && std::min(point.y, line.back().y) == 0) {
      line.back().y = std::max(point.y, line.back().y);
      continue;
    }
    if (!line.empty() && point == line.back()) continue;
    if (doubles_back(line, point)) {
      table.fail(
          row.line,
          fmt::format(
              "x is {} m after {} m, where the line doubles back. Sort the rows in the order of the flow.",
              point.x, line.back().x));
    }
    line.push_back(point);
  }
  const bool falls =
      line.size() > 1 && std::ranges::adjacent_find(line, std::less_equal{}, &Vec2::x) == line.end();
  if (falls) std::ranges::reverse(line);
  if (turned_round != nullptr) *turned_round = falls;
  return line;
}

}  // namespace bladerow::input
