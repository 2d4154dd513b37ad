#pragma once

#include <memory>

#include "cuda/kernel_choice.hpp"
#include "src/solver/backend.hpp"
#include "tests/kernels/shim.hpp"

namespace bladerow::test {

struct ShimOptions {
  cuda::KernelChoice kernels;
  bool single = false;
  cuda::Queue queue;             ///< its dropped barrier is in the interior pass
  int dropped_line_barrier = 0;  ///< the same for the kernels that work on the ends' lines
  int runs = 1;  ///< of planes, in which the fused kernel takes a 3D step, as on several ranks
};

/// The CUDA backend with the shim in place of a card. Only the monitors' sums, which are CUB's, differ.
std::unique_ptr<Backend> make_shim_backend(const Problem& problem, const ShimOptions& options);

}  // namespace bladerow::test
