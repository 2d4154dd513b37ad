#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "mesh/vector.hpp"

namespace bladerow {

/// Node counts of a block: i is streamwise and varies fastest, j pitchwise, k spanwise. nk is 1 in 2D.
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

/// The part of two facing pitchwise faces that is blade. The rest joins them.
struct BladeRange {
  int leading = 0;   ///< i of the leading edge
  int trailing = 0;  ///< i of the trailing edge, the tip of any cusp; equal to `leading` with no blade
  int tip = 0;       ///< k at which a pinched blade has no thickness left; nk or more with no tip gap
  int root = -1;     ///< the same over a hub gap; negative with none

  /// Whether the pitchwise face from node (i, k) to node (i + 1, k + 1) is a wall.
  BLADEROW_INLINE bool wall_face(int i, int k) const {
    return i >= leading && i < trailing && k < tip && k >= root;
  }
  /// Whether the two faces' nodes at (i, k) are one point. Both edges are.
  BLADEROW_INLINE bool twin(int i, int k) const {
    return i <= leading || i >= trailing || k >= tip || k <= root;
  }
  /// Whether those nodes lie on the blade or its rim.
  BLADEROW_INLINE bool touches(int i, int k) const {
    return i >= leading && i <= trailing && k <= tip && k >= root;
  }
  friend bool operator==(const BladeRange&, const BladeRange&) = default;
};

inline constexpr int most_splitters = 3;

/// Face j is a splitter's lower side and face j + 1 its upper side. There are no cells between them.
struct Splitter {
  int j = 0;
  BladeRange blade;
  friend bool operator==(const Splitter&, const Splitter&) = default;
};

/// The H-mesh between two neighbouring blades: the faces j = first to last of a block.
struct Channel {
  int first = 0;
  int last = 0;
  BladeRange low;   ///< the blade whose upper side is the first face
  BladeRange high;  ///< the one whose lower side is the last
};

/// A row's splitters, by rising j. With n of them it has n + 1 channels.
struct Splitters {
  int count = 0;
  std::array<Splitter, most_splitters> list{};

  BLADEROW_INLINE const Splitter* begin() const { return list.data(); }
  BLADEROW_INLINE const Splitter* end() const { return list.data() + count; }
  void add(const Splitter& splitter) { list.at(count++) = splitter; }

  /// Whether there is one between faces j and j + 1.
  BLADEROW_INLINE bool after(int j) const {
    for (const Splitter& splitter : *this) {
      if (splitter.j == j) return true;
    }
    return false;
  }
  /// The number of the channel that has face j.
  BLADEROW_INLINE int channel_of(int j) const {
    int n = 0;
    while (n < count && list[n].j < j) ++n;
    return n;
  }
  BLADEROW_INLINE Channel channel(int n, int nj, const BladeRange& main) const {
    return {n > 0 ? list[n - 1].j + 1 : 0, n < count ? list[n].j : nj - 1, n > 0 ? list[n - 1].blade : main,
            n < count ? list[n].blade : main};
  }
  friend bool operator==(const Splitters&, const Splitters&) = default;
};

/// One side of a blade, as a pitchwise face of a block.
struct BladeWall {
  int j = 0;
  bool upper = true;
  BladeRange blade;
};

/// The blade as the user gave it, before any cusp, on one spanwise mesh surface. Lengths in m, angles in rad.
/// The edges' places are as Block::along.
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
/// Splitters divide it into channels, each an H-mesh of its own, which are stored one after another along j.
///
/// A linear block is right-handed in (i, j, k), with z = 0 in 2D. An annular one has y = r cos(theta),
/// z = r sin(theta) and k running from hub to casing, so it is left-handed unless it is mirrored.
struct Block {
  Shape shape;
  std::vector<Vec3> points;  ///< Cartesian, in m, at shape.index(i, j, k)
  BladeRange blade;
  bool annular = false;
  double pitch = 0;                    ///< m in a linear cascade, rad in an annulus
  double speed = 0;                    ///< of the row's frame: m/s towards +y, or rad/s towards +theta
  std::vector<SectionFacts> sections;  ///< one for each k; empty with no blade
  StreamTube tube;
  Splitters splitters;
  /// Only in a bent passage: the meridional distance along each spanwise surface, at k * ni + i.
  std::vector<double> distances;
  bool mirrored = false;  ///< whether the casing is on the right of the flow, with x to the right and r up

  const Vec3& at(int i, int j, int k) const { return points[shape.index(i, j, k)]; }
  Vec3& at(int i, int j, int k) { return points[shape.index(i, j, k)]; }
  bool two_dimensional() const { return shape.nk == 1; }
  bool left_handed() const { return annular && !mirrored; }
  bool bent() const { return !distances.empty(); }

  /// How far down the passage a node is: its x, or in a bent passage its meridional distance.
  double along(int i, int k) const {
    return bent() ? distances[static_cast<std::size_t>(k) * shape.ni + i] : at(i, 0, k).x;
  }

  int channels() const { return splitters.count + 1; }
  Channel channel(int n) const { return splitters.channel(n, shape.nj, blade); }

  /// The upper and then the lower side of each blade, the main one first.
  std::vector<BladeWall> sides() const {
    std::vector<BladeWall> all = {{0, true, blade}, {shape.nj - 1, false, blade}};
    for (const auto& [j, range] : splitters) all.insert(all.end(), {{j + 1, true, range}, {j, false, range}});
    return all;
  }

  /// Leaves only the planes i = first to first + count - 1 in all but the points. The blades' ranges are
  /// counted from there too, and so may lie partly or wholly outside them.
  void keep_planes(int first, int count) {
    std::vector<double> kept;
    for (std::size_t line = first; line < distances.size(); line += shape.ni)
      kept.insert(kept.end(), &distances[line], &distances[line] + count);
    distances = std::move(kept);
    shape.ni = count;
    for (int n = -1; n < splitters.count; ++n) {
      BladeRange& range = n < 0 ? blade : splitters.list[n].blade;
      range.leading -= first;
      range.trailing -= first;
    }
  }
};

/// Rows, upstream first. Face i = ni - 1 of each lies on the same surface as face i = 0 of the next, and a
/// mixing plane joins them.
using Mesh = std::vector<Block>;

}  // namespace bladerow
