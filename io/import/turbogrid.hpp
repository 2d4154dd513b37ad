#pragma once

#include "io/import/formats.hpp"

// TurboGrid's files one by one.
namespace bladerow::foreign {

/// How a curve's x, y, z lie.
struct Axes {
  int axis = 2;  ///< of rotation: 0 for x
  bool left_handed = false;
};

/// What an .inf says.
struct Information {
  Axes axes;
  std::optional<double> unit;
  int blade_sets = 0;
  int blades_in_set = 0;             ///< 0 if not given
  std::array<std::string, 3> files;  ///< of the hub, the shroud and the profiles
  std::vector<Note> notes;
};

Information read_information(const Text& inf);

/// A path in an .inf, which may have been written on Windows, without its folders.
std::string bare_name(const std::string& path);

/// Lengths stay in the file's unit.
Polyline read_wall_curve(const Text& curve, Axes axes);

/// The main blade, and then any splitters.
std::vector<Blade> read_profile_curves(const Text& curves, Axes axes, int blades_in_set);

}  // namespace bladerow::foreign
