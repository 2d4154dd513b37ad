#pragma once

#include "physics/grid.hpp"

// The passes of src/solver/extrapolation.hpp, over the present flow and some earlier ones.
namespace bladerow {

inline constexpr int earlier_flows = 5;

/// Of each change from one flow to the next with itself and each earlier change.
using ChangeProducts = Sums<earlier_flows*(earlier_flows + 1) / 2>;

/// One array of each flow, the oldest first and the present one last.
template <class Real, int N>
struct Sequence {
  Layout layout;
  Interleaved<Real, N> of[earlier_flows + 1];
};

template <class Real, int N>
struct HoldFlow {
  Sequence<Real, N> flows;
  int number = 0;

  BLADEROW_INLINE void operator()(int i, int j, int k) const {
    const int at = flows.layout.at(i, j, k);
    for (int n = 0; n < N; ++n) flows.of[number](at, n) = flows.of[earlier_flows](at, n);
  }
};

/// Gives a team a plane of constant i. Ranks own whole planes, so their number cannot alter the rounding.
template <class Real>
struct PlaneProducts {
  Sequence<Real, 5> flows;
  ChangeProducts* planes = nullptr;

  template <class Team>
  BLADEROW_INLINE void operator()(const Team& team, int i) const {
    constexpr int count = sizeof(ChangeProducts) / sizeof(double);
    const Layout& layout = flows.layout;
    const ChangeProducts total = team.template sum<count>(layout.nj * layout.nk, [&](int line) {
      ChangeProducts products;
      for (int n = 0; n < 5; ++n) {
        const int at = line * layout.row + i;
        double change[earlier_flows];
        for (int a = 0, place = 0; a < earlier_flows; ++a) {
          change[a] = flows.of[a + 1](at, n) - flows.of[a](at, n);
          for (int b = 0; b <= a; ++b) products.of[place++] += change[a] * change[b];
        }
      }
      return products;
    });
    team.each(1, [&](int) { planes[i] = total; });
  }
};

/// Moves the present flow to the blend, but no node so far that it might cease to be a gas. With one number
/// at a node, that is the turbulence's.
template <class Real, int N>
struct Blend {
  Sequence<Real, N> flows;
  Real weights[earlier_flows]{};  ///< of all but the oldest flow

  BLADEROW_INLINE void operator()(int i, int j, int k) const {
    const int at = flows.layout.at(i, j, k);
    const Interleaved<Real, N>& now = flows.of[earlier_flows];
    Real shift[N]{};
    Real size = 0;
    for (int n = 0; n < N; ++n) {
      for (int a = 1; a < earlier_flows; ++a) shift[n] += weights[a - 1] * (flows.of[a](at, n) - now(at, n));
      size = larger(size, magnitude(shift[n]));
    }
    const Real most = N == 1 ? now(at, 0) / 2 : (1 + now(at, 0)) / 20;
    for (int n = 0; n < N; ++n) now(at, n) += size > most ? shift[n] * most / size : shift[n];
  }
};

}  // namespace bladerow
