#pragma once

#include <vector>

#include "physics/vortex_node.hpp"
#include "src/post/fields.hpp"

namespace bladerow {

/// Vorticity, Q, lambda2, the pressure Laplacian and the density gradient at every node of a row.
/// Processor::gpu means the CPU in a build without CUDA.
std::vector<VortexValues> vortex_fields(const Solution& solution, std::size_t row, Processor processor);

}  // namespace bladerow
