#pragma once

#include "mesh/block.hpp"

namespace bladerow {

enum class Axis { i, j, k };

/// Area vector of the face normal to `axis` whose lowest corner is node (i, j, k), pointing towards
/// increasing index whatever the block's handedness. A 2D block is as deep as its stream tube, and has no k
/// faces. One that lies inside a splitter has no area.
Vec3 face_area(const Block& block, Axis axis, int i, int j, int k);

/// A node's share of the faces normal to `axis` that meet at it: a quarter of each, or half in 2D.
/// Summing density times velocity against it over a plane gives exactly the solver's mass flow.
Vec3 node_area(const Block& block, Axis axis, int i, int j, int k);

/// Volume of the cell whose lowest corner is node (i, j, k).
double cell_volume(const Block& block, int i, int j, int k);

/// x, and r or z.
Vec2 meridional_point(const Block& block, const Vec3& point);

/// The r or z of each node of the k line at this i; in a bent passage, its distance from the hub.
std::vector<double> span_heights(const Block& block, int i);

/// Fraction of the span, by length along the k line at this i, of each of its nodes; {0.5} in 2D.
std::vector<double> span_fractions(const Block& block, int i);

/// Unit vectors at a point: towards +y or +theta, and towards +z or outwards.
Vec3 pitchwise_direction(const Block& block, const Vec3& point);
Vec3 spanwise_direction(const Block& block, const Vec3& point);

/// Velocity of the row's frame at a point.
Vec3 frame_velocity(const Block& block, const Vec3& point);

}  // namespace bladerow
