#pragma once

#include <array>

#include "cuda/hardware.cuh"
#include "mesh/block.hpp"

namespace bladerow::cuda {

/// Brandvik and Pullan's marcher. A block takes one sub-block, with a thread for each node of a plane, and
/// marches that plane along k, keeping the planes that the stencil needs in shared memory. Threads at the
/// edges of the plane only load. A stencil supplies:
///
///     Value                      what is kept for each node
///     behind, ahead              how far it reaches along every axis
///     load(i, j, k)              the Value at a node; it must cope with indices outside the mesh
///     operator()(near, i, j, k)  the work at a node, where near(di, dj, dk) is a neighbour's Value
template <class Stencil>
struct PlaneMarcher {
  using Value = typename Stencil::Value;
  static constexpr int most_threads = 256;
  static constexpr int reach = Stencil::behind + Stencil::ahead;

  Shape shape;
  int planes;  ///< in a sub-block
  Stencil stencil;

  BLADEROW_DEVICE void operator()() const {
    const int x = static_cast<int>(thread_index().x);
    const int y = static_cast<int>(thread_index().y);
    const int width = static_cast<int>(block_extent().x);
    const int height = static_cast<int>(block_extent().y);
    const int i = static_cast<int>(block_index().x) * (width - reach) + x - Stencil::behind;
    const int j = static_cast<int>(block_index().y) * (height - reach) + y - Stencil::behind;
    const int first = static_cast<int>(block_index().z) * planes;
    const int end = first + planes < shape.nk ? first + planes : shape.nk;
    const bool works = x >= Stencil::behind && x < width - Stencil::ahead && y >= Stencil::behind &&
                       y < height - Stencil::ahead && i < shape.ni && j < shape.nj;

    // A 2D mesh has one plane, which stands for its neighbours too.
    const int ring = shape.nk > 1 ? reach + 1 : 1;
    Value* const mine = shared_memory<Value>() + y * width + x;
    const auto slot = [&](int k) {
      return ring > 1 ? (k + Stencil::behind) % (reach + 1) * width * height : 0;
    };
    for (int k = first - Stencil::behind; k < first + Stencil::ahead && ring > 1; ++k) {
      mine[slot(k)] = stencil.load(i, j, k);
    }
    for (int k = first; k < end; ++k) {
      mine[slot(k + Stencil::ahead)] = stencil.load(i, j, ring > 1 ? k + Stencil::ahead : 0);
      barrier();
      if (works)
        stencil([&](int di, int dj, int dk) { return mine[slot(k + dk) + dj * width + di]; }, i, j, k);
      barrier();
    }
  }
};

/// `tile` is the threads along i and j, and the planes along k.
template <class Stencil>
void launch_marcher(const Queue& queue, const std::array<int, 3>& tile, Shape shape, const Stencil& stencil) {
  constexpr int reach = PlaneMarcher<Stencil>::reach;
  const Extent blocks(pieces(shape.ni, tile[0] - reach), pieces(shape.nj, tile[1] - reach),
                      pieces(shape.nk, tile[2]));
  launch(queue, blocks, Extent(tile[0], tile[1]),
         sizeof(typename Stencil::Value) * tile[0] * tile[1] * (reach + 1),
         PlaneMarcher<Stencil>{shape, tile[2], stencil});
}

}  // namespace bladerow::cuda
