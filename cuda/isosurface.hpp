#pragma once

#include "mesh/tetrahedra.hpp"

namespace bladerow::cuda {

/// The level surface of a field whose values are on the host. Throws MachineError.
CutSurface cut_surface(const LevelField& field);

}  // namespace bladerow::cuda
