#include "src/solver/dense_system.hpp"

#include <cmath>
#include <utility>

namespace bladerow {
namespace {

using Vector = std::vector<double>;

double inner(const double* a, const double* b, std::size_t count) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t n = 0; n < count; ++n) sum += a[n] * b[n];
  return sum;
}

void add_multiple(Vector& sum, double factor, const Vector& other) {
#pragma omp simd
  for (std::size_t n = 0; n < sum.size(); ++n) sum[n] += factor * other[n];
}

/// Scales to unit length, and returns the length that it had.
double normalise(Vector& vector) {
  const double length = std::sqrt(inner(vector.data(), vector.data(), vector.size()));
  for (double& value : vector) value = length > 0 ? value / length : 0;
  return length;
}

struct Rotation {
  double cosine;
  double sine;
  void apply(double& a, double& b) const { b = cosine * b - sine * std::exchange(a, cosine * a + sine * b); }
};

}  // namespace

void dense_product(std::span<const double> matrix, std::span<const double> vector,
                   std::span<double> product) {
#pragma omp parallel for if (matrix.size() > 1000000)
  for (std::size_t row = 0; row < product.size(); ++row) {
    product[row] = inner(matrix.data() + row * vector.size(), vector.data(), vector.size());
  }
}

IterativeSolution solve_gmres(const MatrixProduct& multiply, const Vector& right, double tolerance) {
  const std::size_t size = right.size();
  std::vector<Vector> basis = {right};
  const double scale = normalise(basis.front());
  Vector target = {scale};
  std::vector<Vector> columns;  // of the Hessenberg matrix, once rotated into a triangle
  std::vector<Rotation> rotations;
  while (columns.size() < size && std::abs(target.back()) > tolerance * scale) {
    Vector next(size);
    multiply(basis.back(), next);
    Vector column;
    for (const Vector& earlier : basis) {
      column.push_back(inner(next.data(), earlier.data(), size));
      add_multiple(next, -column.back(), earlier);
    }
    double length = normalise(next);
    for (std::size_t n = 0; n < rotations.size(); ++n) rotations[n].apply(column[n], column[n + 1]);
    const double radius = std::hypot(column.back(), length);
    rotations.push_back({column.back() / radius, length / radius});
    rotations.back().apply(column.back(), length);
    target.push_back(0);
    rotations.back().apply(target[columns.size()], target.back());
    columns.push_back(std::move(column));
    basis.push_back(std::move(next));
  }
  IterativeSolution solution{Vector(size), static_cast<int>(columns.size()),
                             scale > 0 ? std::abs(target.back()) / scale : 0};
  for (std::size_t n = columns.size(); n-- > 0;) {
    const double weight = target[n] / columns[n][n];
    for (std::size_t m = 0; m < n; ++m) target[m] -= weight * columns[n][m];
    add_multiple(solution.values, weight, basis[n]);
  }
  return solution;
}

}  // namespace bladerow
