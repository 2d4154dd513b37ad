#pragma once

#include <string>
#include <vector>

#include "src/driver/build_mesh.hpp"

// What can be said of a blade before it is solved.
namespace bladerow {

struct BladeFigure {
  std::string key;    ///< for programs
  std::string label;  ///< for people, who see it times `scale`, in `unit`
  std::string unit;
  double scale = 1;
  int decimals = 0;
  std::vector<double> values;  ///< SI, with angles in degrees; one for each span asked for
};

/// Sizes, angles and incidence of a row's blade as given, on the mesh surfaces nearest these fractions of the
/// span. None with no blade.
std::vector<BladeFigure> blade_figures(const Case& setup, const MeshPlan& plan, std::size_t row,
                                       const std::vector<double>& spans);

/// A row's blade as given, as a clockwise loop; unrolled in an annulus. Empty with no blade.
Polyline blade_outline(const MeshPlan& plan, std::size_t row, double span);

}  // namespace bladerow
