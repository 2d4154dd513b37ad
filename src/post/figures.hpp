#pragma once

#include <functional>

#include "io/figures.hpp"
#include "io/solution.hpp"

namespace bladerow {

/// All that the figures read of a solution. Each part may be the whole of it, or only these layers.
struct Skin {
  const Solution& ends;   ///< with each row's first and last i, its edge_planes(), and those by traverses
  const Solution& walls;  ///< with each row's j of the blades' sides
  const Solution& layers = walls;  ///< in viscous flow, with each row's layer_lines() of k
};

/// The planes i on which incidence and deviation are taken: the nearest that clear the blade's edges by a
/// tenth of its axial chord, and any cusp, or else the row's ends. In a bent passage, where the
/// triangles change with radius, it is a hundredth. `x` is Block::along of a node (i, k). A block that
/// is cut down to some planes, with these among them, gives the same two.
std::array<int, 2> edge_planes(const Block& block, const std::function<double(int i, int k)>& x);

/// Everything in summary.json that comes from the flow.
Figures compute_figures(const Skin& skin);
inline Figures compute_figures(const Solution& solution) { return compute_figures(Skin{solution, solution}); }

/// Pitchwise averages on the mesh plane `i` of a row, hub first.
std::vector<SpanPoint> span_profile(const Solution& solution, std::size_t row, int i);

/// The blade's pressure at a fraction of the span, between mesh lines. Both sides are empty with no blade.
SurfaceDistribution surface_distribution(const Solution& solution, std::size_t row, double span,
                                         int splitter = 0);

/// A row's blade and its boundary layers at 0.1, 0.5 and 0.9 of the span, or at 0.5 in 2D. None with no
/// blade.
std::vector<SurfaceDistribution> row_surfaces(const Skin& skin, std::size_t row);

/// All of surface.csv: each row's row_surfaces(), and then its splitters at the same spans.
std::vector<SurfaceDistribution> surface_distributions(const Skin& skin);
inline std::vector<SurfaceDistribution> surface_distributions(const Solution& solution) {
  return surface_distributions(Skin{solution, solution});
}

/// Fills in the figures of a row that come from its blade: forces, throat, incidence, peak Mach number and
/// diffusion. Those of its inlet and outlet must be there already. A row with no blade gets only the power of
/// its endwalls.
void add_blade_figures(const Skin& skin, std::size_t row, RowFigures& figures);

/// The case's warnings, the run's, and any reasons that the figures give to doubt the result, each once.
std::vector<std::string> result_warnings(const Solution& solution, const Figures& figures);

}  // namespace bladerow
