#pragma once

#include <array>
#include <optional>
#include <variant>
#include <vector>

#include "mesh/vector.hpp"

// The ways in which a blade is described. Lengths are in m and angles in rad.
namespace bladerow {

enum class Fit { smooth, exact, linear };
enum class TrailingEdge { cusp, as_given };

/// Points round a section, already scaled and staggered. They may run either way from any start, be open or
/// closed, and repeat.
struct Outline {
  std::vector<Vec2> points;
  Fit fit = Fit::smooth;
};

/// A section to generate. What is left out is chosen to suit the angles and the pitch.
struct SectionDesign {
  double axial_chord = 0;
  double inlet_angle = 0;
  double exit_angle = 0;
  std::optional<double> stagger;
  std::optional<double> max_thickness;
  std::optional<double> throat;
  std::optional<double> leading_edge_radius;
  std::optional<double> trailing_edge_radius;
};

/// Generated sections at rising fractions of the span, to be lofted.
struct StackedDesigns {
  std::vector<double> spans;
  std::vector<SectionDesign> designs;
};

/// A 3D blade as one Cartesian loop of points for each section, hub first. Loops are as loose as outlines.
struct StackedLoops {
  std::vector<std::vector<Vec3>> loops;
  Fit fit = Fit::smooth;
};

/// Where an edge lies along the flow path: at this x, or at this radius.
struct EdgePlace {
  bool radial = false;
  double position = 0;
};

/// A section as a radial designer gives it. Each list is spread evenly along the meridional chord.
struct CamberDesign {
  double span = 0;
  EdgePlace leading;
  EdgePlace trailing;
  std::vector<double> angles;       ///< from the meridional direction towards +theta
  std::vector<double> thicknesses;  ///< square to the camber line
  std::optional<double> leading_theta;
  double trailing_theta = 0;  ///< places the section if there is no `leading_theta`
};

/// At rising fractions of the span. One alone holds from the hub to the casing.
using StackedCambers = std::vector<CamberDesign>;

/// Smooth changes to a section, by their values at 0, 25, 50, 75 and 100 % of its axial chord.
struct Reshaping {
  using Stations = std::array<double, 5>;
  Stations bend{};     ///< added to the camber line's angle
  Stations thicken{};  ///< the fraction by which the thickness grows
  friend bool operator==(const Reshaping&, const Reshaping&) = default;
};

/// std::monostate is an empty passage.
using BladeInput =
    std::variant<std::monostate, Outline, SectionDesign, StackedDesigns, StackedLoops, StackedCambers>;

/// A shorter blade between the main ones. With no `blade` of its own it is the main one, cut back.
struct SplitterInput {
  BladeInput blade;
  double start = 0;       ///< of the meridional chord
  double position = 0.5;  ///< of the pitch, from the main blade towards +y or +theta
};

/// The clearance at one end of a blade's span, which changes linearly along the chord.
struct Gap {
  double leading = 0;
  double trailing = leading;

  double mean() const { return (leading + trailing) / 2; }
  double at(double chord_fraction) const { return std::lerp(leading, trailing, chord_fraction); }
};

}  // namespace bladerow
