#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/case.hpp"
#include "io/input/table.hpp"
#include "mesh/blade_input.hpp"

// One reader for each kind of table. Lengths come back in metres.
namespace bladerow::input {

struct ProfileTable {
  std::vector<Vec2> points;     ///< in order round the section
  std::optional<double> pitch;  ///< from a MISES file
  const Unit* unit = nullptr;   ///< that the lengths were taken to be in
};

/// A loop of x, y; two surfaces, one after the other or side by side; or a Selig, Lednicer or MISES file.
/// `polygon` allows the long sides that in a curved outline would mean a stray point or a missing part.
ProfileTable parse_profile(const TableSource& source, bool polygon);

/// One Cartesian loop for each section, hub first. In a `bent` passage they are left in the file's order.
std::vector<std::vector<Vec3>> parse_sections(const TableSource& source, bool annular, bool bent = false);

/// A hub or casing line as x, r. One whose x falls all the way is `turned_round`.
std::vector<Vec2> parse_annulus_line(const TableSource& source, bool* turned_round = nullptr);

/// Whether a blade of loops between these walls is placed by meridional distance, and not by x.
bool is_bent(const std::vector<Vec2>& hub, const std::vector<Vec2>& casing);

/// Whether a point repeats the end of such a line, or goes back along it.
bool doubles_back(const std::vector<Vec2>& line, Vec2 next);

/// Ratios refer to the totals in `inlet`. With `extend`, a table that stops short of a wall holds its end
/// value up to it. Columns that were left unread are added to `warnings`.
InletProfile parse_inlet_profile(const TableSource& source, const InletInput& inlet, bool extend,
                                 std::vector<std::string>& warnings);

/// Span and static pressure, by the same rules. A ratio refers to the inlet's total pressure.
std::vector<Vec2> parse_outlet_profile(const TableSource& source, double total_pressure, bool extend,
                                       std::vector<std::string>& warnings);

/// Readings on a blade. A row whose reading is empty is a dead tap, and is left out.
std::vector<MeasuredPoint> parse_measured(const TableSource& source);

}  // namespace bladerow::input
