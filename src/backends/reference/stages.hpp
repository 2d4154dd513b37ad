#pragma once

#include <array>
#include <vector>

#include "physics/wall_mixing.hpp"

namespace bladerow {

/// The interior pass in the manner of a Fortran code: serial, one routine for each stage, each a loop over
/// whole arrays. It shares no formula with the other backends, which are checked against it.
template <class Real>
class ReferenceStages {
 public:
  /// In the arrays below, for each entry of a mesh.
  static constexpr int scratch_reals = 6 * 5 + 1;

  void run(const Step<Real>& step);

 private:
  using Five = std::array<Real, 5>;

  void set_primitives();
  void set_fluxes(int axis);
  void sum_cells();
  void gather_cells();
  void smooth(int axis);
  void smooth_edge(int axis, int i, int j, int k);
  void mix_at_wall(int left, Real sweep, Real speed, Five& flux) const;
  void update_node(int i, int j, int k);

  /// u, v, w, p and h0 at a node, which may be in the next passage.
  Five primitives(std::array<int, 3> node) const;

  Step<Real> step_;
  int axes_ = 3;
  std::array<int, 3> count_{};
  std::array<int, 3> stride_{};
  std::vector<Five> primitive_;
  std::array<std::vector<Five>, 3> flux_;
  std::vector<Five> cell_;
  std::vector<Five> residual_;
  std::vector<Real> radius_;
};

}  // namespace bladerow
