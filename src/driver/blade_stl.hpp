#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/case.hpp"

namespace bladerow {

struct BladeStl {
  std::string name;   ///< blade.stl, or blade-1.stl and so on with several rows
  std::string bytes;  ///< binary STL, in metres
  std::string note;   ///< the tolerance and the number of triangles, for the user
};

/// One watertight blade of each row, as given and so without any cusp, within `tolerance` metres of its
/// spline surface; by default 1e-4 of its chord. A 2D section is extruded by its axial chord. Throws
/// InputError.
std::vector<BladeStl> blade_stls(const Case& setup, std::optional<double> tolerance = {});

}  // namespace bladerow
