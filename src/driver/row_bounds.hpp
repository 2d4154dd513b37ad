#pragma once

#include "io/case.hpp"
#include "mesh/row_layout.hpp"

namespace bladerow {

/// The inlet, each mixing plane and the outlet, as in RowLayout. A mixing plane is square to the passage
/// where there is room, and else follows the edges on either side. Throws InputError, naming the key, if the
/// rows overlap or the walls stop short.
std::vector<Polyline> row_bounds(const Case& setup, const FlowPath& path,
                                 const std::vector<RowGeometry>& rows);

}  // namespace bladerow
