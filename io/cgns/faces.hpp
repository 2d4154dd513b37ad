#pragma once

#include <array>
#include <string>
#include <vector>

#include "mesh/block.hpp"

// The pieces into which a block's boundary is divided. Together they cover each face once.
namespace bladerow::cgns {

/// The first and last node (i, j, k) of a piece, counted from 0.
struct NodeRange {
  std::array<int, 3> first{};
  std::array<int, 3> last{};
};

struct Patch {
  std::string name;
  std::string family;  ///< Inlet, Outlet, MixingPlane, Blade, Hub or Casing
  NodeRange range;
};

/// A piece of face j = 0, and the piece of face j = nj - 1 that is a pitch further on.
struct PitchwisePair {
  std::string name;
  NodeRange low;
  NodeRange high;
};

std::vector<Patch> patches_of(const Mesh& mesh, std::size_t row);
std::vector<PitchwisePair> pitchwise_pairs_of(const Block& block);

}  // namespace bladerow::cgns
