#include "mesh/outline_fit.hpp"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <array>

#include "mesh/outline.hpp"

// Whittaker's smoother: least squares plus a penalty on third differences. The penalty is weighted by the
// sixth power of a local length, which is short where the line is tightly curved, so that a nose keeps its
// shape.
namespace bladerow {
namespace {

constexpr int band = 4;
using Matrix = Eigen::SparseMatrix<double>;

/// Lets the lengths grow only gradually away from a short one.
void limit_growth(std::vector<double>& lengths, const std::vector<double>& along) {
  constexpr double rate = 3;
  for (std::size_t n = 1; n < lengths.size(); ++n) {
    lengths[n] = std::min(lengths[n], lengths[n - 1] + rate * (along[n] - along[n - 1]));
  }
  for (std::size_t n = lengths.size() - 1; n-- > 0;) {
    lengths[n] = std::min(lengths[n], lengths[n + 1] + rate * (along[n + 1] - along[n]));
  }
}

/// The radius of curvature, at most `size`.
std::vector<double> local_lengths(const Polyline& points, const std::vector<double>& along, double noise,
                                  double size) {
  const int count = static_cast<int>(points.size());
  std::vector<double> lengths(count, size);
  for (int n = 1; n + 1 < count; ++n) {
    // Widen the stencil until the bend stands clear of the noise.
    for (int reach = 1; n - reach >= 0 && n + reach < count && reach <= 32; reach *= 2) {
      const double sag = distance_to_segment(points[n], points[n - reach], points[n + reach]);
      if (sag <= 12 * noise) continue;
      lengths[n] = std::min(size, (along[n] - along[n - reach]) * (along[n + reach] - along[n]) / (2 * sag));
      break;
    }
  }
  // The direction at a trailing edge sets the exit angle, so it must follow the points that are near it.
  lengths.front() = lengths.back() = 0.1 * size;
  limit_growth(lengths, along);
  return lengths;
}

/// How each point moves when smoothed over a share of the local length.
Polyline movements(const Polyline& points, const std::vector<double>& along,
                   const std::vector<double>& lengths) {
  constexpr double share = 0.12;
  const int count = static_cast<int>(points.size());
  Matrix matrix(count, count);  // its upper band
  matrix.reserve(Eigen::VectorXi::Constant(count, band));
  for (int n = 0; n < count; ++n) matrix.insert(n, n) = n == 0 || n == count - 1 ? 1e20 : 1;  // pins the ends
  Eigen::MatrixX2d pulls = Eigen::MatrixX2d::Zero(count, 2);
  for (int n = 0; n + band <= count; ++n) {
    const double step = (along[n + 3] - along[n]) / 3;
    // The limit keeps the system well conditioned where points crowd.
    const double length = std::min(share * (lengths[n + 1] + lengths[n + 2]) / 2, 20 * step);
    std::array<double, band> weights{};
    Vec2 difference;
    for (int a = 0; a < band; ++a) {
      weights[a] = 6;
      for (int b = 0; b < band; ++b) weights[a] *= a == b ? 1 : length / (along[n + a] - along[n + b]);
      difference = difference + weights[a] * (points[n + a] - points[n]);
    }
    for (int a = 0; a < band; ++a) {
      for (int b = a; b < band; ++b) matrix.coeffRef(n + a, n + b) += weights[a] * weights[b];
      pulls.row(n + a) -= weights[a] * Eigen::RowVector2d(difference.x, difference.y);
    }
  }
  const Eigen::MatrixX2d solved =
      Eigen::SimplicialLDLT<Matrix, Eigen::Upper, Eigen::NaturalOrdering<int>>(matrix).solve(pulls);
  Polyline moves(count);
  for (int n = 0; n < count; ++n) moves[n] = {solved(n, 0), solved(n, 1)};
  return moves;
}

}  // namespace

double fair(Polyline& points, int overlap, double noise, double size) {
  const int count = static_cast<int>(points.size());
  if (count < 8 || noise <= 1e-9 * size) return 0;
  const std::vector<double> along = arc_lengths(points);
  std::vector<double> lengths = local_lengths(points, along, noise, size);
  const double allowed = std::min(4 * noise, 1e-3 * size);
  Polyline moves;
  double largest = 0;
  // Smooth generously, then less and less wherever that moves a point too far.
  for (int pass = 0; pass < 60; ++pass) {
    // Tukey's twicing: what is smooth in the moves is the shape's own, and is given back.
    moves = movements(movements(points, along, lengths), along, lengths);
    for (Vec2& move : moves) move = -1 * move;
    std::vector<double> shorter = lengths;
    largest = 0;
    for (int n = 1; n + 1 < count; ++n) {
      const Vec2 tangent = points[n + 1] - points[n - 1];
      const double across = std::abs(cross(moves[n], tangent)) / norm(tangent);
      if (n >= overlap && n < count - overlap) largest = std::max(largest, across);
      if (across <= allowed) continue;
      for (int m = n - 1; m <= n + 1; ++m) shorter[m] = 0.8 * lengths[m];
    }
    if (largest <= allowed) break;
    lengths = std::move(shorter);
    limit_growth(lengths, along);
  }
  for (int n = 1; n + 1 < count; ++n) points[n] = points[n] + moves[n];
  return largest;
}

}  // namespace bladerow
