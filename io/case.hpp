#pragma once

#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mesh/blade_input.hpp"
#include "mesh/block.hpp"

// A case as plain data, with every file that it names already read. SI units throughout, angles in radians.
namespace bladerow {

enum class Flow { euler, laminar, turbulent, transitional };

/// Every gas's viscosity changes with temperature as air's does, by Sutherland's law.
inline constexpr double sutherland_constant = 110.4;
inline double air_viscosity(double temperature) {
  return 1.458e-6 * temperature * std::sqrt(temperature) / (temperature + sutherland_constant);
}

struct GasInput {
  double gamma = 1.4;
  double gas_constant = 287.05;
  std::optional<double> viscosity;  ///< at the inlet's total temperature; air's if absent
  double prandtl = 0.72;
};

/// Neither a span nor annulus lines: a 2D cascade.
struct PassageInput {
  std::optional<double> span;
  std::vector<Vec2> hub;  ///< x, r in the order of the flow; a single point is a constant radius
  std::vector<Vec2> casing;
  std::array<bool, 2> slip{};  ///< whether the hub and the casing are free of friction in viscous flow
  double avdr = 1;             ///< in 2D: the stream tube's thickness at the leading over the trailing edge
  bool bent = false;           ///< whether it is followed by meridional distance; if not, x rises

  bool annular() const { return !hub.empty(); }
};

/// A reading on a blade's surface. Of each pair of optionals at least one is there.
struct MeasuredPoint {
  std::optional<double> x;  ///< axial position in the blade's own coordinates, before any axial_offset
  std::optional<double> x_over_cx;
  std::optional<double> isentropic_mach;
  std::optional<double> pressure;
  std::optional<double> span;  ///< 0 to 1
  std::string side;            ///< "upper", "lower", "suction", "pressure", or empty if not given
};

/// One file of readings, to be drawn over the computed distribution.
struct MeasuredSeries {
  std::string label;  ///< a user's text; the file's stem by default
  std::vector<MeasuredPoint> points;
};

/// How the hub or the casing moves beside one row. It stands still outside `from` to `to`, which are x.
struct EndwallInput {
  std::optional<double> speed;  ///< as RowInput::speed; if absent the row's, but for a casing over a tip gap
  std::optional<double> from;
  std::optional<double> to;
};

struct RowInput {
  std::string name;
  BladeInput blade;
  TrailingEdge trailing_edge = TrailingEdge::cusp;
  double pitch = 0;     ///< linear cascade
  int blade_count = 0;  ///< annulus
  double speed = 0;     ///< m/s in a linear cascade, rad/s in an annulus
  Gap tip_gap;
  double lean = 0;
  double sweep = 0;
  double compound_lean = 0;
  Reshaping shape;
  double axial_offset = 0;
  Shape nodes;  ///< the row's own, or else the mesh's
  std::vector<MeasuredSeries> measured;
  std::array<EndwallInput, 2> endwalls;  ///< the hub, then the casing
  /// Where the upper and the lower side are tripped, in axial chords; left to the model if absent.
  std::array<std::optional<double>, 2> transition;
  Gap hub_gap;
  double restagger = 0;
  std::vector<SplitterInput> splitters;
};

/// Spanwise variation at the inlet. `span` rises from 0 to 1; any other column is as long, or empty.
struct InletProfile {
  std::vector<double> span;
  std::vector<double> velocity_ratio;
  std::vector<double> total_pressure;     ///< Pa, also when given as a ratio
  std::vector<double> total_temperature;  ///< K, also when given as a ratio
  std::vector<double> flow_angle;
  std::vector<double> tangential_velocity;  ///< takes the place of any flow angle; never with that column
};

struct InletInput {
  double total_pressure = 0;
  double total_temperature = 0;
  double flow_angle = 0;
  std::optional<double> tangential_velocity;  ///< takes the place of flow_angle
  std::optional<double> mach;                 ///< only for an inflow whose axial part is supersonic
  InletProfile profile;
  double turbulence_intensity = 0.01;
};

struct OutletInput {
  /// `inlet_mach` is the case's subsonic inlet.mach, which the outlet's pressure is moved to give.
  enum class Kind { isentropic_mach, static_pressure, mass_flow, inlet_mach };
  Kind kind = Kind::static_pressure;
  double value = 0;
  std::vector<Vec2> profile;  ///< span, and the static pressure there over the hub's; empty for equilibrium
};

/// Lengths ahead of the first row and behind the last, in axial chords.
struct MeshInput {
  double upstream = 1;
  double downstream = 1;
  std::optional<double> y_plus;  ///< aimed at for the first node off a wall
};

enum class Scheme { accurate, classic };

/// What is left out is the solver's to choose.
struct SolverInput {
  Scheme scheme = Scheme::accurate;
  std::optional<int> levels;  ///< 1 is multigrid off
  std::optional<int> max_steps;
  std::optional<double> cfl;
  double tolerance = 1;  ///< multiplies the drift in each figure that still counts as converged
  double smoothing = 1;  ///< multiplies the scheme's background smoothing
  double spanwise_mixing = 0.034;
};

/// The reader does not know the fields' names: whoever draws the surface checks them.
struct IsosurfaceInput {
  std::string field;            ///< letters, digits and underscores
  std::optional<double> level;  ///< SI; chosen to suit the flow if absent
};

/// A surface of constant x, or of constant r, on which the flow is reported.
struct TraverseInput {
  std::string name;
  bool radial = false;
  double position = 0;
};

struct OutputInput {
  bool fields = true;
  bool report = true;
  double checkpoint_seconds = 300;           ///< 0 for none
  std::vector<Vec3> streamline_seeds;        ///< Cartesian; empty for the default seeds
  std::vector<IsosurfaceInput> isosurfaces;  ///< empty for the default surface
  std::vector<TraverseInput> traverses;
};

struct Case {
  std::string name;
  GasInput gas;
  PassageInput passage;
  std::vector<RowInput> rows;
  InletInput inlet;
  OutletInput outlet;
  MeshInput mesh;
  SolverInput solver;
  OutputInput output;
  Flow flow = Flow::euler;
  std::optional<double> reynolds;  ///< sets the viscosity

  std::string resolved_text;                  ///< YAML that gives this same case with no other file
  std::string display_text;                   ///< the same to be read by people, with long tables left out
  std::vector<std::string> warnings;          ///< likely slips that are not errors
  std::map<std::string, std::string> places;  ///< dotted key to "file:line", or to "--set"

  bool viscous() const { return flow != Flow::euler; }

  /// "file:line: key", to start a message about a dotted key such as "rows.0.pitch". A key that the case
  /// leaves out has the place of its nearest parent.
  std::string where(const std::string& key) const {
    for (std::string path = key;; path.resize(path.find('.') == std::string::npos ? 0 : path.rfind('.'))) {
      if (const auto place = places.find(path); place != places.end()) return place->second + ": " + key;
      if (path.empty()) return key;
    }
  }

  /// The key that sets a row's node counts.
  std::string nodes_key(std::size_t row) const {
    const std::string own = "rows." + std::to_string(row) + ".nodes";
    return places.contains(own) ? own : "mesh.nodes";
  }
};

}  // namespace bladerow
