#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "mesh/block.hpp"
#include "physics/model_equations.hpp"
#include "physics/statistics.hpp"

// The CPU's twins of cuda::FieldStatistics and cuda::BoxMarch, and the exact solution that judges both.
namespace bladerow::bench {

/// A product of sines that is zero on a box's walls. Under the heat equation it keeps its shape and decays,
/// and under the wave equation it stands and swings, so it gives an exact solution of each.
class BoxMode {
 public:
  /// With so many half waves along each axis. A box with one plane does not vary along k.
  BoxMode(Shape shape, const std::array<int, 3>& half_waves);

  /// The exact amplitudes after so many steps, from 1 and at rest.
  double heat_amplitude(double fourier, long steps) const;
  double wave_amplitude(double courant, long steps) const;

  std::vector<float> field(double amplitude) const;

  /// The largest difference from field(amplitude). A value that is not a number makes it infinite.
  double error(std::span<const float> values, double amplitude) const;

 private:
  Shape shape_;
  std::array<std::vector<double>, 3> sines_;
  double wavenumber_squared_ = 0;  ///< with the spacing as the unit of length
};

/// Each lane of a vector keeps its own totals, since the compiler may not reorder a sum to vectorise it.
inline Statistics serial_statistics(std::span<const float> values) {
  constexpr std::size_t lanes = 4;
  using Floats [[gnu::vector_size(lanes * sizeof(float))]] = float;
  using Doubles [[gnu::vector_size(2 * sizeof(double))]] = double;
  Statistics total;
  Floats minimum = Floats{} + total.minimum;
  Floats maximum = Floats{} + total.maximum;
  Doubles sum[2] = {};
  for (; values.size() >= lanes; values = values.subspan(lanes), total.count += lanes) {
    const Floats next = {values[0], values[1], values[2], values[3]};
    minimum = minimum < next ? minimum : next;
    maximum = maximum > next ? maximum : next;
    sum[0] += Doubles{next[0], next[1]};
    sum[1] += Doubles{next[2], next[3]};
  }
  for (std::size_t n = 0; n < lanes; ++n)
    total = total + Statistics{minimum[n], maximum[n], sum[n / 2][n % 2]};
  for (const float value : values) total = total + Statistics{value, value, value, 1};
  return total;
}

inline Statistics field_statistics(std::span<const float> values) {
  constexpr std::size_t piece = 1 << 16;
  std::vector<Statistics> totals((values.size() + piece - 1) / piece);
#pragma omp parallel for
  for (std::size_t n = 0; n < totals.size(); ++n) {
    totals[n] = serial_statistics(values.subspan(n * piece, std::min(piece, values.size() - n * piece)));
  }
  return std::accumulate(totals.begin(), totals.end(), Statistics{});
}

template <class Stencil>
class CpuBoxMarch {
 public:
  CpuBoxMarch(const Stencil& stencil, std::vector<float> now, std::vector<float> before)
      : stencil_(stencil), now_(std::move(now)), other_(std::move(before)) {}

  void advance(long steps) {
    const Shape shape = stencil_.shape;
    for (long step = 0; step < steps; ++step) {
      stencil_.from = now_.data();
      stencil_.to = other_.data();
#pragma omp parallel for
      for (int line = 0; line < shape.nj * shape.nk; ++line)
        march_row(stencil_, line % shape.nj, line / shape.nj);
      now_.swap(other_);
    }
  }

  const std::vector<float>& values() const { return now_; }

 private:
  /// Only the two ends need their indices checked, which leaves the rest to the vector unit.
  static void march_row(const Stencil stencil, int j, int k) {
    const Shape shape = stencil.shape;
    for (int i = 0; i < shape.ni; i += std::max(shape.ni - 1, 1)) {
      stencil([&](int di, int dj, int dk) { return stencil.load(i + di, j + dj, k + dk); }, i, j, k);
    }
    const float* rows[3][3];
    for (int n = 0; n < 9; ++n) {
      rows[n / 3][n % 3] = stencil.from + shape.index(0, bounded(j + n % 3 - 1, 0, shape.nj - 1),
                                                      bounded(k + n / 3 - 1, 0, shape.nk - 1));
    }
    const auto at = [&](int i) BLADEROW_LAMBDA {
      stencil([&](int di, int dj, int dk) BLADEROW_LAMBDA { return rows[dk + 1][dj + 1][i + di]; }, i, j, k);
    };
#pragma omp simd
    for (int i = 1; i < shape.ni - 1; ++i) at(i);
  }

  Stencil stencil_;
  std::vector<float> now_;
  std::vector<float> other_;
};

}  // namespace bladerow::bench
