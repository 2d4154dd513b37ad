#pragma once

#include <string>
#include <vector>

#include "io/case.hpp"
#include "io/input/table.hpp"

// Tables of flow.
namespace bladerow::input {

/// Ratios refer to the totals in `inlet`. With `extend`, a table that stops short of a wall holds its end
/// value up to it. Columns that were left unread are added to `warnings`.
InletProfile parse_inlet_profile(const TableSource& source, const InletInput& inlet, bool extend,
                                 std::vector<std::string>& warnings);

/// Readings on a blade. A row whose reading is empty is a dead tap, and is left out.
std::vector<MeasuredPoint> parse_measured(const TableSource& source);

}  // namespace bladerow::input
