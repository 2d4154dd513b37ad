#pragma once

#include "io/case.hpp"
#include "mesh/row_layout.hpp"

namespace bladerow {

/// The distance along x from a row's blade, as it was given, to the next row or the end of a wall.
double room_behind(const Case& setup, const FlowPath& path, const std::vector<RowGeometry>& rows,
                   std::size_t row);

/// The inlet, each mixing plane and the outlet, as in RowLayout. A mixing plane is square to the passage
/// where there is room, and else follows the edges on either side. Throws InputError, naming the key, if the
/// rows overlap or the walls stop short.
std::vector<Polyline> row_bounds(const Case& setup, const FlowPath& path,
                                 const std::vector<RowGeometry>& rows);

}  // namespace bladerow
