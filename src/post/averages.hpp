#pragma once

#include "io/figures.hpp"
#include "src/post/node_state.hpp"

namespace bladerow {

/// A vector's axial, pitchwise and spanwise parts at a point, as x, y and z.
Vec3 local_components(const Block& block, const Vec3& point, const Vec3& vector);

/// Degrees from the meridional direction, of a velocity given by its local components.
double flow_angle(const Vec3& local_velocity);

/// How many passages a row's mass flow and power are quoted for: all of an annulus, else one.
double quoted_passages(const Block& block);

/// U^2 / (2 cp): the part of the relative total temperature that an annular row adds with radius.
double centrifugal_temperature(const Block& block, const Vec3& point, double specific_heat);

/// What crosses part of a mesh plane, in one passage. Vectors are in local components.
struct PlaneFluxes {
  Vec3 area;
  double mass = 0;
  Vec3 momentum;      ///< with the pressure
  double moment = 0;  ///< of momentum about the axis; the pitchwise momentum in a linear cascade
  double energy = 0;
};

/// The figures of part of a plane, with what other figures are built from.
struct PlaneAverage {
  PlaneFigures figures;
  PlaneFluxes fluxes;

  // Mass averages. The rotary state is the relative total state less the centrifugal part, so that it stays
  // constant along a loss-free streamline in any row.
  double rotary_pressure = 0;
  double rotary_temperature = 0;
  double entropy = 0;         ///< as the field of that name
  double axial_velocity = 0;  ///< meridional in a bent passage
  double frame_speed = 0;

  double mean_through_velocity = 0;  ///< by area
  double rothalpy_exponent = 0;      ///< gamma / (gamma - 1) in a bent passage; see ideal_exit_total_pressure
};

/// Entropy above that of the case's free stream, in J/(kg K).
double entropy_rise(const InletInput& inlet, const NodeState& state);

/// Over the whole of plane i.
PlaneAverage average_plane(const Solution& solution, std::size_t row, int i);

/// Over one pitchwise line of it.
PlaneAverage average_line(const Solution& solution, std::size_t row, int i, int k);

/// Over one node of a 2D plane.
PlaneAverage average_node(const Solution& solution, std::size_t row, int i, int j);

/// The relative total pressure that a row's outlet would have with no loss. An impeller's casing drags so
/// hard on the flow that its rothalpy rises, which is allowed for.
inline double ideal_exit_total_pressure(const PlaneAverage& inlet, const PlaneAverage& outlet) {
  return outlet.figures.relative.total_pressure * inlet.rotary_pressure / outlet.rotary_pressure *
         std::pow(outlet.rotary_temperature / inlet.rotary_temperature, outlet.rothalpy_exponent);
}

bool any_row_moves(const Mesh& mesh);

}  // namespace bladerow
