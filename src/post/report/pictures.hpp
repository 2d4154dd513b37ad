#pragma once

#include <optional>
#include <string>
#include <utility>

#include "io/solution.hpp"

// Single pictures, each returned as the bytes of a PNG file.
namespace bladerow {

/// A surface on which to draw a field.
struct Cut {
  enum class Kind {
    span,        ///< blade-to-blade; `position` is a fraction of the span
    axial,       ///< across the passage; a fraction of the row's axial chord, below 0 or above 1 outside it
    pitch,       ///< hub to casing; a fraction of the passage from a blade's upper side (0) to the next (1)
    meridional,  ///< the pitchwise average
  };
  Kind kind = Kind::span;
  double position = 0.5;
  int row = 0;  ///< for an axial cut; the others show every row
};

/// Reads "span=0.5", "axial=0.7", "axial=0.7,row=1", "pitch=0.5" or "meridional". Throws InputError.
Cut parse_cut(const std::string& text);

/// A short form that is safe in a file name, such as "span-0.5".
std::string cut_file_name(const Cut& cut);

struct PictureOptions {
  std::optional<int> passages;                     ///< how many to show side by side
  std::optional<std::pair<double, double>> range;  ///< of the colour bar
};

/// A named field on a cut, with labelled axes and a colour bar. "schlieren" is a name too. Throws InputError
/// for an unknown field or a cut that misses the mesh.
std::string field_png(const Solution& solution, const std::string& field, const Cut& cut,
                      const PictureOptions& options = {});

/// The blade-to-blade mesh, close-ups of both edges of each row and, in 3D, the meridional mesh.
std::string mesh_png(const Case& setup, const Mesh& mesh);

/// The report's 3D view, as it first appears: walls, boundary-layer streamlines, loss planes and vortex
/// cores. Throws InputError for a 2D solution.
std::string vortex_png(const Solution& solution);

}  // namespace bladerow
