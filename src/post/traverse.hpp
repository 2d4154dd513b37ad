#pragma once

#include <functional>
#include <vector>

#include "io/solution.hpp"

// Where the surfaces of output.traverses cut the mesh.
namespace bladerow {

struct TraversePlace {
  /// On each line from the hub to the casing, the surface lies `share` of the way from plane i to the next.
  struct Crossing {
    int i = 0;
    double share = 0;
  };
  std::size_t row = 0;
  std::vector<Crossing> crossings;
};

/// One for each of the case's traverses. `point` is a row's node (i, 0, k), so the mesh needs none. A mesh
/// that is cut down to some planes, with those on both sides of each crossing among them, gives the same
/// surfaces. Throws InputError for one that does not run from the hub to the casing inside the mesh.
std::vector<TraversePlace> place_traverses(const Case& setup, const Mesh& mesh,
                                           const std::function<Vec3(std::size_t row, int i, int k)>& point);

/// The surface and its flow, as a solution of one row with one plane.
Solution traverse_plane(const Solution& solution, const TraversePlace& place);

}  // namespace bladerow
