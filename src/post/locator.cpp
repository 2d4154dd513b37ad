#include "src/post/locator.hpp"

#include <algorithm>

namespace bladerow {
namespace {

/// The angle that equals this one, give or take whole turns, and is nearest to `near`.
double unwound(double angle, double near) {
  return near + std::remainder(angle - near, 2 * std::numbers::pi);
}

}  // namespace

Vec3 to_passage_coordinates(const Block& block, const Vec3& point) {
  return block.annular ? Vec3{point.x, std::atan2(point.z, point.y), std::hypot(point.y, point.z)} : point;
}

Vec3 from_passage_coordinates(const Block& block, const Vec3& coordinates) {
  const auto [x, theta, radius] = coordinates;
  return block.annular ? Vec3{x, radius * std::cos(theta), radius * std::sin(theta)} : coordinates;
}

Locator::Locator(const Block& block) : block_(block) {
  for (int k = 0; k < block.shape.nk; ++k) {
    for (int i = 0; i < block.shape.ni; ++i) {
      Vec3 here = to_passage_coordinates(block, block.at(i, 0, k));
      if (block.annular && !first_face_.empty()) {
        here.y = unwound(here.y, first_face_[first_face_.size() - (i == 0 ? block.shape.ni : 1)].y);
      }
      first_face_.push_back(here);
    }
  }
}

Vec3 Locator::node_coordinates(int i, int j, int k) const {
  Vec3 result = first_face_[static_cast<std::size_t>(k) * block_.shape.ni + i];
  const Vec3& point = block_.at(i, j, k);
  result.y = block_.annular
                 ? unwound(std::atan2(point.z, point.y), result.y + block_.pitch * j / (block_.shape.nj - 1))
                 : point.y;
  return result;
}

/// A 2D block is given a span from z = 0 to 1.
Vec2 Locator::meridional(int i, int k) const {
  if (block_.two_dimensional()) return {first_face_[i].x, static_cast<double>(k)};
  const Vec3& point = first_face_[static_cast<std::size_t>(k) * block_.shape.ni + i];
  return {point.x, point.z};
}

void Locator::find_meridional(Place& place) const {
  const Vec2 target{place.coordinates.x, block_.two_dimensional() ? 0 : place.coordinates.z};
  const int last_i = block_.shape.ni - 2;
  const int last_k = std::max(block_.shape.nk - 2, 0);
  int& i = place.cell[0];
  int& k = place.cell[2];
  i = std::min(i, last_i);
  k = std::min(k, last_k);
  const auto right_of = [&](Vec2 from, Vec2 to) {
    return (block_.mirrored ? -1 : 1) * cross(to - from, target - from) < 0;
  };
  for (int walked = 0; walked < 2 * (last_i + last_k + 2); ++walked) {
    if (i < last_i && right_of(meridional(i + 1, k), meridional(i + 1, k + 1))) {
      ++i;
    } else if (i > 0 && right_of(meridional(i, k + 1), meridional(i, k))) {
      --i;
    } else if (k < last_k && right_of(meridional(i + 1, k + 1), meridional(i, k + 1))) {
      ++k;
    } else if (k > 0 && right_of(meridional(i, k), meridional(i + 1, k))) {
      --k;
    } else {
      break;
    }
  }

  // Newton's method on the bilinear cell.
  const Vec2 origin = meridional(i, k);
  const Vec2 along = meridional(i + 1, k) - origin;
  const Vec2 across = meridional(i, k + 1) - origin;
  const Vec2 twist = meridional(i + 1, k + 1) - origin - along - across;
  const auto point_at = [&](double a, double b) { return origin + a * along + b * across + a * b * twist; };
  double a = 0.5;
  double b = 0.5;
  for (int iteration = 0; iteration < 4; ++iteration) {
    const Vec2 miss = target - point_at(a, b);
    const Vec2 by_a = along + b * twist;
    const Vec2 by_b = across + a * twist;
    a = std::clamp(a + cross(miss, by_b) / cross(by_a, by_b), -1.0, 2.0);
    b = std::clamp(b + cross(by_a, miss) / cross(by_a, by_b), -1.0, 2.0);
  }
  constexpr double round_off = 1e-6;
  if ((k == 0 && b < -round_off) || (k == last_k && b > 1 + round_off)) {
    place.zone = Place::Zone::endwall;
  }
  if (i == 0 && a < -round_off) place.zone = Place::Zone::upstream;
  if (i == last_i && a > 1 + round_off) place.zone = Place::Zone::downstream;
  place.fraction[0] = std::clamp(a, 0.0, 1.0);
  place.fraction[2] = std::clamp(b, 0.0, 1.0);
  const Vec2 inside = point_at(place.fraction[0], place.fraction[2]);
  place.coordinates.x = inside.x;
  place.coordinates.z = inside.y;
}

void Locator::find_pitchwise(Place& place) const {
  const int i = place.cell[0];
  const int k = place.cell[2];
  const int above = std::min(k + 1, block_.shape.nk - 1);
  const auto line = [&](int j) {
    const auto along = [&](int layer) {
      return std::lerp(node_coordinates(i, j, layer).y, node_coordinates(i + 1, j, layer).y,
                       place.fraction[0]);
    };
    return std::lerp(along(k), along(above), place.fraction[2]);
  };
  // Measured from the middle of the passage, a point in a blade goes to that blade's nearer side.
  const int last = block_.shape.nj - 1;
  const double low = line(0);
  const double high = line(last);
  place.passage = std::round((place.coordinates.y - (low + high) / 2) / block_.pitch);
  const double wanted = place.coordinates.y - place.passage * block_.pitch;
  const double y = std::max(low, std::min(wanted, high));
  if (place.zone == Place::Zone::flow && std::abs(y - wanted) > 1e-9 * block_.pitch)
    place.zone = Place::Zone::blade;
  place.coordinates.y += y - wanted;

  int& j = place.cell[1];
  j = std::min(j, last - 1);
  double start = line(j);
  while (j > 0 && y < start) start = line(--j);
  double end = line(j + 1);
  while (j < last - 1 && y > end) {
    start = end;
    end = line(++j + 1);
  }
  place.fraction[1] = (y - start) / (end - start);
  if (!block_.splitters.after(j)) return;
  if (place.zone == Place::Zone::flow && std::min(y - start, end - y) > 1e-9 * block_.pitch)
    place.zone = Place::Zone::blade;
  const bool lower = y - start < end - y;
  j += lower ? -1 : 1;
  place.fraction[1] = lower ? 1 : 0;
  place.coordinates.y += (lower ? start : end) - y;
}

Place Locator::find(const Vec3& coordinates, const Place& from) const {
  Place place{from.cell, {}, 0, Place::Zone::flow, coordinates};
  find_meridional(place);
  find_pitchwise(place);
  return place;
}

}  // namespace bladerow
