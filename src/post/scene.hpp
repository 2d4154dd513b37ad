#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/figures.hpp"
#include "io/output_file.hpp"
#include "io/poly_data.hpp"
#include "mesh/tetrahedra.hpp"
#include "src/post/fields.hpp"

namespace bladerow {

struct TraceOptions {
  bool upstream_too = true;
  std::optional<double>
      length;  ///< the most to follow in each direction; by default, many times the domain's
};

struct Streamlines {
  PolyData lines;             ///< with the values that Scene lists
  std::vector<Vec3> outside;  ///< the seeds that are not in the flow, in this passage or any other
};

/// Follows the flow in each row's own frame, by fourth-order Runge-Kutta steps of under a cell. A line runs
/// on into the next passage at a periodic face and into the next row at a mixing plane, and slides along a
/// wall.
Streamlines trace_streamlines(const FlowFields& fields, const std::vector<Vec3>& seeds,
                              const TraceOptions& options = {});

/// Points across the inlet: at three depths in each endwall boundary layer, or at three spans if it has none.
std::vector<Vec3> default_seeds(const Solution& solution);

/// Processor::gpu means the CPU in a build without CUDA. Both list edges and triangles in the same order.
CutSurface cut_surface(const LevelField& field, Processor processor);

/// The surface in a 3D row on which a field takes a level. Neighbouring triangles share their points and face
/// the greater values. It carries the values that Isosurface lists.
PolyData isosurface(const FlowFields& fields, std::size_t row, std::string_view name, double level);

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

/// Throws InputError if the case asks for a surface of a field that it will not have. Call it before solving.
void check_scene_request(const Case& setup);

/// Writes a scene's .vtp files, repeated in this many passages, and the view.py that opens them with
/// `flow_file`, which is a path from the folder.
void write_drawings(StagedFiles& staged, const Solution& solution, const Figures& figures, const Scene& scene,
                    const std::filesystem::path& flow_file, int passages);

}  // namespace bladerow
