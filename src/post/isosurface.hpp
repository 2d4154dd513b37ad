#pragma once

#include "io/poly_data.hpp"
#include "mesh/tetrahedra.hpp"
#include "src/post/fields.hpp"

namespace bladerow {

/// Processor::gpu means the CPU in a build without CUDA. Both list edges and triangles in the same order.
CutSurface cut_surface(const LevelField& field, Processor processor);

/// The surface in a 3D row on which a field takes a level. Neighbouring triangles share their points and face
/// the greater values. It carries the values that Isosurface lists.
PolyData isosurface(const FlowFields& fields, std::size_t row, std::string_view name, double level);

}  // namespace bladerow
