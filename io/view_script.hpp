#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "mesh/vector.hpp"

namespace bladerow {

struct ViewRequest {
  std::string name;                   ///< a user's text
  std::filesystem::path folder;       ///< where the script will lie, in case it cannot find itself
  std::filesystem::path solution;     ///< from that folder
  std::vector<std::string> drawings;  ///< the .vtp files there
  std::vector<double> shifts;         ///< along y, at which to draw copies of a 2D solution
  double highest_loss = 1;            ///< on the colour bar of the drawings
  bool flat = false;
  bool moving = false;
  bool friction = false;  ///< whether the solution has wall stresses
  bool eddies = false;    ///< and an eddy viscosity
  Vec3 eye{0, 0, 1};      ///< the direction from which to look
  Vec3 up{0, 1, 0};
};

/// The text of view.py.
std::string view_script(const ViewRequest& request);

}  // namespace bladerow
