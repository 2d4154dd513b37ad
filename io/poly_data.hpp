#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "mesh/vector.hpp"

namespace bladerow {

/// Lines or triangles in space, with values at their points.
struct PolyData {
  std::vector<Vec3> points;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::vector<std::uint32_t>
      line_ends;  ///< a line runs through the points from the last one's end to its own
  std::map<std::string, std::vector<float>> values;  ///< names are letters, digits and underscores

  /// Adds another piece, which has values of the same names.
  void append(const PolyData& other);
};

/// Writes a VTK XML file. Throws MachineError.
void write_vtp(const std::filesystem::path& file, const PolyData& data);

}  // namespace bladerow
