#include "mesh/metrics.hpp"

namespace bladerow {
namespace {

double mean_depth(const Block& block, const Vec3& from, const Vec3& to) {
  return (block.tube.depth(from.x) + block.tube.depth(to.x)) / 2;
}

std::vector<double> span_distances(const Block& block, int i) {
  const auto point = [&](int k) { return meridional_point(block, block.at(i, 0, k)); };
  std::vector<double> distances(block.shape.nk);
  for (int k = 1; k < block.shape.nk; ++k) distances[k] = distances[k - 1] + norm(point(k) - point(k - 1));
  return distances;
}

}  // namespace

Vec3 face_area(const Block& block, Axis axis, int i, int j, int k) {
  if (axis != Axis::j && block.splitters.after(j)) return {};
  const Vec3& corner = block.at(i, j, k);
  if (block.two_dimensional()) {
    if (axis == Axis::k) return {};
    const Vec3& other = axis == Axis::i ? block.at(i, j + 1, 0) : block.at(i + 1, j, 0);
    const Vec3 edge = axis == Axis::i ? other - corner : corner - other;
    return mean_depth(block, corner, other) * Vec3{edge.y, -edge.x, 0};
  }
  // Half the cross product of the diagonals, so that the faces of a warped cell still close exactly.
  const double half = block.left_handed() ? -0.5 : 0.5;
  if (axis == Axis::i) {
    return half * cross(block.at(i, j + 1, k + 1) - corner, block.at(i, j, k + 1) - block.at(i, j + 1, k));
  }
  if (axis == Axis::j) {
    return half * cross(block.at(i + 1, j, k + 1) - corner, block.at(i + 1, j, k) - block.at(i, j, k + 1));
  }
  return half * cross(block.at(i + 1, j + 1, k) - corner, block.at(i, j + 1, k) - block.at(i + 1, j, k));
}

Vec3 node_area(const Block& block, Axis axis, int i, int j, int k) {
  const auto [ni, nj, nk] = block.shape;
  const bool flat = block.two_dimensional();
  const auto first = [](int node, bool fixed) { return fixed || node == 0 ? node : node - 1; };
  const auto last = [](int node, int count, bool fixed) {
    return fixed || node < count - 1 ? node : node - 1;
  };
  Vec3 sum;
  for (int c = first(k, flat || axis == Axis::k); c <= last(k, nk, flat || axis == Axis::k); ++c) {
    for (int b = first(j, axis == Axis::j); b <= last(j, nj, axis == Axis::j); ++b) {
      for (int a = first(i, axis == Axis::i); a <= last(i, ni, axis == Axis::i); ++a) {
        sum = sum + face_area(block, axis, a, b, c);
      }
    }
  }
  return (flat ? 0.5 : 0.25) * sum;
}

double cell_volume(const Block& block, int i, int j, int k) {
  if (block.splitters.after(j)) return 0;
  if (block.two_dimensional()) {
    return 0.5 * mean_depth(block, block.at(i, j, 0), block.at(i + 1, j, 0)) *
           cross(block.at(i + 1, j + 1, 0) - block.at(i, j, 0), block.at(i, j + 1, 0) - block.at(i + 1, j, 0))
               .z;
  }
  // The divergence theorem, which is exact for bilinear faces with each taken at the mean of its corners.
  const Vec3& origin = block.at(i, j, k);
  double sum = 0;
  for (int side = 0; side < 2; ++side) {
    Vec3 on_i;
    Vec3 on_j;
    Vec3 on_k;
    for (int corner = 0; corner < 4; ++corner) {
      const int a = corner % 2;
      const int b = corner / 2;
      on_i = on_i + (block.at(i + side, j + a, k + b) - origin);
      on_j = on_j + (block.at(i + a, j + side, k + b) - origin);
      on_k = on_k + (block.at(i + a, j + b, k + side) - origin);
    }
    sum += (2 * side - 1) * (dot(on_i, face_area(block, Axis::i, i + side, j, k)) +
                             dot(on_j, face_area(block, Axis::j, i, j + side, k)) +
                             dot(on_k, face_area(block, Axis::k, i, j, k + side)));
  }
  return sum / 12;
}

Vec2 meridional_point(const Block& block, const Vec3& point) {
  return {point.x, block.annular ? std::hypot(point.y, point.z) : point.z};
}

std::vector<double> span_heights(const Block& block, int i) {
  if (block.bent()) return span_distances(block, i);
  std::vector<double> heights(block.shape.nk);
  for (int k = 0; k < block.shape.nk; ++k) heights[k] = meridional_point(block, block.at(i, 0, k)).y;
  return heights;
}

std::vector<double> span_fractions(const Block& block, int i) {
  if (block.two_dimensional()) return {0.5};
  std::vector<double> fractions = span_distances(block, i);
  const double length = fractions.back();
  for (double& fraction : fractions) fraction /= length;
  return fractions;
}

Vec3 pitchwise_direction(const Block& block, const Vec3& point) {
  return block.annular ? (1 / std::hypot(point.y, point.z)) * Vec3{0, -point.z, point.y} : Vec3{0, 1, 0};
}

Vec3 spanwise_direction(const Block& block, const Vec3& point) {
  return block.annular ? (1 / std::hypot(point.y, point.z)) * Vec3{0, point.y, point.z} : Vec3{0, 0, 1};
}

Vec3 frame_velocity(const Block& block, const Vec3& point) {
  return block.speed * (block.annular ? Vec3{0, -point.z, point.y} : Vec3{0, 1, 0});
}

}  // namespace bladerow
