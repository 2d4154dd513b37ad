#pragma once

#include <algorithm>
#include <vector>

#include "bc/copy_planes.hpp"
#include "src/solver/levels.hpp"
#include "src/solver/ranks.hpp"

namespace bladerow {

/// Fills the ghost planes of one row's slab from the ranks that own them. With one rank it does nothing.
template <class Executor, class Real>
class Halo {
 public:
  Halo(Executor& executor, const LevelRow& row, int rank, int ranks) : executor_(&executor) {
    const Slab mine = row.slab(rank, ranks);
    const Layout layout({mine.held(), row.shape().nj, row.shape().nk});
    for (int other = 0; other < ranks; ++other) {
      if (other == rank) continue;
      const Slab theirs = row.slab(other, ranks);
      for (const bool send : {false, true}) {
        const Slab& owner = send ? mine : theirs;
        const Slab& holder = send ? theirs : mine;
        const int first = std::max(owner.own_begin, holder.begin);
        const int count = std::min(owner.own_end, holder.end) - first;
        if (count <= 0) continue;
        const std::size_t bytes = 5 * sizeof(Real) * count * layout.nj * layout.nk;
        auto* message = static_cast<Real*>(executor.allocate(bytes));
        copies_.push_back({layout, {}, first - mine.begin, count, message, send});
        parcels_.push_back({other, send, executor.message_buffer(message, bytes, ranks::reads_device_memory()), bytes});
      }
    }
  }

  /// Sends this rank's planes on their way.
  void start(const Field<Real>& field) {
    if (copies_.empty()) return;
    for (std::size_t n = 0; n < copies_.size(); ++n) {
      copies_[n].field = field;
      if (!copies_[n].pack) continue;
      executor_->each(copies_[n].work(), copies_[n]);
      if (staged(n)) executor_->download(parcels_[n].data, copies_[n].message, parcels_[n].bytes);
    }
    executor_->wait();
    post_ = ranks::post(parcels_);
  }

  /// Waits for the other ranks' planes, and puts them in place.
  void finish() {
    if (copies_.empty()) return;
    ranks::wait(post_);
    for (std::size_t n = 0; n < copies_.size(); ++n) {
      if (copies_[n].pack) continue;
      if (staged(n)) executor_->upload(copies_[n].message, parcels_[n].data, parcels_[n].bytes);
      executor_->each(copies_[n].work(), copies_[n]);
    }
  }

  void exchange(const Field<Real>& field) {
    start(field);
    finish();
  }

 private:
  bool staged(std::size_t n) const { return parcels_[n].data != copies_[n].message; }

  Executor* executor_;
  std::vector<CopyPlanes<Real>> copies_;
  std::vector<ranks::Parcel> parcels_;
  ranks::Post post_;
};

}  // namespace bladerow
