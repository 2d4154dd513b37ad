#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "io/plot/html.hpp"
#include "io/plot/scale.hpp"

// A scene in space, with z upwards. model_png.cpp and viewer.js draw it in the same way.
namespace bladerow::plot {

/// Triangles or line segments that are shown and hidden together with all others of the same name.
struct ModelPart {
  std::string name;
  Colour colour = grey;
  bool shown = true;
  bool framed = true;     ///< whether the first view makes room for all of it
  double line_width = 1;  ///< in pixels
  std::vector<Vec3> points;
  /// One for each point, or none. They replace the colour, and the part is cut away where they are below the
  /// model's colour scale.
  std::vector<double> values;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::vector<std::array<std::uint32_t, 2>> segments;
};

struct Model {
  std::string title;
  std::vector<ModelPart> parts;
  ColourScale scale;
  std::array<std::string, 3> axis_names{"x", "y", "z"};
  double azimuth = 0;    ///< of the eye, in radians from +x towards +y
  double elevation = 0;  ///< of the eye, in radians above the x, y plane
};

inline constexpr Vec2 view_size{1060, 640};

/// The first view: a parallel projection that just holds the framed parts.
struct Camera {
  explicit Camera(const Model& model);

  Vec3 right;
  Vec3 up;
  Vec3 towards_eye;
  Vec3 centre;
  double zoom = 1;  ///< pixels of view_size per unit length
};

/// The bytes of a PNG file of the first view.
std::string model_png(const Model& model);

/// A view that can be turned, with its controls and colour bar. It needs scripts but not WebGL.
Html model_viewer(const Model& model);

}  // namespace bladerow::plot
