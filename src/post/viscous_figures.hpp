#pragma once

#include "src/post/figures.hpp"

// What friction adds to a row's figures.
namespace bladerow {

/// A blade has stalled where the flow is reversed over more than this part of one side.
inline constexpr double stalling_separation = 0.2;

/// The most y+ at which the first node off a wall still serves this kind of flow.
double y_plus_limit(Flow flow, double reynolds);

/// The k that Skin::layers needs of a row: the endwalls, and those either side of each span of surface.csv.
/// Of the block's points it reads only the line j = 0 at `i`, which must be half-way along the blade.
std::vector<int> layer_lines(const Block& block, int i);

/// Fills in the viscous columns, if the flow is viscous. The span must be one of surface.csv's, unless the
/// skin is the whole solution.
void add_boundary_layers(const Skin& skin, std::size_t row, SurfaceDistribution& surface);

/// Fills in RowFigures::viscous, but for the friction forces. The blade's other figures must be there.
void add_viscous_figures(const Skin& skin, std::size_t row, RowFigures& figures);

/// Adds the walls' friction to the forces, the torque and the power. A row at rest may come to have a power.
void add_friction(const Skin& skin, std::size_t row, RowFigures& figures);

}  // namespace bladerow
