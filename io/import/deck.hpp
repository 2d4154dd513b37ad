#pragma once

#include "io/import/cards.hpp"
#include "io/input/limits.hpp"

// A Multall deck in the new format, as its cards have it. Messages use the names of Multall's manual.
namespace bladerow::foreign {

inline constexpr int most_nodes = static_cast<int>(input::limits::nodes_along_axis);

/// One of the J points of a stream surface.
struct Station {
  Vec2 place;            ///< x and r
  double upper = 0;      ///< r theta of the side with the larger theta
  double thickness = 0;  ///< in r theta
};

/// From a row's inlet to its exit.
using Surface = std::vector<Station>;

/// A row's stations, counted from 0.
struct Stations {
  std::size_t count = 0;
  std::size_t leading = 0;
  std::size_t trailing = 0;
};

struct DeckRow {
  std::string title;
  int blade_count = 0;
  Stations stations;
  int gap_start = 0;  ///< KTIPS
  Gap gap{};          ///< in spans
  std::vector<double> thinning;
  std::vector<int> transition;  ///< counted from 1, on any new grid
  double rpm = 0;
  double hub_rpm = 0;
  std::vector<int> turning;  ///< where the hub, and then the casing, starts and stops
  double guessed_exit_pressure = 0;
  bool new_cusp = false;
  std::vector<Surface> surfaces;
  std::array<Polyline, 2> walls;  ///< empty where the first or the last surface is the wall
  std::vector<double> new_grid;   ///< each new station's fraction of the chord, up to the trailing edge
  std::array<double, 2> reach = {1, 1};  ///< multiplies the length ahead of and behind the blade
};

struct Deck {
  std::vector<double> specific_heat;  ///< at a temperature, its slope and curvature, that temperature, and R
  double gamma = 0;                   ///< 0 where the specific heat varies
  std::optional<double> density;      ///< of incompressible flow
  std::vector<double> grid_spans;     ///< of the KM points
  int working_sections = 0;
  int swirl_mode = 0;
  bool holds_pitch_angle = false;
  int exit_mode = 0;
  bool viscous = false;
  double reynolds = 0;
  double prandtl = 0;
  int shift_mode = 0;
  std::vector<DeckRow> rows;

  /// Against the fraction of the span.
  Polyline total_pressure, total_temperature, swirl_velocity, meridional_velocity, swirl_angle, pitch_angle;
  Polyline exit_pressure;

  bool blade_to_blade() const { return grid_spans.size() == 2; }
};

/// Reads every card. What goes straight to the machine, and what has no counterpart, is put there.
Deck read_deck(Cards& cards, Machine& machine);

/// A row's cards. `points` counts the stations of all the surfaces so far.
DeckRow read_row(Cards& cards, const Deck& deck, std::size_t& points);

struct Scale {
  double factor = 1;
  double shift = 0;
  double of(double value) const { return factor * (value + shift); }
};

struct Scales {
  Scale x, r;
};

/// The next section of a row, as given or designed, and then restaggered and leant.
Surface read_surface(Cards& cards, const DeckRow& row, Scales& scales);

/// The far wall of a blade-to-blade run's stream tube, which is 5 % of `length` thick at its start.
Surface read_stream_tube(Cards& cards, const Surface& surface, double length);

Polyline meridional_line(const Surface& surface);

/// As Multall does: a cubic through the four nearest points, and straight on beyond the ends. x must rise.
double interpolate(const Polyline& line, double x);
void require_rising(const Cards& cards, const Polyline& line, const std::string& what);

/// The gas, the inlet and the outlet. The machine has its walls.
OperatingPoint deck_flow(const Deck& deck, Machine& machine);

}  // namespace bladerow::foreign
