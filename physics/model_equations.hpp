#pragma once

#include "mesh/block.hpp"
#include "physics/real.hpp"

// The heat and wave equations in a box of evenly spaced nodes, held at zero on its walls. They are stencils
// for cuda::PlaneMarcher, and the worked example of docs/adding-a-kernel.md.
namespace bladerow {

/// What the two share. A box with one plane is 2D.
struct BoxStencil {
  using Value = float;
  static constexpr int behind = 1;
  static constexpr int ahead = 1;

  Shape shape;
  const float* from = nullptr;
  float* to = nullptr;

  BLADEROW_INLINE Value load(int i, int j, int k) const {
    return from[shape.index(bounded(i, 0, shape.ni - 1), bounded(j, 0, shape.nj - 1),
                            bounded(k, 0, shape.nk - 1))];
  }

  /// 0 on a wall, and 1 inside.
  BLADEROW_INLINE float inside(int i, int j, int k) const {
    const auto gap = [](int n, int count)
                         BLADEROW_LAMBDA { return bounded(n, 0, 1) * bounded(count - 1 - n, 0, 1); };
    return static_cast<float>(gap(i, shape.ni) * gap(j, shape.nj) * (shape.nk == 1 ? 1 : gap(k, shape.nk)));
  }

  /// The Laplacian, times the spacing squared.
  template <class Near>
  static BLADEROW_INLINE float laplacian(const Near& near) {
    return (near(-1, 0, 0) + near(1, 0, 0)) + (near(0, -1, 0) + near(0, 1, 0)) +
           (near(0, 0, -1) + near(0, 0, 1)) - 6 * near(0, 0, 0);
  }
};

/// du/dt = a laplacian(u), by a forward step.
struct HeatStencil : BoxStencil {
  float fourier = 0;  ///< a dt / h^2; stable up to 1/6

  template <class Near>
  BLADEROW_INLINE void operator()(const Near& near, int i, int j, int k) const {
    to[shape.index(i, j, k)] = inside(i, j, k) * (near(0, 0, 0) + fourier * laplacian(near));
  }
};

/// d2u/dt2 = c^2 laplacian(u), by leapfrog. `to` comes holding the step before `from`.
struct WaveStencil : BoxStencil {
  float courant = 0;  ///< c dt / h; stable up to 1 / sqrt(3)

  template <class Near>
  BLADEROW_INLINE void operator()(const Near& near, int i, int j, int k) const {
    float& other = to[shape.index(i, j, k)];
    other = inside(i, j, k) * (2 * near(0, 0, 0) - other + courant * courant * laplacian(near));
  }
};

}  // namespace bladerow
