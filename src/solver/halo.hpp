#pragma once

#include <algorithm>
#include <vector>

#include "bc/copy_planes.hpp"
#include "src/solver/levels.hpp"
#include "src/solver/ranks.hpp"

namespace bladerow {

/// Fills the ghost planes of one row's slab from the ranks that own them, with messages of their own for each
/// run of spanwise planes. Messages match by their order, so all ranks must make the same calls. With one
/// rank it does nothing.
template <class Executor, class Real>
class Halo {
 public:
  Halo(Executor& executor, const LevelRow& row, int rank, int ranks, int runs)
      : executor_(&executor), runs_(runs) {
    const int nk = row.shape().nk;
    for (int n = 0; n < runs; ++n) {
      runs_[n].planes = {n * nk / runs, (n + 1) * nk / runs};
      for (int other = 0; other < ranks; ++other) {
        if (other != rank) add_messages(runs_[n], row, row.slab(rank, ranks), row.slab(other, ranks), other);
      }
    }
  }

  int runs() const { return static_cast<int>(runs_.size()); }
  PlaneRun planes(int n) const { return runs_[n].planes; }

  /// Packs this rank's planes of a run, whose last messages must have arrived. They leave at once, unless the
  /// executor queues its work: then they wait for post(), so that it can first be given more to do.
  template <int N>
  void start(int n, const Interleaved<Real, N>& array) {
    static_assert(N <= Field<Real>::count);
    Run& run = runs_[n];
    if (run.copies.empty()) return;
    for (std::size_t m = 0; m < run.copies.size(); ++m) {
      CopyPlanes<Real>& copy = run.copies[m];
      copy.data = array.data;
      copy.numbers = N;
      run.parcels[m].bytes = copy.bytes();
      if (!copy.pack) continue;
      executor_->each(copy.work(), copy);
      if constexpr (Executor::queues_work) {
        if (run.staged(m)) executor_->stage(run.parcels[m].data, copy.message, run.parcels[m].bytes);
      }
    }
    run.packed = true;
    if constexpr (Executor::queues_work) {
      executor_->mark();
    } else {
      post();
    }
  }

  /// Sends what has been packed on its way.
  void post() {
    for (Run& run : runs_) {
      if (!run.packed) continue;
      // The mark also comes after the last unpacking, so the buffers that receive are free.
      if constexpr (Executor::queues_work) executor_->wait_for_mark();
      run.travelling = ranks::post(run.parcels);
      run.packed = false;
    }
  }

  /// Puts in place the ghosts that a step reads in a run, if it has taken the runs before. Its stencil
  /// reaches two planes into the next.
  void prepare(int n) {
    finish(runs_[n]);
    if (n + 1 < runs()) finish(runs_[n + 1]);
  }

  /// Puts in place all the ghosts that are on their way.
  void finish() {
    post();
    for (Run& run : runs_) finish(run);
  }

  template <int N>
  void exchange(const Interleaved<Real, N>& array) {
    for (int n = 0; n < runs(); ++n) start(n, array);
    finish();
  }

 private:
  struct Run {
    PlaneRun planes;
    std::vector<CopyPlanes<Real>> copies;
    std::vector<ranks::Parcel> parcels;  ///< one for each copy
    bool packed = false;                 ///< but not yet posted
    ranks::Post travelling;

    bool staged(std::size_t m) const { return parcels[m].data != copies[m].message; }
  };

  void add_messages(Run& run, const LevelRow& row, const Slab& mine, const Slab& theirs, int other) {
    const Layout layout({mine.held(), row.shape().nj, row.shape().nk});
    for (const bool send : {false, true}) {
      const Slab& owner = send ? mine : theirs;
      const Slab& holder = send ? theirs : mine;
      const int first = std::max(owner.own_begin, holder.begin);
      const int count = std::min(owner.own_end, holder.end) - first;
      if (count <= 0) continue;
      const std::size_t bytes = 5 * sizeof(Real) * count * layout.nj * run.planes.count();
      auto* message = static_cast<Real*>(executor_->allocate(bytes));
      run.copies.push_back({layout, nullptr, 0, first - mine.begin, count, run.planes, message, send});
      run.parcels.push_back(
          {other, send, executor_->message_buffer(message, bytes, ranks::reads_device_memory()), bytes});
    }
  }

  void finish(Run& run) {
    if (run.packed) post();
    if (!run.travelling) return;
    ranks::wait(run.travelling);
    run.travelling = nullptr;
    for (std::size_t m = 0; m < run.copies.size(); ++m) {
      const CopyPlanes<Real>& copy = run.copies[m];
      if (copy.pack) continue;
      if (run.staged(m)) executor_->upload(copy.message, run.parcels[m].data, run.parcels[m].bytes);
      executor_->each(copy.work(), copy);
    }
  }

  Executor* executor_;
  std::vector<Run> runs_;
};

}  // namespace bladerow
