#include "io/import/course.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/import/lines.hpp"
#include "io/import/meridional.hpp"
#include "io/input/readers.hpp"
#include "mesh/errors.hpp"

namespace bladerow::foreign {

Course::Course(const Machine& machine)
    : ends_{std::max(machine.hub.front().x, machine.casing.front().x),
            std::min(machine.hub.back().x, machine.casing.back().x)} {
  if (!input::is_bent(machine.hub, machine.casing)) return;
  try {
    const Polyline& spans = bend_.emplace(machine.hub, machine.casing).spans();
    ends_ = {spans.front().x, spans.back().x};
  } catch (const InputError& error) {
    fail(machine.file, 0, fmt::format("{}.", error.what()));
  }
}

Vec2 Course::heading(double along) const {
  if (!bend_) return {1, 0};
  const auto middle = [&](double at) { return bend_->place(at, ordinate(bend_->spans(), at) / 2); };
  const double reach = 1e-3 * (ends_.y - ends_.x);
  const Vec2 step = middle(along + reach) - middle(along - reach);
  return (1 / std::max(norm(step), 1e-300)) * step;
}

double Course::turning(double along) const {
  if (!bend_) return 0;
  const double span = ordinate(bend_->spans(), along);
  const Vec2 before = heading(along - span);
  const Vec2 after = heading(along + span);
  return std::abs(std::atan2(cross(before, after), dot(before, after)));
}

Course::Reach Course::reach(const Blade& blade) const {
  Reach whole;
  for (const Loop& loop : blade) {
    const auto [least, most] = std::ranges::minmax(loop, {}, &Point::x);
    const auto [one, other] = farthest_points(loop);
    const auto [front, back] = std::minmax(
        {along((bend_ ? loop[one] : least).meridional()), along((bend_ ? loop[other] : most).meridional())});
    whole = {std::min(whole.front, front), std::max(whole.back, back), std::max(whole.chord, back - front)};
  }
  return whole;
}

}  // namespace bladerow::foreign
