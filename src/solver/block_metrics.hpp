#pragma once

#include <vector>

#include "bc/line.hpp"
#include "physics/grid.hpp"
#include "src/solver/levels.hpp"

// The geometry that a backend needs, computed on the host in double precision.
namespace bladerow {

/// Puts the faces of Grid::areas for row (j, k), padding included, into `areas` from node `at`.
template <class Real>
void face_row(const Block& block, int j, int k, const Interleaved<Real, 12>& areas, int at);

/// Grid::volume.
template <class Real>
std::vector<Real> node_volumes(const Block& block);

/// Grid::sweep, with speeds over `speed`.
std::vector<double> face_sweeps(const Block& block, double speed);

/// Grid::mixing. Near a tip or hub gap the eddy viscosity gains `tip_mixing` times the gap.
std::vector<double> edge_mixing(const Block& block, double eddy_viscosity, double tip_mixing);

/// Both ends of a whole row, numbered as in Ends, Planes and UpdateLines.
struct EndGeometry {
  std::vector<double> area;
  std::vector<Vec3> normal;
  std::vector<Vec2> pitchwise;
  std::vector<LinePlace> places;
  int harmonics = 0;
  std::vector<Vec2> basis;
  std::vector<double> inlet_spans;
};
/// `exit_profile` is as OutletInput::profile.
EndGeometry end_geometry(const LevelRow& row, double speed, const std::vector<Vec2>& exit_profile);

}  // namespace bladerow
