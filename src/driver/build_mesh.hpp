#pragma once

#include <string>
#include <vector>

#include "io/case.hpp"
#include "mesh/block.hpp"

namespace bladerow {

struct BuiltMesh {
  Mesh mesh;
  std::vector<std::string> notes;     ///< what was done to the blades: the fit's deviation, any cusp
  std::vector<std::string> warnings;  ///< what may spoil the answer
};

/// Case to geometry to mesh. Throws InputError, naming the key, for a blade that cannot be meshed.
BuiltMesh build_mesh(const Case& setup);

}  // namespace bladerow
