#pragma once

#include <algorithm>

#include "mesh/metrics.hpp"

// One-dimensional flow along a streamtube, for the first guess.
namespace bladerow::guess {

/// The direction from one point to the next, as an angle from the meridional one.
inline double swirl_angle(const Block& block, const Vec3& from, const Vec3& to) {
  const Vec2 step = meridional_point(block, to) - meridional_point(block, from);
  return std::atan2(dot(to - from, pitchwise_direction(block, 0.5 * (from + to))),
                    std::hypot(step.x, step.y));
}

/// The area of plane i of a bent passage per radian, with no blades.
inline double ring_area(const Block& block, int i) {
  double area = 0;
  for (int k = 1; k < block.shape.nk; ++k) {
    const Vec2 from = meridional_point(block, block.at(i, 0, k - 1));
    const Vec2 to = meridional_point(block, block.at(i, 0, k));
    area += norm(to - from) * (from.y + to.y) / 2;
  }
  return area;
}

/// Isentropic flow whose pitchwise velocity is `swirl` plus `tangent` times the meridional one.
struct Stream {
  double gamma;
  double total_enthalpy;
  double swirl;
  double tangent;

  double enthalpy(double u) const { return total_enthalpy - (u * u + std::pow(swirl + tangent * u, 2)) / 2; }
  double flux(double u) const {
    return u * std::pow(std::max((gamma - 1) * enthalpy(u), 0.0), 1 / (gamma - 1));
  }
  double available(double left) const { return std::max(total_enthalpy - swirl * swirl / 2 - left, 1e-8); }
  double choking_speed() const {
    return std::sqrt(2 * (gamma - 1) / (gamma + 1) * available(0) / (1 + tangent * tangent));
  }
  double speed_at(double left) const { return std::sqrt(2 * available(left) / (1 + tangent * tangent)); }

  /// The slower of the two that pass this flux, or the choking speed if none does.
  double speed_for(double wanted) const {
    double low = 0;
    double high = choking_speed();
    for (int n = 0; n < 16; ++n) (flux((low + high) / 2) < wanted ? low : high) = (low + high) / 2;
    return high;
  }
};

}  // namespace bladerow::guess
