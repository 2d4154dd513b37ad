#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "physics/real.hpp"

namespace bladerow {

/// As many numbers as fill a vector register of `Bytes`, with the arithmetic of physics/real.hpp lane by
/// lane.
template <class Real, int Bytes>
struct Pack {
  static constexpr int lanes = Bytes / sizeof(Real);
  using Lanes [[gnu::vector_size(Bytes)]] = Real;
  using Whole = std::conditional_t<sizeof(Real) == 4, int, long long>;
  using Flags [[gnu::vector_size(Bytes)]] = Whole;

  /// A flag for each lane.
  struct Mask {
    Flags flags;
    bool any;
    friend BLADEROW_INLINE bool any_lane(const Mask& mask) { return mask.any; }
  };

  Lanes value;

  BLADEROW_INLINE Pack() : value{} {}
  template <class Number>
  requires std::is_arithmetic_v<Number> BLADEROW_INLINE explicit Pack(Number all)
      : value(static_cast<Real>(all) - Lanes{}) {}
  BLADEROW_INLINE Pack(Lanes lanes_value) : value(lanes_value) {}

  static BLADEROW_INLINE Pack load(const Real* from) {
    using Loose [[gnu::vector_size(Bytes), gnu::aligned(sizeof(Real))]] = Real;
    return Lanes(*reinterpret_cast<const Loose*>(from));
  }
  BLADEROW_INLINE void store(Real* to) const {
    using Loose [[gnu::vector_size(Bytes), gnu::aligned(sizeof(Real))]] = Real;
    *reinterpret_cast<Loose*>(to) = value;
  }

  /// Set in the lanes that are not zero; `any` is the caller's word on whether there may be one.
  BLADEROW_INLINE Mask nonzero(bool any) const { return {value != Lanes{}, any}; }

  /// The lanes before those of `own` if `side` is 0, or else after them. `other` is the pack on that side.
  static BLADEROW_INLINE Pack shifted(Pack own, Pack other, int side) {
    return side == 0 ? from_lane<lanes - 1>(other, own, std::make_index_sequence<lanes>())
                     : from_lane<1>(own, other, std::make_index_sequence<lanes>());
  }
  template <int First, std::size_t... N>
  static BLADEROW_INLINE Pack from_lane(Pack low, Pack high, std::index_sequence<N...> /*lanes*/) {
#ifdef __clang__
    return __builtin_shufflevector(low.value, high.value, (First + N)...);
#else
    return __builtin_shuffle(low.value, high.value, Flags{(First + N)...});
#endif
  }

  friend BLADEROW_INLINE Mask positive(Pack a) { return {a.value > Lanes{}, true}; }
  friend BLADEROW_INLINE Pack exponential(Pack a) {
    for (int n = 0; n < lanes; ++n) a.value[n] = std::exp(a.value[n]);
    return a;
  }
  friend BLADEROW_INLINE Pack operator+(Pack a, Pack b) { return a.value + b.value; }
  friend BLADEROW_INLINE Pack operator-(Pack a, Pack b) { return a.value - b.value; }
  friend BLADEROW_INLINE Pack operator*(Pack a, Pack b) { return a.value * b.value; }
  friend BLADEROW_INLINE Pack inverse(Pack a) { return 1 / a.value; }
  friend BLADEROW_INLINE Pack inverse_root(Pack a) { return inverse(root(a)); }
  friend BLADEROW_INLINE Pack larger(Pack a, Pack b) { return a.value > b.value ? a.value : b.value; }
  friend BLADEROW_INLINE Pack smaller(Pack a, Pack b) { return a.value < b.value ? a.value : b.value; }
  friend BLADEROW_INLINE Pack magnitude(Pack a) { return Lanes(Flags(a.value) & ~Flags(-Lanes{})); }
  friend BLADEROW_INLINE Pack choose(bool first, Pack a, Pack b) { return first ? a : b; }
  friend BLADEROW_INLINE Pack choose(const Mask& first, Pack a, Pack b) {
    return first.flags ? a.value : b.value;
  }

  friend BLADEROW_INLINE Pack root(Pack a) {
#if defined(__AVX512F__)
    if constexpr (Bytes == 64 && sizeof(Real) == 4) return _mm512_maskz_sqrt_ps(0xFFFF, a.value);
    if constexpr (Bytes == 64 && sizeof(Real) == 8) return _mm512_maskz_sqrt_pd(0xFF, a.value);
#endif
#if defined(__AVX__)
    if constexpr (Bytes == 32 && sizeof(Real) == 4) return _mm256_sqrt_ps(a.value);
    if constexpr (Bytes == 32 && sizeof(Real) == 8) return _mm256_sqrt_pd(a.value);
#endif
    for (int n = 0; n < lanes; ++n) a.value[n] = std::sqrt(a.value[n]);
    return a;
  }
};

}  // namespace bladerow
