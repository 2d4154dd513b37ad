#pragma once

#include <string>

#include "src/solver/backend.hpp"

namespace bladerow {

/// The row, node, position and variable at which the flow broke down between two states one step apart on a
/// level: of the nodes that are no longer a gas, the one that was furthest from its neighbours. With several
/// ranks all must call it, and all get the same text.
std::string breakdown_place(const Problem& problem, int level, const std::vector<RowState>& before,
                            const std::vector<RowState>& after);

}  // namespace bladerow
