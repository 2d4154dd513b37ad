#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "cuda/kernel_choice.hpp"
#include "physics/model_equations.hpp"
#include "physics/statistics.hpp"

namespace bladerow::cuda {

/// A field of any shape, kept on the GPU to be reduced in one pass. Throws MachineError if the GPU fails.
class FieldStatistics {
 public:
  explicit FieldStatistics(std::span<const float> values);

  /// Reduces the field and downloads the answer. A benchmark can repeat the first step.
  Statistics reduce(long repeats = 1) const;

 private:
  std::size_t count_;
  std::size_t scratch_bytes_ = 0;
  std::shared_ptr<float> values_;
  std::shared_ptr<Statistics> total_;
  std::shared_ptr<char> scratch_;
};

/// A dense matrix kept on the GPU, to multiply vectors by. Throws MachineError if the GPU fails.
class DenseProduct {
 public:
  /// Uploads a matrix that is stored row by row.
  DenseProduct(std::span<const double> matrix, int columns);

  /// Uploads the vector, multiplies and downloads the product. A benchmark can repeat the middle step.
  void multiply(std::span<const double> vector, std::span<double> product, int repeats = 1);

 private:
  std::shared_ptr<double> matrix_;
  std::shared_ptr<double> vector_;
  std::shared_ptr<double> product_;
};

/// Steps HeatStencil or WaveStencil on the GPU with the plane marcher. Throws MachineError if the GPU fails.
template <class Stencil>
class BoxMarch {
 public:
  /// Uploads the field and the one a step before it. The stencil's own pointers are ignored.
  BoxMarch(const Stencil& stencil, std::span<const float> now, std::span<const float> before,
           const std::array<int, 3>& tile = KernelChoice{}.tile);

  /// Waits for the steps.
  void advance(long steps);
  std::vector<float> values() const;

 private:
  Stencil stencil_;
  std::array<int, 3> tile_;
  std::shared_ptr<float> now_;
  std::shared_ptr<float> other_;
};

}  // namespace bladerow::cuda
