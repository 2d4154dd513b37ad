#include "mesh/meridian.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/errors.hpp"
#include "mesh/outline.hpp"

namespace bladerow {
namespace {

/// Along the longer wall.
constexpr int steps = 2000;

/// A wall by distance along it, of which the part from `from` to `to` is used.
class Wall {
 public:
  explicit Wall(const Polyline& line) {
    const std::vector<double> along = arc_lengths(line);
    for (std::size_t n = 0; n < line.size(); ++n) {
      x_.push_back({along[n], line[n].x});
      r_.push_back({along[n], line[n].y});
    }
    to = along.back();
  }

  Vec2 operator()(double along) const { return {ordinate(x_, along), ordinate(r_, along)}; }

  /// The distance along the wall of its nearest point to this one.
  double nearest(Vec2 point) const {
    double best = 0;
    for (std::size_t n = 1; n < x_.size(); ++n) {
      const Vec2 start{x_[n - 1].y, r_[n - 1].y};
      const Vec2 step = Vec2{x_[n].y, r_[n].y} - start;
      const double along =
          std::lerp(x_[n - 1].x, x_[n].x, std::clamp(dot(point - start, step) / dot(step, step), 0.0, 1.0));
      if (norm((*this)(along)-point) < norm((*this)(best)-point)) best = along;
    }
    return best;
  }

  double from = 0;
  double to = 0;

 private:
  Polyline x_;
  Polyline r_;
};

/// Leaves out what reaches well beyond the other wall's ends, since no line could cross the passage there.
void trim(Wall& wall, const Wall& other) {
  for (double Wall::*end : {&Wall::from, &Wall::to}) {
    const Vec2 corner = other(other.*end);
    const double facing = wall.nearest(corner);
    if (std::abs(facing - wall.*end) > 0.5 * norm(wall(facing) - corner)) wall.*end = facing;
  }
}

/// Pairs of distances along the hub (x) and the casing (y). Each step is taken on the wall that leaves the
/// shorter line across, and the result is smoothed over about half the local span.
Polyline facing_pairs(const Wall& hub, const Wall& casing) {
  const double step = std::max(hub.to - hub.from, casing.to - casing.from) / steps;
  const auto span = [&](Vec2 pair) { return norm(hub(pair.x) - casing(pair.y)); };
  const int hub_steps = static_cast<int>(std::ceil((hub.to - hub.from) / step));
  const int casing_steps = static_cast<int>(std::ceil((casing.to - casing.from) / step));
  const auto pair_at = [&](double a, double b) {
    return Vec2{std::lerp(hub.from, hub.to, a / hub_steps),
                std::lerp(casing.from, casing.to, b / casing_steps)};
  };
  const std::size_t count = hub_steps + casing_steps + 1;
  std::vector<double> on_hub(count);
  std::vector<double> coupling(count);
  std::vector<double> diagonal(count, 1);
  for (int n = 1, a = 0; n < std::ssize(on_hub); ++n) {
    const int b = n - 1 - a;
    if (b == casing_steps || (a < hub_steps && span(pair_at(a + 1, b)) < span(pair_at(a, b + 1)))) ++a;
    on_hub[n] = a;
    if (n + 1 == std::ssize(on_hub)) break;
    coupling[n] = -std::pow(std::max(span(pair_at(a, n - a)) / step, 10.0), 2);
    diagonal[n] = 1 - 2 * coupling[n];
  }
  solve_tridiagonal(coupling, diagonal, coupling, on_hub);
  Polyline pairs;
  for (int n = 0; n < std::ssize(on_hub); ++n) pairs.push_back(pair_at(on_hub[n], n - on_hub[n]));
  return pairs;
}

}  // namespace

Meridian::Meridian(const Polyline& hub_line, const Polyline& casing_line) {
  Wall hub(hub_line);
  Wall casing(casing_line);
  const bool opposed = hub.nearest(casing_line.front()) > hub.nearest(casing_line.back()) &&
                       casing.nearest(hub_line.front()) > casing.nearest(hub_line.back());
  trim(hub, Wall(casing_line));
  trim(casing, Wall(hub_line));
  if (opposed || !(hub.to > hub.from && casing.to > casing.from)) {
    throw InputError(
        fmt::format("the hub, from x = {:.6g} m, r = {:.6g} m, and the casing, from x = {:.6g} m, r = {:.6g} "
                    "m, do not run "
                    "side by side. List both in the order of the flow, and in the same units",
                    hub_line[0].x, hub_line[0].y, casing_line[0].x, casing_line[0].y));
  }
  for (const Vec2 pair : facing_pairs(hub, casing)) {
    const Vec2 inner = hub(pair.x);
    const Vec2 outer = casing(pair.y);
    const double x = spans_.empty()
                         ? (inner.x + outer.x) / 2
                         : spans_.back().x + norm(inner + outer - hub_.back() - casing_.back()) / 2;
    hub_.push_back(inner);
    casing_.push_back(outer);
    spans_.push_back({x, norm(outer - inner)});
  }
  check_walls();
}

void Meridian::check_walls() {
  for (std::size_t n = 1; n < spans_.size(); ++n) {
    const double side = cross(hub_[n] + casing_[n] - hub_[n - 1] - casing_[n - 1], casing_[n] - hub_[n]);
    if (n == 1) mirrored_ = side < 0;
    if ((mirrored_ ? -side : side) > 0 && spans_[n - 1].y > 0) continue;
    throw InputError(
        fmt::format("the hub and the casing touch or cross near x = {:.6g} m, r = {:.6g} m. Check both lines "
                    "there, and their units",
                    hub_[n].x, hub_[n].y));
  }
}

Vec2 Meridian::place(double x, double height) const {
  const std::size_t n =
      std::ranges::upper_bound(spans_.begin() + 1, spans_.end() - 1, x, {}, &Vec2::x) - spans_.begin();
  const double reach = (x - spans_[n - 1].x) / (spans_[n].x - spans_[n - 1].x);
  const double share = std::clamp(reach, 0.0, 1.0);
  const Vec2 hub_step = hub_[n] - hub_[n - 1];
  const Vec2 casing_step = casing_[n] - casing_[n - 1];
  const Vec2 hub = hub_[n - 1] + share * hub_step;
  const Vec2 casing = casing_[n - 1] + share * casing_step;
  return hub + height / std::lerp(spans_[n - 1].y, spans_[n].y, share) * (casing - hub) +
         (reach - share) / 2 * (hub_step + casing_step);
}

Vec2 Meridian::locate(Vec2 point) const {
  constexpr int parts = 100;
  const auto from_hub = [&](double x) {
    const Vec2 hub = place(x, 0);
    const Vec2 across = place(x, 1) - hub;
    return Vec2{cross(across, point - hub), dot(across, point - hub) / dot(across, across)};
  };
  // Inside a bend the lines across meet, so a point may lie on several. The nearest to the passage counts.
  const double length = spans_.back().x - spans_.front().x;
  Vec2 best{spans_.front().x - length, 0};
  double least = HUGE_VAL;
  double before = best.x;
  bool was_ahead = from_hub(before).x > 0;
  for (int n = 0; n <= parts + 1; ++n) {
    const double after = spans_.front().x + length * (n > parts ? 2 : 1.0 * n / parts);
    const bool ahead = from_hub(after).x > 0;
    if (ahead != was_ahead) {
      const double x = find_root([&](double at) { return from_hub(at).x; }, before, after, 44);
      const double height = from_hub(x).y;
      const double outside = std::max({-height, height - ordinate(spans_, x), 0.0}) +
                             std::abs(x - std::clamp(x, spans_.front().x, spans_.back().x));
      if (outside < least) std::tie(least, best) = std::pair(outside, Vec2{x, height});
    }
    before = after;
    was_ahead = ahead;
  }
  return best;
}

}  // namespace bladerow
