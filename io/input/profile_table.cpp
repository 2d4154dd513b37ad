#include <fmt/format.h>

#include <algorithm>

#include "io/input/point_order.hpp"
#include "io/input/readers.hpp"
#include "mesh/outline.hpp"

namespace bladerow::input {
namespace {

using Row = Table::Row;

const ColumnNames& profile_names() {
  static const ColumnNames names = {
      {"x",
       {"x_over_c", "x_over_cx", "x_over_chord", "x_axial", "axial", "x_coordinate", "x_coord", "abscissa"}},
      {"y",
       {"y_over_c", "y_over_cx", "y_over_chord", "pitchwise", "tangential", "y_coordinate", "y_coord",
        "ordinate"}},
      {"z", {}},
      {"r_theta", {"rt", "rtheta", "rth"}},
      {"x_upper", {"xu", "x_suction", "x_ss"}},
      {"x_lower", {"xl", "x_pressure", "x_ps"}},
      {"y_upper", {"yu", "upper", "y_suction", "y_ss"}},
      {"y_lower", {"yl", "lower", "y_pressure", "y_ps"}}};
  return names;
}

std::pair<std::size_t, std::size_t> coordinate_columns(const Table& table) {
  const auto x = table.column("x");
  const auto y = table.column("y");
  if (x && y && !table.steps_by(*x, 0) && !table.steps_by(*y, 0)) return {*x, *y};
  std::vector<std::size_t> columns = table.numeric;
  // A constant column before the last may be a z that comes first, and then x and y could be either way
  // round.
  if (columns.size() == 4 && table.steps_by(columns[0], 1) && table.steps_by(columns[3], 0))
    columns.pop_back();
  if (columns.size() == 3) {
    if (table.steps_by(columns[0], 1) && !table.steps_by(columns[2], 0)) columns.erase(columns.begin());
    std::erase_if(columns, [&](std::size_t column) { return table.steps_by(column, 0); });
  }
  if (columns.size() != 2) {
    table.fail(table.rows[0].line,
               fmt::format(
                   "the rows have {} numbers, and no header says which are x (axial) and y (pitchwise). Name "
                   "the columns in order with `columns`, such as `columns: [skip, x, y]`.",
                   table.numeric.size()));
  }
  const bool pair = table.numeric.size() == 2;
  const auto z = table.column("z");
  const auto arc = table.column("r_theta");
  if (x == columns[1] || (pair && y == columns[0]) || arc == columns[0]) std::swap(columns[0], columns[1]);
  // Either of x and z may be the axial one.
  const bool has_z = z == columns[0] || z == columns[1];
  if ((x != columns[0] && y != columns[1] && arc != columns[1]) || (x == columns[0] && has_z))
    table.warn_of_order(
        fmt::format("x (axial) in column {} and y in column {}", columns[0] + 1, columns[1] + 1));
  return {columns[0], columns[1]};
}

/// Drops a first row that counts the others. For Lednicer's two counts, gives the first surface's.
std::size_t take_counts(Table& table) {
  const Cell& first = Table::cell(table.rows[0], 0);
  const Cell& second = Table::cell(table.rows[0], 1);
  if (!first.is_whole() || !second.is_whole() || table.numeric.size() != 2) return 0;
  const double a = first.number.value_or(0);
  const double b = second.number.value_or(0);
  const auto others = static_cast<double>(table.rows.size() - 1);
  const bool lednicer = a >= 2 && b >= 2 && a + b == others;
  if (!lednicer && a != others) return 0;
  // A real point may happen to add up too, but it does not lie far outside the rest.
  const bool outside = std::all_of(table.rows.begin() + 1, table.rows.end(), [&](const Row& row) {
    return std::abs(Table::cell(row, 0).number.value_or(0)) < a / 2;
  });
  if (!outside && !(lednicer && table.rows[1].after_break)) return 0;
  table.rows.erase(table.rows.begin());
  return lednicer ? static_cast<std::size_t>(a) : 0;
}

/// Where a second surface starts, if the points jump back to run the same way again; 0 if they form a loop.
std::size_t second_surface(const std::vector<Vec2>& points) {
  std::size_t start = 1;
  for (std::size_t n = 2; n < points.size(); ++n) {
    if (norm(points[n] - points[n - 1]) > norm(points[start] - points[start - 1])) start = n;
  }
  const double as_given = norm(points[start] - points[start - 1]) + norm(points.back() - points[0]);
  const double turned = norm(points.back() - points[start - 1]) + norm(points[start] - points[0]);
  return turned < 0.25 * as_given ? start : 0;
}

/// The diagonal of the box round all points but one.
double size_without(const std::vector<Vec2>& points, std::size_t left_out) {
  Vec2 low = points[left_out == 0 ? 1 : 0];
  Vec2 high = low;
  for (std::size_t n = 0; n < points.size(); ++n) {
    if (n == left_out) continue;
    low = {std::min(low.x, points[n].x), std::min(low.y, points[n].y)};
    high = {std::max(high.x, points[n].x), std::max(high.y, points[n].y)};
  }
  return norm(high - low);
}

void refuse_stray_point(const Table& table, const std::vector<Vec2>& points) {
  Vec2 centre;
  for (const Vec2 point : points) centre = centre + (1 / static_cast<double>(points.size())) * point;
  const auto farthest = static_cast<std::size_t>(
      std::max_element(points.begin(), points.end(),
                       [&](Vec2 a, Vec2 b) { return norm(a - centre) < norm(b - centre); }) -
      points.begin());
  if (size_without(points, points.size()) > 3 * size_without(points, farthest)) {
    table.fail(table.rows[farthest % table.rows.size()].line,
               "this point lies far from all the others. Correct or delete it. If it counts the points, the "
               "count is "
               "wrong; if it parts two blades, keep one; if the section is a polygon, set `fit: linear`.");
  }
}

void refuse_wide_gap(const Table& table, const std::vector<Vec2>& points) {
  double longest = 0;
  for (std::size_t n = 1; n < points.size(); ++n)
    longest = std::max(longest, norm(points[n] - points[n - 1]));
  const double gap = norm(points.back() - points[0]);
  const double size = size_without(points, points.size());
  if (gap > 0.3 * size && gap > 2 * longest) {
    table.fail(
        table.rows.back().line,
        fmt::format("the outline ends {:.0f} % of its size away from its start, so a part of it seems to be "
                    "missing. Give both surfaces; if a straight side is meant, set `fit: linear`.",
                    100 * gap / size));
  }
}

/// MISES parts the blades of a tandem row, or a splitter, by a line of 999s.
void refuse_second_blade(const Table& table) {
  for (const Row& row : std::span(table.rows).first(table.rows.size() - 1)) {
    if (Table::cell(row, 0).number != 999 || Table::cell(row, 1).number != 999) continue;
    table.doubt(
        row.line,
        "a second blade starts after this line, as in a MISES file of a tandem or splitter row, but a "
        "profile is one blade. Keep one; for blades one behind the other, give each its own row.");
  }
}

/// The mesher would refuse it too, but does not know the lines.
void refuse_crossing(const Table& table, const std::vector<Vec2>& points, const std::vector<int>& lines) {
  const auto crossing = find_crossing(points);
  if (!crossing) return;
  const auto line = [&](Vec2 point) {
    return lines[std::ranges::min_element(points, {}, [&](Vec2 given) { return norm(given - point); }) -
                 points.begin()];
  };
  const auto [first, second] = std::minmax({line(crossing->first), line(crossing->second)});
  table.doubt(
      first,
      fmt::format("the outline crosses itself, between the points at this line and at line {}. List the "
                  "points in order round the blade, along one side and back along the other.",
                  second));
}

void append_points(std::vector<Vec2>& points, const Table& table, std::size_t x, std::size_t y) {
  for (const Row& row : table.rows) {
    points.push_back({table.value(row, x, Quantity::length), table.value(row, y, Quantity::length)});
  }
}

}  // namespace

ProfileTable parse_profile(const TableSource& source, bool polygon) {
  Table table(source, profile_names(), true);
  refuse_second_blade(table);
  ProfileTable profile = {.unit = &table.length_unit()};
  if (table.parameters.size() == 5 && table.parameters[4] > 0)
    profile.pitch = profile.unit->to_si(table.parameters[4]);

  std::vector<Vec2>& points = profile.points;
  std::size_t second = 0;
  const auto x_upper = table.column("x_upper") ? table.column("x_upper") : table.column("x");
  const auto y_upper = table.column("y_upper");
  const auto y_lower = table.column("y_lower");
  if (x_upper && y_upper && y_lower) {
    append_points(points, table, *x_upper, *y_upper);
    append_points(points, table, table.column("x_lower").value_or(*x_upper), *y_lower);
    table.warn_of_unused({x_upper, y_upper, y_lower, table.column("x_lower")});
  } else {
    if (table.rows.size() > 3) second = take_counts(table);
    const auto [x, y] = coordinate_columns(table);
    append_points(points, table, x, y);
    table.warn_of_unused({x, y});
  }
  if (points.size() < 3)
    table.fail(fmt::format("an outline needs at least 3 points, but there are {}.", points.size()));

  const bool curved = !polygon && points.size() >= 8;
  if (curved) refuse_stray_point(table, points);
  std::vector<int> lines(points.size());
  for (std::size_t n = 0; n < lines.size(); ++n) lines[n] = table.rows[n % table.rows.size()].line;
  if (second == 0 || norm(points[second] - points[0]) > norm(points[second] - points[second - 1])) {
    second = second_surface(points);
  }
  if (second > 0) {
    // Selig's order: from the far end of the first surface, so that any opening is at the trailing edge.
    const auto turn = static_cast<std::ptrdiff_t>(second);
    const auto [from, to] = points[0].x < points.back().x ? std::pair(std::ptrdiff_t{0}, turn)
                                                          : std::pair(turn, std::ssize(points));
    std::reverse(points.begin() + from, points.begin() + to);
    std::reverse(lines.begin() + from, lines.begin() + to);
  }
  if (curved) {
    put_in_order(table, points, lines);
    refuse_wide_gap(table, points);
  }
  refuse_crossing(table, points, lines);
  return profile;
}

}  // namespace bladerow::input
