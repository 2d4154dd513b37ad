#pragma once

#include <algorithm>

#include "cuda/hardware.cuh"
#include "physics/grid.hpp"

// How the fused kernel's blocks share out a mesh.
namespace bladerow::cuda {

/// A block's tile, counted in tiles, and the planes that it marches through.
struct BlockWork {
  int along_i;
  int along_j;
  PlaneRun planes;
};

/// Every start costs a block more than a plane's work. So on a large mesh the first tiles are marched from
/// end to end, in full waves, and only those left over are cut into chunks to fill the last wave.
struct Tiling {
  PlaneRun run;
  int rows;    ///< of threads in a tile
  int planes;  ///< in a chunk
  int tiles_i;
  int tiles_j;
  int uncut = 0;  ///< tiles

  Tiling(const Layout& mesh, PlaneRun given_run, int given_rows, int given_planes)
      : run(given_run),
        rows(given_rows),
        planes(given_planes),
        tiles_i(static_cast<int>(pieces(mesh.ni - 2, warp_lanes - 2))),
        tiles_j(static_cast<int>(pieces(mesh.nj - 2, rows - 2))) {}

  BLADEROW_INLINE int cut() const { return tiles_i * tiles_j - uncut; }
  int chunks() const { return static_cast<int>(pieces(run.count(), planes)); }
  Extent blocks() const {
    return uncut > 0 ? Extent(uncut + cut() * chunks()) : Extent(tiles_i, tiles_j, chunks());
  }

  BLADEROW_INLINE BlockWork work(unsigned x, unsigned y, unsigned z) const {
    const int block = static_cast<int>(x);
    if (uncut == 0) return {block, static_cast<int>(y), chunk(static_cast<int>(z))};
    if (block < uncut) return {block % tiles_i, block / tiles_i, run};
    const int tile = uncut + (block - uncut) % cut();
    return {tile % tiles_i, tile / tiles_i, chunk((block - uncut) / cut())};
  }

 private:
  BLADEROW_INLINE PlaneRun chunk(int number) const {
    const int begin = run.begin + number * planes;
    return {begin, begin + planes < run.end ? begin + planes : run.end};
  }
};

/// The tiling that a simple model finds quickest. Blocks run in waves, and a plane takes a fixed latency plus
/// a time for each warp on the busiest of a multiprocessor's four schedulers.
inline Tiling choose_tiling(const Layout& mesh, PlaneRun run, int multiprocessors, int most_rows,
                            int most_warps) {
  Tiling best(mesh, run, most_rows, run.count());
  double least = 0;
  for (int rows = std::min(4, most_rows); rows <= most_rows; ++rows) {
    const auto time_of = [&](int blocks, int planes) {
      if (blocks == 0) return 0.0;
      const int each = static_cast<int>(pieces(blocks, multiprocessors));
      const int together = std::min(each, most_warps / rows);
      const double plane = 1.2 + pieces(together * rows, 4) + 0.02 * together * rows;
      return pieces(each, together) * (planes + (mesh.nk > 1 ? 1.3 : 0)) * plane;
    };
    const int wave = multiprocessors * (most_warps / rows);
    for (int chunks = 1; chunks <= run.count(); chunks += 1 + chunks / 16) {
      Tiling trial(mesh, run, rows, static_cast<int>(pieces(run.count(), chunks)));
      if (chunks > 1) trial.uncut = trial.cut() / wave * wave;
      const double time =
          time_of(trial.uncut, run.count()) + time_of(trial.cut() * trial.chunks(), trial.planes);
      if (least == 0 || time < least) {
        best = trial;
        least = time;
      }
    }
  }
  return best;
}

}  // namespace bladerow::cuda
