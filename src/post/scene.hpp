#pragma once

#include <string>
#include <vector>

#include "io/poly_data.hpp"
#include "src/post/fields.hpp"

namespace bladerow {

struct Isosurface {
  std::string field;
  double level = 0;
  PolyData surface;  ///< values: loss_coefficient, relative_mach, streamwise_vorticity, row. It may be empty.
};

/// What is drawn in space besides the mesh.
struct Scene {
  /// Each follows the flow in its row's frame, and runs on into the next passage at a periodic face.
  /// Values: loss_coefficient, relative_mach, start_span, row.
  PolyData streamlines;
  std::vector<Isosurface> isosurfaces;
  std::vector<std::string> warnings;  ///< seeds outside the flow, and levels that the field never takes
};

/// The streamlines and isosurfaces that the case asks for. A 3D case that asks for none gets streamlines from
/// the inlet boundary layer (or the whole inlet, if it has none) and a lambda2 surface.
Scene make_scene(const FlowFields& fields);

/// Throws InputError if the case asks for a surface of a field that does not exist. Call it before solving.
void check_scene_request(const Case& setup);

}  // namespace bladerow
