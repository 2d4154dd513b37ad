#pragma once

#include <functional>
#include <span>
#include <vector>

namespace bladerow {

/// The CPU's twin of cuda::DenseProduct, for a matrix that is stored row by row.
void dense_product(std::span<const double> matrix, std::span<const double> vector, std::span<double> product);

/// Multiplies its first argument by a matrix, into its second.
using MatrixProduct = std::function<void(std::span<const double>, std::span<double>)>;

struct IterativeSolution {
  std::vector<double> values;
  int iterations = 0;
  double residual = 0;  ///< over the right side's norm
};

/// Saad and Schultz's GMRES, from zero.
IterativeSolution solve_gmres(const MatrixProduct& multiply, const std::vector<double>& right,
                              double tolerance);

}  // namespace bladerow
