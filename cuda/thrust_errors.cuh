#pragma once

#include <thrust/system_error.h>

#include <new>
#include <string>

#include "mesh/errors.hpp"

namespace bladerow::cuda {

/// Runs some work with Thrust, and turns its exceptions into a MachineError about `doing` something.
template <class Work>
auto with_thrust(const char* doing, const Work& work) {
  try {
    return work();
  } catch (const thrust::system_error& error) {
    throw MachineError(std::string("the GPU failed while ") + doing + ": " + error.what());
  } catch (const std::bad_alloc&) {
    throw MachineError(std::string("memory ran out while ") + doing + " on the GPU");
  }
}

}  // namespace bladerow::cuda
