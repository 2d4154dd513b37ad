#include "mesh/quality.hpp"

#include <algorithm>
#include <array>

namespace bladerow {
namespace {

/// A cell's three dimensions: the mean of its edges along i, j and k.
using Dimensions = std::array<Vec3, 3>;

void keep_worse(WorstCell& worst, const WorstCell& other) {
  if (other.value > worst.value) worst = other;
}

/// Layer k of cells, as a block two nodes thick; in 2D, the one surface.
template <class Point>
Block layer_of(Shape shape, int k, const Point& point) {
  Block layer{.shape = {shape.ni, shape.nj, std::min(shape.nk, 2)}};
  layer.points.reserve(layer.shape.nodes());
  for (int c = 0; c < layer.shape.nk; ++c) {
    for (int j = 0; j < shape.nj; ++j) {
      for (int i = 0; i < shape.ni; ++i) layer.points.push_back(point(i, j, k + c));
    }
  }
  return layer;
}

Dimensions dimensions(const Block& layer, int i, int j) {
  const int top = layer.shape.nk - 1;
  Dimensions sums{};
  for (int corner = 0; corner < 4; ++corner) {
    const int a = corner % 2;
    const int b = corner / 2;
    sums[0] = sums[0] + 0.25 * (layer.at(i + 1, j + a, b * top) - layer.at(i, j + a, b * top));
    sums[1] = sums[1] + 0.25 * (layer.at(i + a, j + 1, b * top) - layer.at(i + a, j, b * top));
    sums[2] = sums[2] + 0.25 * (layer.at(i + a, j + b, top) - layer.at(i + a, j + b, 0));
  }
  return sums;
}

double ratio(double a, double b) { return std::max(a, b) / std::min(a, b); }

template <class Point>
MeshQuality layer_quality(const Block& frame, int k, const Point& point) {
  const auto [ni, nj, nk] = frame.shape;
  const int axes = nk > 1 ? 3 : 2;
  const Block layer = layer_of(frame.shape, k, point);
  MeshQuality quality;
  for (int j = 0; j + 1 < nj; ++j) {
    if (frame.splitters.after(j)) continue;
    for (int i = 0; i + 1 < ni; ++i) {
      const Dimensions cell = dimensions(layer, i, j);
      const Vec3& corner = layer.at(i, j, 0);
      double sine = 0;
      double aspect = 1;
      for (int a = 0; a < axes; ++a) {
        const Vec3& other = cell[(a + 1) % axes];
        sine = std::max(sine, std::abs(dot(cell[a], other)) / (norm(cell[a]) * norm(other)));
        aspect = std::max(aspect, ratio(norm(cell[a]), norm(other)));
      }
      double stretching = 1;
      const auto along = [&](int n) { return frame.bent() ? frame.along(n, k) : layer.at(n, j, 0).x; };
      if (i > 0) stretching = ratio(along(i + 1) - along(i), along(i) - along(i - 1));
      const auto grow = [&](const Vec3& before, const Vec3& after) {
        stretching = std::max(stretching, ratio(norm(after - corner), norm(corner - before)));
      };
      if (j > 0 && !frame.splitters.after(j - 1)) grow(layer.at(i, j - 1, 0), layer.at(i, j + 1, 0));
      if (k > 0) grow(point(i, j, k - 1), layer.at(i, j, 1));
      const double volume = dot(cross(cell[0], cell[1]), axes == 3 ? cell[2] : Vec3{0, 0, 1});
      if (!((frame.left_handed() ? -volume : volume) > 0)) ++quality.folded_cells;
      const double skew = std::asin(std::min(sine, 1.0));
      quality.mean_skew += skew;
      keep_worse(quality.skew, {skew, i, j, k, corner});
      keep_worse(quality.stretching, {stretching, i, j, k, corner});
      keep_worse(quality.aspect, {aspect, i, j, k, corner});
    }
  }
  quality.mean_skew /= static_cast<double>(ni - 1) * (nj - frame.channels());
  return quality;
}

template <class Point>
MeshQuality block_quality(const Block& frame, const Point& point) {
  const int count = std::max(frame.shape.nk - 1, 1);
  std::vector<MeshQuality> layers(count);
#pragma omp parallel for if (frame.shape.nodes() > 100000)
  for (int k = 0; k < count; ++k) layers[k] = layer_quality(frame, k, point);
  MeshQuality quality;
  for (const MeshQuality& layer : layers) {
    keep_worse(quality.skew, layer.skew);
    keep_worse(quality.stretching, layer.stretching);
    keep_worse(quality.aspect, layer.aspect);
    quality.mean_skew += layer.mean_skew / count;
    quality.folded_cells += layer.folded_cells;
  }
  return quality;
}

}  // namespace

MeshQuality mesh_quality(const Block& block) {
  return block_quality(block, [&](int i, int j, int k) { return block.at(i, j, k); });
}

MeshQuality mesh_quality(const BlockPlan& plan) {
  return block_quality(plan.frame, [&](int i, int j, int k) { return plan.point(i, j, k); });
}

bool has_folded_cells(const BlockPlan& plan) {
  Block strip = plan.frame;
  strip.shape.nj = 2;
  return block_quality(strip, [&](int i, int j, int k) { return plan.point(i, j, k); }).folded_cells > 0;
}

}  // namespace bladerow
