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
  Field<Real> field;
  int first = 0;
  int count = 0;
  PlaneRun run;
  Real* message = nullptr;
  bool pack = true;

  Shape work() const { return {layout.nj, run.count(), 1}; }
  BLADEROW_INLINE void operator()(int j, int k, int /*unused*/) const {
    for (int n = 0; n < 5; ++n) {
      for (int i = 0; i < count; ++i) {
        Real& here = field(layout.at(first + i, j, run.begin + k), n);
        Real& there = message[((n * count + i) * run.count() + k) * layout.nj + j];
        (pack ? there : here) = pack ? here : there;
      }
    }
  }
};

}  // namespace bladerow
