#pragma once

#include "physics/grid.hpp"

namespace bladerow {

/// Copies planes of constant i between a field and a message for another rank.
template <class Real>
struct CopyPlanes {
  Layout layout;
  Field<Real> field;
  int first = 0;
  int count = 0;
  Real* message = nullptr;
  bool pack = true;

  Shape work() const { return {layout.nj, layout.nk, 1}; }
  BLADEROW_INLINE void operator()(int j, int k, int /*unused*/) const {
    for (int n = 0; n < 5; ++n) {
      for (int i = 0; i < count; ++i) {
        Real& here = field(layout.at(first + i, j, k), n);
        Real& there = message[((n * count + i) * layout.nk + k) * layout.nj + j];
        (pack ? there : here) = pack ? here : there;
      }
    }
  }
};

}  // namespace bladerow
