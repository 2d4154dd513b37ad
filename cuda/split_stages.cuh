#pragma once

#include "physics/flux.hpp"
#include "physics/wall_mixing.hpp"

// The interior pass as the paper has it: four stencils for the plane marcher, with device memory in between.
namespace bladerow::cuda {

template <class Real>
struct SplitScratch {
  Field<Real> faces[3];
  Field<Real> cells;
  Field<Real> smoothing;
  Real* weight = nullptr;
};

template <class Real>
BLADEROW_INLINE Real sweep_at(const Grid<Real>& grid, int i, int k) {
  return grid.sweep == nullptr ? Real(0) : grid.sweep[k * grid.row + i];
}

template <class Real, int Dim>
struct FluxStage {
  using Value = Corners<Real>;
  static constexpr int behind = 0;
  static constexpr int ahead = 1;
  Step<Real> step;
  SplitScratch<Real> scratch;

  BLADEROW_INLINE Value load(int i, int j, int k) const {
    return corner(to_node(step.gas, step.grid.template fetch<Dim>(step.from, i, j, k)));
  }

  /// Faces that do not exist get a flux too, which no cell reads.
  template <class Near>
  BLADEROW_INLINE void operator()(const Near& near, int i, int j, int k) const {
    const Grid<Real>& grid = step.grid;
    const int at = grid.at(i, j, k);
    Value across_i = near(0, 0, 0) + near(0, 1, 0);
    Value across_j = near(0, 0, 0) + near(1, 0, 0);
    if constexpr (Dim == 3) {
      const Value across_k = across_j + (near(0, 1, 0) + near(1, 1, 0));
      const Real open = k > 0 && k < grid.nk - 1 ? 1 : 0;
      scratch.faces[2].store(
          at, face_flux<3, false, true>(across_k, {grid.area(2, at), open, 0, step.recoil(k)}));
      across_i = across_i + (near(0, 0, 1) + near(0, 1, 1));
      across_j = across_j + (near(0, 0, 1) + near(1, 0, 1));
    }
    const Real open = grid.wall_j(i, j, k) ? 0 : 1;
    scratch.faces[0].template store<Dim>(
        at, face_flux<Dim, false, false>(across_i, {grid.template area<Dim>(0, at)}));
    scratch.faces[1].template store<Dim>(
        at, face_flux<Dim, true, true>(
                across_j, {grid.template area<Dim>(1, at), open, sweep_at(grid, i, k), step.recoil(j)}));
  }
};

template <class Real, int Dim>
struct SumStage {
  struct Value {
    Conserved<Real> face[Dim];
  };
  static constexpr int behind = 0;
  static constexpr int ahead = 1;
  Step<Real> step;
  SplitScratch<Real> scratch;

  BLADEROW_INLINE Value load(int i, int j, int k) const {
    Value value;
    for (int axis = 0; axis < Dim; ++axis)
      value.face[axis] = step.grid.template fetch<Dim>(scratch.faces[axis], i, j, k);
    return value;
  }

  template <class Near>
  BLADEROW_INLINE void operator()(const Near& near, int i, int j, int k) const {
    const Value here = near(0, 0, 0);
    Conserved<Real> net = (here.face[0] - near(1, 0, 0).face[0]) + (here.face[1] - near(0, 1, 0).face[1]);
    if constexpr (Dim == 3) net = net + (here.face[2] - near(0, 0, 1).face[2]);
    scratch.cells.template store<Dim>(step.grid.at(i, j, k), net);
  }
};

template <class Real, int Dim>
struct SmoothingStage {
  using Value = Node<Real>;
  static constexpr int behind = 2;
  static constexpr int ahead = 2;
  Step<Real> step;
  SplitScratch<Real> scratch;

  BLADEROW_INLINE Value load(int i, int j, int k) const {
    return to_node(step.gas, step.grid.template fetch<Dim>(step.from, i, j, k));
  }

  template <class Near>
  BLADEROW_INLINE void operator()(const Near& near, int i, int j, int k) const {
    Residual<Real> sum;
    add_edges(sum, edge<0, 0>(near, i, j, k), edge<0, -1>(near, i - 1, j, k));
    add_edges(sum, edge<1, 0>(near, i, j, k), edge<1, -1>(near, i, j - 1, k));
    if constexpr (Dim == 3) add_edges(sum, edge<2, 0>(near, i, j, k), edge<2, -1>(near, i, j, k - 1));
    scratch.smoothing.template store<Dim>(step.grid.at(i, j, k), sum.net);
    scratch.weight[step.grid.at(i, j, k)] = sum.weight;
  }

 private:
  /// The edge that leaves node (i, j, k), which is `Shift` along the axis from the one being worked on.
  template <int Axis, int Shift, class Near>
  BLADEROW_INLINE Residual<Real> edge(const Near& near, int i, int j, int k) const {
    const Grid<Real>& grid = step.grid;
    const int index = Axis == 0 ? i : (Axis == 1 ? j : k);
    const int count = Axis == 0 ? grid.ni : (Axis == 1 ? grid.nj : grid.nk);
    if (index < 0 || index >= count - 1) return {};
    const int at = grid.at(i, j, k);
    const bool periodic = Axis == 1 && grid.side(j).twin(i, k);
    const Edge<Real> geometry{grid.template area<Dim>(Axis, at),
                              grid.edge(Axis, at),
                              Real(index > 0 || periodic ? 1 : 0),
                              Real(index < count - 2 || periodic ? 1 : 0),
                              sweep_at(grid, i, k),
                              grid.mixing[k * grid.row + i]};
    const auto along = [&](int n) {
      return near(Axis == 0 ? Shift + n : 0, Axis == 1 ? Shift + n : 0, Axis == 2 ? Shift + n : 0);
    };
    if constexpr (Axis == 1) {
      return pitchwise_edge_flux<Dim, true>(step, at, j, along(-1), along(0), along(1), along(2), geometry);
    } else {
      return edge_flux < false, Axis == 2 ? Diffusing::span
                                          : Diffusing::none > (step.gas, step.dissipation, along(-1),
                                                               along(0), along(1), along(2), geometry);
    }
  }
};

template <class Real, int Dim>
struct UpdateStage {
  using Value = Conserved<Real>;
  static constexpr int behind = 1;
  static constexpr int ahead = 0;
  Step<Real> step;
  SplitScratch<Real> scratch;

  BLADEROW_INLINE Value load(int i, int j, int k) const {
    const Grid<Real>& grid = step.grid;
    const bool exists =
        i >= 0 && i < grid.ni - 1 && j >= 0 && j < grid.nj - 1 && (Dim == 2 || (k >= 0 && k < grid.nk - 1));
    return exists ? scratch.cells.template load<Dim>(grid.at(i, j, k)) : Value{};
  }

  template <class Near>
  BLADEROW_INLINE void operator()(const Near& near, int i, int j, int k) const {
    const auto layer = [&](int dk) {
      return (near(-1, -1, dk) + near(0, -1, dk)) + (near(-1, 0, dk) + near(0, 0, dk));
    };
    const int at = step.grid.at(i, j, k);
    const Residual<Real> sum{
        (Dim == 3 ? layer(-1) + layer(0) : layer(0)) + scratch.smoothing.template load<Dim>(at),
        scratch.weight[at]};
    const Conserved<Real> state = step.from.template load<Dim>(at);
    finish_node<Dim, true>(step, at, state, to_node(step.gas, state), previous_change<Dim, Real>(step, at),
                           sum, step.grid.deferred(i, j, k));
  }
};

}  // namespace bladerow::cuda
