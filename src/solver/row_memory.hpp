#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "physics/grid.hpp"

namespace bladerow {

/// Makes arrays in an executor's memory, and carries them to and from the host's, where each of a node's
/// numbers has a vector of its own in the order of Shape::index.
template <class Executor, class Real>
class RowMemory {
 public:
  explicit RowMemory(Executor& executor) : executor_(&executor) {}

  template <class T>
  T* make(std::size_t count) const {
    return static_cast<T*>(executor_->allocate(count * sizeof(T)));
  }

  template <int N>
  void make(Interleaved<Real, N>& array, const Layout& layout) const {
    array.data = make<Real>(N * layout.entries());
  }

  template <class T, class From>
  T* make_copy(const std::vector<From>& values) const {
    T* copy = make<T>(values.size());
    if constexpr (std::is_same_v<T, From>) {
      executor_->upload(copy, values.data(), values.size() * sizeof(T));
    } else {
      executor_->upload(copy, std::vector<T>(values.begin(), values.end()).data(), values.size() * sizeof(T));
    }
    return copy;
  }

  /// Does nothing to an array that was never made.
  template <int N>
  void clear(const Interleaved<Real, N>& array, const Layout& layout) const {
    if (array.data != nullptr) executor_->clear(array.data, N * layout.entries() * sizeof(Real));
  }

  /// Fills an array by fill(part, at, j, k), where `at` is the start of that row in `part`.
  template <int N, class Row>
  void send(const Interleaved<Real, N>& to, const Layout& layout, const Row& fill) const {
    const std::size_t plane = static_cast<std::size_t>(N) * layout.plane();
    std::vector<Real> buffer(plane * planes_at_once(layout));
    for (int k = 0; k < layout.nk; k += planes_at_once(layout)) {
      const int count = std::min(planes_at_once(layout), layout.nk - k);
      for_rows(Interleaved<Real, N>{buffer.data()}, layout, k, count, fill);
      executor_->upload(to.data + k * plane, buffer.data(), count * plane * sizeof(Real));
    }
  }

  template <int N>
  void upload(const Interleaved<Real, N>& array,
              const std::array<std::vector<double>, std::size_t{N}>& values, const Layout& layout) const {
    send(array, layout, [&](const Interleaved<Real, N>& part, int at, int j, int k) {
      for (int n = 0; n < N; ++n) {
        const double* from = &values[n][layout.shape().index(0, j, k)];
        for (int i = 0; i < layout.ni; ++i) part(at + i, n) = static_cast<Real>(from[i]);
      }
    });
  }

  template <int N>
  std::array<std::vector<double>, N> download(const Interleaved<Real, N>& array, const Layout& layout) const {
    std::array<std::vector<double>, N> values;
#pragma omp parallel for if (layout.entries() > 100000)
    for (int n = 0; n < N; ++n) values[n].resize(layout.shape().nodes());
    const std::size_t plane = static_cast<std::size_t>(N) * layout.plane();
    std::vector<Real> buffer(plane * planes_at_once(layout));
    for (int first = 0; first < layout.nk; first += planes_at_once(layout)) {
      const int count = std::min(planes_at_once(layout), layout.nk - first);
      executor_->download(buffer.data(), array.data + first * plane, count * plane * sizeof(Real));
      for_rows(Interleaved<Real, N>{buffer.data()}, layout, first, count,
               [&](const auto& part, int at, int j, int k) {
                 for (int n = 0; n < N; ++n) {
                   double* to = &values[n][layout.shape().index(0, j, k)];
                   for (int i = 0; i < layout.ni; ++i) to[i] = part(at + i, n);
                 }
               });
    }
    return values;
  }

 private:
  /// Large arrays pass through a buffer of this many nodes, a few planes at a time.
  static int planes_at_once(const Layout& layout) {
    return std::clamp((1 << 19) / layout.plane(), 1, layout.nk);
  }

  template <int N, class Row>
  static void for_rows(const Interleaved<Real, N>& part, const Layout& layout, int first, int count,
                       const Row& row) {
#pragma omp parallel for if (count * layout.plane() > 20000)
    for (int line = 0; line < count * layout.nj; ++line)
      row(part, line * layout.row, line % layout.nj, first + line / layout.nj);
  }

  Executor* executor_;
};

}  // namespace bladerow
