#include "src/solver/dense_system.hpp"

#include <Eigen/Core>
#include <unsupported/Eigen/IterativeSolvers>

namespace bladerow {
namespace {

using Values = Eigen::Map<const Eigen::VectorXd>;

/// All that Eigen's GMRES asks of a matrix, which may be on the GPU.
struct Operator {
  const MatrixProduct& multiply;
  Eigen::Index size;

  Eigen::Index rows() const { return size; }
  Eigen::VectorXd operator*(const Eigen::VectorXd& vector) const {
    Eigen::VectorXd product(size);
    multiply({vector.data(), vector.data() + size}, {product.data(), product.data() + size});
    return product;
  }
};

}  // namespace

void dense_product(std::span<const double> matrix, std::span<const double> vector,
                   std::span<double> product) {
  const Eigen::Index size = std::ssize(vector);
#pragma omp parallel for if (matrix.size() > 1000000)
  for (std::size_t row = 0; row < product.size(); ++row) {
    product[row] = Values(matrix.data() + row * size, size).dot(Values(vector.data(), size));
  }
}

IterativeSolution solve_gmres(const MatrixProduct& multiply, const std::vector<double>& right,
                              double tolerance) {
  const Eigen::Index size = std::ssize(right);
  const Eigen::Index restart = std::min<Eigen::Index>(size, 1000);  // Eigen allocates the whole basis at once
  Eigen::Index iterations = 2 * size;
  Eigen::VectorXd values = Eigen::VectorXd::Zero(size);
  Eigen::internal::gmres(Operator{multiply, size}, Values(right.data(), size), values,
                         Eigen::IdentityPreconditioner(), iterations, restart, tolerance);
  return {{values.begin(), values.end()}, static_cast<int>(iterations), tolerance};
}

}  // namespace bladerow
