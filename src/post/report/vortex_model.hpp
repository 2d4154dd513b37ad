#pragma once

#include "io/figures.hpp"
#include "io/plot/model.hpp"
#include "src/post/scene.hpp"

namespace bladerow::report {

/// One passage of each row of a 3D solution: the endwall and suction surface, the
/// scene's streamlines and isosurfaces, and the loss planes. Its size does not depend on the mesh's.
plot::Model vortex_model(const FlowFields& fields, const Figures& figures, const Scene& scene);

}  // namespace bladerow::report
