#include "mesh/wall_distance.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bladerow {
namespace {

/// With no wall at all, in m: far enough to have no effect, and its square is still a float.
constexpr double far_away = 1e6;

/// The way to a point from the nearest place on a line of nodes `first` to `last`. It walks downhill from the
/// segment that starts at `near`, and leaves there the one that it found.
template <class Line>
Vec3 from_line(const Vec3& point, const Line& line, int first, int last, int& near) {
  const auto from_segment = [&](int n) {
    const Vec3 start = line(n);
    const Vec3 along = line(n + 1) - start;
    return point - start - std::clamp(dot(point - start, along) / dot(along, along), 0.0, 1.0) * along;
  };
  near = std::clamp(near, first, last - 1);
  Vec3 best = from_segment(near);
  for (const int step : {1, -1}) {
    for (int n = near + step; n >= first && n < last; n += step) {
      const Vec3 other = from_segment(n);
      if (dot(other, other) >= dot(best, best)) break;
      best = other;
      near = n;
    }
  }
  return best;
}

}  // namespace

WallDistance::WallDistance(Block sides, std::array<bool, 2> endwalls)
    : sides_(std::move(sides)), blades_(sides_.sides()), endwalls_(endwalls) {}

double WallDistance::to_endwall(const Vec3& point, int k, int& near) const {
  const auto meridional = [&](const Vec3& at) {
    return Vec3{at.x, sides_.annular ? std::sqrt(at.y * at.y + at.z * at.z) : at.z, 0};
  };
  return norm(from_line(
      meridional(point), [&](int i) { return meridional(sides_.at(i, 0, k)); }, 0, sides_.shape.ni - 1,
      near));
}

double WallDistance::to_blade(const Vec3& point, const BladeWall& wall, int k, int& near) const {
  const BladeRange& blade = wall.blade;
  const int side = wall.j;
  const int section = std::clamp(k, blade.root, blade.tip);
  const Vec3 away = from_line(
      point, [&](int i) { return sides_.at(i, side, section); }, blade.leading, blade.trailing, near);
  if (sides_.two_dimensional() || k >= blade.tip || k <= blade.root) return norm(away);
  // A leaning blade is nearer than its section is.
  const Vec3 along = sides_.at(near + 1, side, k) - sides_.at(near, side, k);
  const Vec3 up =
      sides_.at(near, side, std::min(k + 1, sides_.shape.nk - 1)) - sides_.at(near, side, std::max(k - 1, 0));
  const Vec3 across = up - (dot(up, along) / dot(along, along)) * along;
  return norm(away - (dot(away, across) / dot(across, across)) * across);
}

/// Ahead of and behind the blades the mesh slants away from them, and the nearest are those of another
/// passage. So a point there is moved by whole pitches until it faces this passage's opening.
Vec3 WallDistance::facing_passage(const Vec3& point, int i, int k) const {
  const BladeRange& blade = sides_.blade;
  if (i >= blade.leading && i <= blade.trailing) return point;
  const Vec3& edge =
      sides_.at(std::clamp(i, blade.leading, blade.trailing), 0, std::clamp(k, blade.root, blade.tip));
  const double beyond = sides_.annular ? std::atan2(cross(edge, point).x, edge.y * point.y + edge.z * point.z)
                                       : point.y - edge.y;
  const double shift = -sides_.pitch * std::floor(beyond / sides_.pitch);
  return sides_.annular ? turn_about_x(point, std::cos(shift), std::sin(shift)) : point + Vec3{0, shift, 0};
}

std::vector<double> WallDistance::line(const Block& part, int first, int i, int k) const {
  const int nj = part.shape.nj;
  const BladeRange& blade = sides_.blade;
  double nearest = far_away;
  for (int wall = 0; wall < 2; ++wall) {
    const int wall_k = wall * (sides_.shape.nk - 1);
    int near = first + i;
    if (endwalls_[wall])
      nearest = std::min(nearest, k == wall_k ? 0 : to_endwall(part.at(i, 0, k), wall_k, near));
  }
  std::vector<double> distances(nj, nearest);
  if (blade.leading == blade.trailing) return distances;
  std::vector<Vec3> points(nj);
  for (int j = 0; j < nj; ++j) points[j] = facing_passage(part.at(i, j, k), first + i, k);
  const std::vector<BladeWall> own = part.sides();
  for (std::size_t side = 0; side < own.size(); ++side) {
    // From the wall to the far end of the line.
    int near = first + i;
    const bool on_blade = blades_[side].blade.touches(first + i, k);
    for (int j = own[side].j; j >= 0 && j < nj; j += own[side].upper ? 1 : -1) {
      distances[j] = std::min(distances[j],
                              j == own[side].j && on_blade ? 0 : to_blade(points[j], blades_[side], k, near));
    }
  }
  for (std::size_t side = 0; side < own.size(); side += 2) {
    double& upper = distances[own[side].j];
    double& lower = distances[own[side + 1].j];
    upper = lower = std::min(upper, lower);
  }
  return distances;
}

}  // namespace bladerow
