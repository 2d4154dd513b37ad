#include "mesh/fairing.hpp"

#include <algorithm>
#include <array>

#include "mesh/outline.hpp"

// Whittaker's smoother: least squares plus a penalty on third differences. The penalty is weighted by the
// sixth power of a local length, which is short where the line is tightly curved, so that a nose keeps its shape.
namespace bladerow {
namespace {

constexpr int band = 4;
using Row = std::array<double, band>;

/// The radius of curvature, at most `size`, limited so that it grows only gradually away from a tight bend.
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
  for (int n = 1; n < count; ++n) lengths[n] = std::min(lengths[n], lengths[n - 1] + 2 * (along[n] - along[n - 1]));
  for (int n = count - 1; n-- > 0;) lengths[n] = std::min(lengths[n], lengths[n + 1] + 2 * (along[n + 1] - along[n]));
  return lengths;
}

/// Solves a symmetric positive banded system, where matrix[n][d] is the entry in row n and column n + d.
void solve_banded(std::vector<Row>& matrix, Polyline& values) {
  const int count = static_cast<int>(values.size());
  for (int n = 0; n < count; ++n) {
    for (int d = 1; d < band && n + d < count; ++d) {
      const double factor = matrix[n][d] / matrix[n][0];
      for (int e = d; e < band; ++e) matrix[n + d][e - d] -= factor * matrix[n][e];
      values[n + d] = values[n + d] - factor * values[n];
    }
  }
  for (int n = count; n-- > 0;) {
    for (int d = 1; d < band && n + d < count; ++d) values[n] = values[n] - matrix[n][d] * values[n + d];
    values[n] = (1 / matrix[n][0]) * values[n];
  }
}

/// How each point moves when smoothed over `share` of the local length.
Polyline movements(const Polyline& points, const std::vector<double>& along, const std::vector<double>& lengths,
                   double share) {
  const int count = static_cast<int>(points.size());
  std::vector<Row> matrix(count, Row{1, 0, 0, 0});
  matrix.front()[0] = matrix.back()[0] = 1e20;
  Polyline moves(count);
  for (int n = 0; n + band <= count; ++n) {
    const double step = (along[n + 3] - along[n]) / 3;
    // The limit keeps the system well conditioned where points crowd.
    const double length = std::min(share * (lengths[n + 1] + lengths[n + 2]) / 2, 20 * step);
    Row weights{};
    Vec2 difference;
    for (int a = 0; a < band; ++a) {
      weights[a] = 6;
      for (int b = 0; b < band; ++b) weights[a] *= a == b ? 1 : length / (along[n + a] - along[n + b]);
      difference = difference + weights[a] * (points[n + a] - points[n]);
    }
    for (int a = 0; a < band; ++a) {
      for (int b = a; b < band; ++b) matrix[n + a][b - a] += weights[a] * weights[b];
      moves[n + a] = moves[n + a] - weights[a] * difference;
    }
  }
  solve_banded(matrix, moves);
  return moves;
}

}  // namespace

double fair(Polyline& points, int overlap, double noise, double size) {
  const int count = static_cast<int>(points.size());
  if (count < 8 || noise <= 1e-9 * size) return 0;
  const std::vector<double> along = arc_lengths(points);
  const std::vector<double> lengths = local_lengths(points, along, noise, size);
  Polyline moves;
  double largest = 0;
  const auto excess = [&](double log_share) {
    moves = movements(points, along, lengths, std::exp(log_share));
    double squares = 0;
    largest = 0;
    for (int n = std::max(overlap, 1); n < count - std::max(overlap, 1); ++n) {
      const Vec2 tangent = points[n + 1] - points[n - 1];
      const double across = std::abs(cross(moves[n], tangent)) / norm(tangent);
      squares += across * across;
      largest = std::max(largest, across);
    }
    const double rms = std::sqrt(squares / (count - 2 * overlap));
    return std::max(rms / (1.5 * noise), largest / std::min(8 * noise, 1e-3 * size)) - 1;
  };
  excess(find_root(excess, std::log(1e-3), std::log(0.1), 12));
  for (int n = 1; n + 1 < count; ++n) points[n] = points[n] + moves[n];
  return largest;
}

}  // namespace bladerow
