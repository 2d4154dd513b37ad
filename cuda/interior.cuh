#pragma once

#include <algorithm>

#include "cuda/fused_kernel.cuh"
#include "cuda/kernel_choice.hpp"
#include "cuda/plane_marcher.cuh"
#include "cuda/pointwise.cuh"
#include "cuda/split_stages.cuh"
#include "physics/classic.hpp"

// Which kernels make up the interior pass, and in what tiles.
namespace bladerow::cuda {

template <class Real, int Dim, bool Turning, bool Viscid, bool Plain>
void launch_fused_kernel(const Queue& queue, const KernelChoice& choice, const Step<Real>& step,
                         PlaneRun run) {
  using Kernel = FusedKernel<Real, Dim, Turning, Viscid, Plain>;
  const Grid<Real>& grid = step.grid;
  int most_rows = Kernel::most_rows;
  while (Kernel::shared_bytes(most_rows) > queue.shared_bytes) --most_rows;
  // A row's channels run side by side, each on its share of the card.
  const int multiprocessors = std::max(queue.multiprocessors * grid.nj / grid.stack, 1);
  const Tiling tiling = choice.fused_rows > 0
                            ? Tiling(grid, run, std::min(choice.fused_rows, most_rows), choice.fused_planes)
                            : choose_tiling(grid, run, multiprocessors, most_rows, Kernel::most_rows);
  const auto start = [&](const auto& kernel) {
    launch(queue, tiling.blocks(), Extent(warp_lanes, tiling.rows), Kernel::shared_bytes(tiling.rows),
           kernel);
  };
  // In single precision, prefetching repays its instructions only on a mesh far larger than the cache.
  using Prefetching = FusedKernel<Real, Dim, Turning, Viscid, Plain, Plain>;
  if constexpr (sizeof(Real) == 4) {
    if (tiling.uncut == 0) return start(Kernel{step, tiling});
  }
  start(Prefetching{step, tiling});
}

template <class Real, int Dim, bool Viscid>
void launch_fused(const Queue& queue, const KernelChoice& choice, const Step<Real>& step, PlaneRun run) {
  const bool turning = step.grid.sweep != nullptr || step.grid.sine != 0;
  // Where time is short a kernel is compiled without what it does not need.
  if constexpr (Dim == 3) {
    if (step.plain()) {
      return turning ? launch_fused_kernel<Real, 3, true, Viscid, true>(queue, choice, step, run)
                     : launch_fused_kernel<Real, 3, false, Viscid, true>(queue, choice, step, run);
    }
  }
  return turning ? launch_fused_kernel<Real, Dim, true, Viscid, false>(queue, choice, step, run)
                 : launch_fused_kernel<Real, Dim, false, Viscid, false>(queue, choice, step, run);
}

template <class Real>
void launch_fused(const Queue& queue, const KernelChoice& choice, const Step<Real>& step, PlaneRun run) {
  if (step.diffusion.data != nullptr) {
    return step.grid.nk > 1 ? launch_fused<Real, 3, true>(queue, choice, step, run)
                            : launch_fused<Real, 2, true>(queue, choice, step, run);
  }
  return step.grid.nk > 1 ? launch_fused<Real, 3, false>(queue, choice, step, run)
                          : launch_fused<Real, 2, false>(queue, choice, step, run);
}

template <class Stencil>
void launch_stencil(const Queue& queue, const KernelChoice& choice, Shape shape, const Stencil& stencil) {
  if (choice.set == KernelChoice::Set::split) return launch_marcher(queue, choice.tile, shape, stencil);
  launch_each(queue, shape, Direct<Stencil>{stencil});
}

template <class Real, int Dim>
void launch_split(const Queue& queue, const KernelChoice& choice, const Step<Real>& step, Real* memory) {
  const auto field = [&](int n) { return Field<Real>{{memory + 5 * n * step.grid.entries()}}; };
  const SplitScratch<Real> scratch{
      {field(0), field(1), field(2)}, field(3), field(4), memory + 25 * step.grid.entries()};
  const Shape shape = step.grid.shape();
  launch_stencil(queue, choice, shape, FluxStage<Real, Dim>{step, scratch});
  launch_stencil(queue, choice, shape, SumStage<Real, Dim>{step, scratch});
  launch_stencil(queue, choice, shape, SmoothingStage<Real, Dim>{step, scratch});
  launch_stencil(queue, choice, shape, UpdateStage<Real, Dim>{step, scratch});
}

template <class Real>
void launch_split(const Queue& queue, const KernelChoice& choice, const Step<Real>& step, Real* memory) {
  return step.grid.nk > 1 ? launch_split<Real, 3>(queue, choice, step, memory)
                          : launch_split<Real, 2>(queue, choice, step, memory);
}

}  // namespace bladerow::cuda
