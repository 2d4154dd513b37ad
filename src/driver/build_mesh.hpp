#pragma once

#include <string>
#include <vector>

#include "io/case.hpp"
#include "mesh/block_plan.hpp"
#include "mesh/row_layout.hpp"

namespace bladerow {

struct BuiltMesh {
  Mesh mesh;
  std::vector<std::string> notes;     ///< what was done to the blades: the fit's deviation, any cusp
  std::vector<std::string> warnings;  ///< what may spoil the answer
};

/// A mesh before its points are made. It is light, so every MPI rank can hold it and fill only its own slab,
/// with fill_block(blocks[row], first_i, count).
struct MeshPlan {
  std::vector<BlockPlan> blocks;
  std::vector<RowGeometry> rows;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::vector<std::string> blade_warnings;  ///< those of them that are not about the cells
};

/// Throws as build_mesh does.
MeshPlan plan_mesh(const Case& setup);

/// Case to geometry to mesh. Throws InputError, naming the key, for a blade that cannot be meshed.
BuiltMesh build_mesh(const Case& setup);

}  // namespace bladerow
