#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "mesh/vector.hpp"

namespace bladerow {

/// Node counts of a block: i is axial and varies fastest, j pitchwise, k spanwise. nk is 1 in 2D.
struct Shape {
  int ni = 0;
  int nj = 0;
  int nk = 0;

  BLADEROW_INLINE std::size_t nodes() const { return static_cast<std::size_t>(ni) * nj * nk; }
  BLADEROW_INLINE std::size_t index(int i, int j, int k) const {
    return (static_cast<std::size_t>(k) * nj + j) * ni + i;
  }
  /// The inverse of index().
  BLADEROW_INLINE std::array<int, 3> indices(std::size_t node) const {
    const std::size_t line = node / ni;
    return {static_cast<int>(node % ni), static_cast<int>(line % nj), static_cast<int>(line / nj)};
  }
  friend bool operator==(const Shape&, const Shape&) = default;
};

/// The part of the two pitchwise faces that is blade. The rest joins the block to itself periodically.
struct BladeRange {
  int leading = 0;   ///< i of the leading edge
  int trailing = 0;  ///< i of the trailing edge, the tip of any cusp; equal to `leading` with no blade
  int tip = 0;       ///< k at which a pinched blade has no thickness left; nk or more with no tip gap

  /// Whether the pitchwise face from node (i, k) to node (i + 1, k + 1) is a wall.
  BLADEROW_INLINE bool wall_face(int i, int k) const { return i >= leading && i < trailing && k < tip; }
  /// Whether nodes (i, 0, k) and (i, nj - 1, k) are one point, a pitch apart. Both edges are.
  BLADEROW_INLINE bool twin(int i, int k) const { return i <= leading || i >= trailing || k >= tip; }
  friend bool operator==(const BladeRange&, const BladeRange&) = default;
};

/// The blade as the user gave it, before any cusp, on one spanwise mesh surface. Lengths in m, angles in rad.
struct SectionFacts {
  double leading_x = 0;
  double trailing_x = 0;
  double chord = 0;
  double throat = 0;
  double inlet_metal_angle = 0;
  double exit_metal_angle = 0;
};

/// The thickness of a 2D cascade's stream tube, in m. It changes linearly from 1 at x = `from` to `last` at
/// `to`.
struct StreamTube {
  double from = 0;
  double to = 1;
  double last = 1;

  double depth(double x) const {
    return x <= from ? 1 : x >= to ? last : 1 + (last - 1) * (x - from) / (to - from);
  }
};

/// One passage of one row, as a sheared H-mesh. Face j = 0 is a blade's upper side (greater y or theta) and
/// face j = nj - 1 the next blade's lower side. Along j only y or theta changes: x, and z or r, stay fixed.
///
/// A linear block is right-handed in (i, j, k), with z = 0 in 2D. An annular one has y = r cos(theta),
/// z = r sin(theta) and k running from hub to casing, so it is left-handed.
struct Block {
  Shape shape;
  std::vector<Vec3> points;  ///< Cartesian, in m, at shape.index(i, j, k)
  BladeRange blade;
  bool annular = false;
  double pitch = 0;                    ///< m in a linear cascade, rad in an annulus
  double speed = 0;                    ///< of the row's frame: m/s towards +y, or rad/s towards +theta
  std::vector<SectionFacts> sections;  ///< one for each k; empty with no blade
  StreamTube tube;

  const Vec3& at(int i, int j, int k) const { return points[shape.index(i, j, k)]; }
  Vec3& at(int i, int j, int k) { return points[shape.index(i, j, k)]; }
  bool two_dimensional() const { return shape.nk == 1; }
};

/// Rows, upstream first. Face i = ni - 1 of each lies on the same surface as face i = 0 of the next, and a
/// mixing plane joins them.
using Mesh = std::vector<Block>;

}  // namespace bladerow
