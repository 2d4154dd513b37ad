#pragma once

#include <optional>
#include <string>

#include "io/plot/plot.hpp"
#include "src/post/report/sheet.hpp"

// How the sheets of a mesh are laid flat on a plot, with the blades and walls drawn in.
namespace bladerow::report {

inline constexpr plot::Colour blade_colour = plot::rgb(0xb8c0c8);

/// Millimetres, unless the machine is metres long.
struct LengthUnit {
  explicit LengthUnit(const Mesh& mesh);
  std::string label(std::string_view quantity) const;

  double per_metre = 1000;
};

/// Every row at one fraction of the span. An annulus is unrolled by a conformal map, which keeps angles
/// everywhere and lengths at the mean radius.
class BladeToBlade {
 public:
  struct Row {
    Sheet sheet;
    plot::Path points;  ///< of the sheet, on the plot
    double pitch = 0;
    plot::Path blade;                   ///< closed, with any cusp; empty with no blade, or in a tip gap
    plot::Path given;                   ///< the part of it that is not beyond the trailing edge as given
    std::vector<plot::Path> splitters;  ///< closed
  };

  BladeToBlade(const Mesh& mesh, double span);
  const std::vector<Row>& rows() const { return rows_; }

  /// The whole length of the domain, and this many of the largest pitch; by default two or three.
  plot::Box window(std::optional<int> passages = {}) const;

  /// The moves, in whole pitches, that bring some of a row's passage into a window.
  std::vector<int> copies(std::size_t row, const plot::Box& window) const;

  /// Axes, blades and mixing planes.
  plot::Plot outline(const plot::Box& window) const;

 private:
  LengthUnit unit_;
  bool annular_;
  std::vector<Row> rows_;
};

plot::Path moved(plot::Path path, double dy);

/// Where a point given as x, y or theta, z or r goes on a plot of an axial sheet. An annular passage is
/// turned upright, and a bent one is unrolled.
class CrossView {
 public:
  CrossView(const Mesh& mesh, const Sheet& sheet);
  Vec2 place(const Vec3& coordinates) const;
  /// Axes only.
  plot::Plot outline() const;

 private:
  LengthUnit unit_;
  bool annular_;
  double middle_;
  Vec2 hub_;  // in a bent passage: x and r there, and the unit vector to the casing
  std::optional<Vec2> up_;
};

/// x against z or r, with the endwalls, the blades' edges and the mixing planes.
plot::Plot meridional_outline(const Mesh& mesh);

/// Where a node of a block goes on that plot.
Vec2 meridional_place(const Block& block, const LengthUnit& unit, int i, int k);

/// "axial chord", or "meridional chord".
std::string chord_name(const Block& block);

/// "x / axial chord", or "m / meridional chord".
std::string chord_axis(const Block& block);

/// Such as "35 %".
std::string percent(double fraction);

}  // namespace bladerow::report
