#pragma once

#include "physics/grid.hpp"

namespace bladerow {

/// Into how many runs of planes to cut a row's step, so that one run's messages travel while another is
/// worked on. It takes three, since a run needs the ghosts of the runs beside it. Each costs about a plane's
/// work to start.
inline int overlapping_runs(Shape row, int ranks, std::size_t fewest_nodes_on_a_rank) {
  constexpr int runs = 3;
  constexpr int fewest_planes = 10;
  return ranks > 1 && row.nk >= runs * fewest_planes && row.nodes() >= ranks * fewest_nodes_on_a_rank ? runs
                                                                                                      : 1;
}

/// Copies one run of k from planes of constant i, between a field and a message for another rank.
template <class Real>
struct CopyPlanes {
  Layout layout;
  Real* data = nullptr;  ///< of an Interleaved array
  int numbers = 0;       ///< at each of its nodes
  int first = 0;
  int count = 0;
  PlaneRun run;
  Real* message = nullptr;
  bool pack = true;

  std::size_t bytes() const { return sizeof(Real) * numbers * count * layout.nj * run.count(); }
  Shape work() const { return {layout.nj, run.count(), 1}; }
  BLADEROW_INLINE void operator()(int j, int k, int /*unused*/) const {
    for (int n = 0; n < numbers; ++n) {
      for (int i = 0; i < count; ++i) {
        const int lane = (first + i) % row_alignment;
        const auto pack_start = static_cast<std::size_t>(layout.at(first + i - lane, j, run.begin + k));
        Real& here = data[pack_start * numbers + n * row_alignment + lane];
        Real& there = message[((n * count + i) * run.count() + k) * layout.nj + j];
        (pack ? there : here) = pack ? here : there;
      }
    }
  }
};

}  // namespace bladerow
