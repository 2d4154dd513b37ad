#pragma once

#include <array>
#include <vector>

#include "mesh/tetrahedra.hpp"
#include "physics/vortex_node.hpp"

namespace bladerow::cuda {

/// The vortex fields of a block's conserved variables. Throws MachineError.
std::vector<VortexValues> vortex_fields(const Block& block,
                                        const std::array<std::vector<double>, 5>& conserved, double gamma);

/// The level surface of a field whose values are on the host. Throws MachineError.
CutSurface cut_surface(const LevelField& field);

}  // namespace bladerow::cuda
