#pragma once

#include "src/backends/cpu/strip_march.hpp"

// Included once for each width of register, by a file compiled for it. Everything that it calls is inlined or
// is a template on the width, so the linker cannot give one width's code to another.
namespace bladerow {

template <class Real, int Bytes, bool Moving, bool Viscid>
void march_strip(const Step<Real>& step, Strip strip, Real* scratch) {
  if (step.grid.nk == 1) return StripMarch<Real, Bytes, 2, Moving, Viscid>(step, strip, scratch).run();
  if constexpr (Bytes > 16 && sizeof(Real) == 4) {
    if (step.plain()) return StripMarch<Real, Bytes, 3, Moving, Viscid, true>(step, strip, scratch).run();
  }
  StripMarch<Real, Bytes, 3, Moving, Viscid>(step, strip, scratch).run();
}

template <class Real, int Bytes>
void interior_strip(const Step<Real>& step, Strip strip, Real* scratch) {
  const bool moving = step.grid.sweep != nullptr;
  if (step.diffusion.data != nullptr)
    return (moving ? march_strip<Real, Bytes, true, true>
                   : march_strip<Real, Bytes, false, true>)(step, strip, scratch);
  (moving ? march_strip<Real, Bytes, true, false> : march_strip<Real, Bytes, false, false>)(step, strip,
                                                                                            scratch);
}

/// Runs a pass that is written for packs along one row, from a copy that no store can change.
template <class Real, int Bytes, class Op>
void packed_row(const Op& given, int count, int j, int k) {
  using T = Pack<Real, Bytes>;
  const Op op = given;
  for (int i = 0; i < count; i += T::lanes) op.template at<T>(i, j, k);
}

/// Sums along j and k in packs, which leaves little to do along i.
template <class Real, int Bytes>
void restrict_row(const Restrict<Real>& op, int j, int k, Real* scratch) {
  using T = Pack<Real, Bytes>;
  const Transfer& map = op.map;
  const Field<Real> line{{scratch}};
  for (int i = 0; i < map.fine.ni; i += T::lanes) line.store(i, Conserved<T>{});
  for (int n = 0; n < 9; ++n) {
    const Real weight = map.axis[1].share<Real>(j, n % 3 - 1) * map.axis[2].share<Real>(k, n / 3 - 1);
    if (weight == 0) continue;
    const int from = map.fine.at(0, map.axis[1].fine[j] + n % 3 - 1, map.axis[2].fine[k] + n / 3 - 1);
    for (int i = 0; i < map.fine.ni; i += T::lanes) {
      line.store(i, line.template load<3, T>(i) + T(weight) * op.fine_residual.template load<3, T>(from + i));
    }
  }
  for (int i = 0; i < map.coarse.ni; ++i) {
    const int centre = map.axis[0].fine[i];
    Conserved<Real> sum = line.load(centre);
    for (const int side : {-1, 1}) {
      if (map.axis[0].share<Real>(i, side) > 0) sum = sum + Real(0.5) * line.load(centre + side);
    }
    op.store(i, j, k, sum);
  }
}

template <class Real, int Bytes>
void prolong_row(const Prolong<Real>& op, int j, int k, Real* scratch) {
  using T = Pack<Real, Bytes>;
  const Transfer& map = op.map;
  const auto start = [&](const int* along_j, const int* along_k)
                         BLADEROW_LAMBDA { return map.coarse.at(0, along_j[j], along_k[k]); };
  const int corners[4] = {
      start(map.axis[1].below, map.axis[2].below), start(map.axis[1].above, map.axis[2].below),
      start(map.axis[1].below, map.axis[2].above), start(map.axis[1].above, map.axis[2].above)};
  for (int n = 0; n < 5; ++n) {
    for (int i = 0; i < map.coarse.ni; i += T::lanes) {
      const auto at = [&](int corner)
                          BLADEROW_LAMBDA { return op.coarse.template number<T>(corners[corner] + i, n); };
      (T(0.125) * ((at(0) + at(1)) + (at(2) + at(3)))).store(scratch + i);
    }
    // The padding gets no correction.
    Real* const spread = scratch + map.fine.row;
    for (int i = 0; i < map.fine.ni; ++i)
      spread[i] = scratch[map.axis[0].below[i]] + scratch[map.axis[0].above[i]];
    for (int i = map.fine.ni; i < map.fine.row; ++i) spread[i] = 0;
    for (int i = 0; i < map.fine.ni; i += T::lanes) {
      Real* const fine = &op.fine(map.fine.at(i, j, k), n);
      ((op.keep > 0 ? T::load(fine) : T(0)) + T::load(spread + i)).store(fine);
    }
  }
}

template <class Real, int Bytes>
VectorLoops<Real> vector_loops() {
  return {interior_strip<Real, Bytes>, restrict_row<Real, Bytes>, prolong_row<Real, Bytes>,
          packed_row<Real, Bytes>,     packed_row<Real, Bytes>,   packed_row<Real, Bytes>,
          packed_row<Real, Bytes>};
}

}  // namespace bladerow
