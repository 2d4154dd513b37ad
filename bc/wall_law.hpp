#pragma once

#include <vector>

#include "physics/viscosity.hpp"

// One wall for every mesh. The law is the Spalart-Allmaras model's own profile in a layer of constant stress,
// du+/dy+ = 1 / (1 + X fv1(X)) with X = 0.41 y+, so that coarse and fine meshes agree.
namespace bladerow {

/// What the law makes of the gap between a wall and the first node. Laminar flow has 1 and 0.
template <class Real>
struct WallGap {
  Real resistance = 1;  ///< y+ / u+: the stress over that of a straight profile
  Real slip = 0;  ///< the wall node's part of the first node's speed that gives the gap the law's mass flow
};

/// The law against the logarithm of the first node's Reynolds number, u y / nu.
template <class Real>
struct WallLaw {
  static constexpr int entries = 512;
  static constexpr double least_log = -2;
  static constexpr double per_log = 25;
  const WallGap<Real>* table = nullptr;  ///< none in laminar flow

  BLADEROW_INLINE WallGap<Real> operator()(Real reynolds) const {
    if (table == nullptr || !(reynolds > 0)) return {};
    const Real place =
        bounded((std::log(reynolds) - Real(least_log)) * Real(per_log), Real(0), Real(entries - 2));
    const int n = static_cast<int>(place);
    const Real part = place - static_cast<Real>(n);
    return {table[n].resistance + part * (table[n + 1].resistance - table[n].resistance),
            table[n].slip + part * (table[n + 1].slip - table[n].slip)};
  }

  static std::vector<WallGap<Real>> make_table() {
    const auto slope = [](double y) { return 1 / (1 + 0.41 * y * wall_damping(0.41 * y)); };
    std::vector<WallGap<Real>> gaps;
    double y = 0.1;
    double u = y;
    double flow = y * y / 2;
    while (gaps.size() < entries) {
      // A step that all but reaches the next entry, repeated until it has.
      const double wanted = std::exp(least_log + static_cast<double>(gaps.size()) / per_log);
      for (int pass = 0; pass < 4; ++pass) {
        const double step = (wanted - u * y) / (u + y * slope(y));
        const double rise = step * (slope(y) + 4 * slope(y + step / 2) + slope(y + step)) / 6;
        flow += step * (u + rise / 2 + step * (slope(y) - slope(y + step)) / 12);
        u += rise;
        y += step;
      }
      gaps.push_back({static_cast<Real>(y / u), static_cast<Real>(2 * flow / (u * y) - 1)});
    }
    return gaps;
  }
};

}  // namespace bladerow
