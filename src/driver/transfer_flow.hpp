#pragma once

#include "io/solution.hpp"
#include "src/solver/levels.hpp"

namespace bladerow {

/// Interpolates from a passage's mesh on to a slab of another mesh of it, or of a passage like it. Edges map
/// to edges and walls to walls. A 2D flow fills a 3D mesh; a 3D one gives a 2D mesh its mid-span.
class Interpolation {
 public:
  /// The planes of constant i that it needs of a row, in order, given that row's line j = 0 at mid-span.
  static std::vector<int> planes_needed(const Block& line, const RowMesh& whole, const Slab& slab);

  /// `from` has at least those planes, with the row's mid-chord at its plane `middle`. `to` is the slab of
  /// `whole` that starts at plane `first`. Both blocks must outlive this.
  Interpolation(const Block& from, int middle, const RowMesh& whole, int first, const Block& to);

  std::vector<double> operator()(const std::vector<double>& values) const;

  /// Sets the y and z momentum so that their pitchwise and spanwise parts are what is interpolated.
  void turn_momentum(const BlockFlow& flow, BlockFlow& moved) const;

  /// The two old mesh lines on either side of a new one.
  struct Bracket {
    std::array<int, 2> line;
    std::array<double, 2> weight;
  };

 private:
  const Block& from_;
  const Block& to_;
  std::array<std::vector<Bracket>, 3> along_;
};

inline int mid_chord(const Block& block) { return (block.blade.leading + block.blade.trailing) / 2; }

}  // namespace bladerow
