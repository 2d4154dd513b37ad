#pragma once

#include <array>
#include <vector>

#include "physics/vortex_node.hpp"

namespace bladerow::cuda {

/// The vortex fields of a block's conserved variables. Throws MachineError.
std::vector<VortexValues> vortex_fields(const Block& block,
                                        const std::array<std::vector<double>, 5>& conserved, double gamma);

}  // namespace bladerow::cuda
