#pragma once

#include "mesh/section.hpp"

// Incompressible potential flow through a cascade, by a sheet of vorticity on the blade's surface that makes
// the surface a streamline. Speeds are multiples of the axial velocity.
namespace bladerow {

struct PanelSystem {
  Polyline corners;  ///< clockwise from the trailing edge, and back to it
  double pitch = 0;
  double inlet_angle = 0;

  /// Square, row by row. The unknowns are each panel's circulation and then the surface's stream function.
  std::vector<double> matrix;
  std::vector<double> right;
};

PanelSystem assemble_panels(const Section& section, double pitch, double inlet_angle, int panels);

struct PanelFlow {
  Polyline points;             ///< the panels' middles, clockwise from the trailing edge
  std::vector<double> speeds;  ///< positive clockwise
  double exit_angle = 0;
};

/// The flow that a solution of the system stands for.
PanelFlow panel_flow(const PanelSystem& system, const std::vector<double>& solution);

}  // namespace bladerow
