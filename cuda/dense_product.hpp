#pragma once

#include <memory>
#include <span>

namespace bladerow::cuda {

/// A dense matrix kept on the GPU, to multiply vectors by. Throws MachineError if the GPU fails.
class DenseProduct {
 public:
  /// Uploads a matrix that is stored row by row.
  DenseProduct(std::span<const double> matrix, int columns);
  ~DenseProduct();
  DenseProduct(const DenseProduct&) = delete;
  DenseProduct& operator=(const DenseProduct&) = delete;

  /// Uploads the vector, multiplies and downloads the product. A benchmark can repeat the middle step.
  void multiply(std::span<const double> vector, std::span<double> product, int repeats = 1);

 private:
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace bladerow::cuda
