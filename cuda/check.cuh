#pragma once

#include <cuda_runtime.h>

#include <string>

#include "mesh/errors.hpp"

namespace bladerow::cuda {

/// Throws MachineError if a runtime call failed while `doing` something.
inline void check(cudaError_t status, const char* doing) {
  if (status != cudaSuccess) {
    throw MachineError(std::string("the GPU failed while ") + doing + ": " + cudaGetErrorString(status));
  }
}

}  // namespace bladerow::cuda
