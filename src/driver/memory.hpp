#pragma once

#include "src/driver/solve_case.hpp"

namespace bladerow {

/// Bytes on this machine and on this process's GPU.
struct MemoryNeed {
  double host = 0;
  double device = 0;

  bool fits() const;
};

/// For a whole run. It takes a few milliseconds and little memory, however large the mesh.
MemoryNeed memory_needed(const Case& setup, const BackendChoice& choice, const BackendOptions& options = {});

/// Throws InputError, giving the size needed, unless it fits. Call it before meshing.
void require_memory(const Case& setup, const MemoryNeed& need);

}  // namespace bladerow
