#pragma once

#include <array>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

#include "mesh/spline.hpp"

// What another program's file says of a machine. Lengths are in m and angles in rad; x is axial, and theta is
// right-handed about it.
namespace bladerow::foreign {

inline constexpr double per_minute = std::numbers::pi / 30;

struct Point {
  double x = 0;
  double r = 0;
  double theta = 0;

  Vec2 meridional() const { return {x, r}; }
};

/// Once round a section. Theta does not jump.
using Loop = std::vector<Point>;

/// Sections in order along the span.
using Blade = std::vector<Loop>;

/// At the leading and at the trailing edge.
using Gap = std::array<double, 2>;

struct WallMotion {
  double rpm = 0;
  std::optional<Vec2> from;  ///< x and r; the row's own ends if absent
  std::optional<Vec2> to;
};

struct Row {
  std::string title;
  int blade_count = 0;
  std::optional<double> rpm;
  Blade blade;
  std::vector<Blade> splitters;
  Gap hub_gap{};
  Gap tip_gap{};
  std::array<std::optional<WallMotion>, 2> walls;   ///< the hub and the casing
  std::array<std::optional<double>, 2> transition;  ///< of the upper and the lower side, in chords
};

/// Each line is a value against the fraction of the span. One point is a uniform value.
struct OperatingPoint {
  double gamma = 1.4;
  double gas_constant = 287.05;
  std::optional<double> viscosity;  ///< absent for inviscid flow
  double prandtl = 0.72;
  Polyline total_pressure;
  Polyline total_temperature;
  Polyline swirl;
  bool swirl_is_velocity = false;  ///< or else an angle
  Polyline exit_pressure;          ///< one point is the hub's, with radial equilibrium
  double mass_flow = 0;            ///< if there is no exit pressure
};

/// Something that the case has and the file does not, or the other way round.
struct Note {
  enum class Kind { assumed, left_out };
  Kind kind = Kind::assumed;
  std::string key;  ///< of the case, such as "inlet" or "rows.0"; empty for the whole machine
  std::string text;
};

struct Machine {
  std::string file;    ///< for messages
  std::string format;  ///< such as "Multall deck"
  std::string title;
  Polyline hub;  ///< x and r, in the order of the flow
  Polyline casing;
  std::array<bool, 2> slip{};
  bool stream_tube = false;        ///< the walls are two neighbouring stream surfaces
  bool walls_end_at_ends = false;  ///< the operating point holds where the walls start and stop
  std::vector<Row> rows;
  std::optional<OperatingPoint> flow;
  std::vector<Note> notes;

  void assume(std::string key, std::string text) {
    notes.push_back({Note::Kind::assumed, std::move(key), std::move(text)});
  }
  void leave_out(std::string key, std::string text) {
    notes.push_back({Note::Kind::left_out, std::move(key), std::move(text)});
  }
};

inline std::string row_key(std::size_t row) { return "rows." + std::to_string(row); }

/// Changes every point of every blade.
template <class Change>
void for_each_point(Row& row, const Change& change) {
  const auto each = [&](Blade& blade) {
    for (Loop& loop : blade) {
      for (Point& point : loop) change(point);
    }
  };
  each(row.blade);
  for (Blade& splitter : row.splitters) each(splitter);
}

}  // namespace bladerow::foreign
