#pragma once

#include <cmath>
#include <numbers>

// These mark a pointwise function that both the CPU and the GPU compile, and a lambda inside one.
#ifdef __CUDACC__
#define BLADEROW_INLINE __host__ __device__ __forceinline__
#define BLADEROW_LAMBDA
#else
#define BLADEROW_INLINE inline __attribute__((always_inline))
#define BLADEROW_LAMBDA __attribute__((always_inline))
#endif

namespace bladerow {

/// One degree, in radians.
inline constexpr double degree = std::numbers::pi / 180;

struct Vec2 {
  double x = 0;
  double y = 0;

  friend Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec2 operator*(double s, Vec2 a) { return {s * a.x, s * a.y}; }
  friend bool operator==(Vec2 a, Vec2 b) = default;
};

inline double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline double norm(Vec2 a) { return std::sqrt(dot(a, a)); }

template <class Real>
struct Vector3 {
  Real x{};
  Real y{};
  Real z{};

  friend BLADEROW_INLINE Vector3 operator+(const Vector3& a, const Vector3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend BLADEROW_INLINE Vector3 operator-(const Vector3& a, const Vector3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend BLADEROW_INLINE Vector3 operator*(Real s, const Vector3& a) { return {s * a.x, s * a.y, s * a.z}; }
};

using Vec3 = Vector3<double>;

/// sum + a b. Given two products, nvcc may fuse either into their sum, and not the same one in each inlined
/// copy. Where a kernel has several copies, naming the product keeps its result independent of the tiling.
template <class Real>
BLADEROW_INLINE Real plus_product(Real sum, Real a, Real b) {
#ifdef __CUDA_ARCH__
  return fma(a, b, sum);
#else
  return sum + a * b;
#endif
}

template <class Real>
BLADEROW_INLINE Vector3<Real> plus_product(const Vector3<Real>& sum, Real s, const Vector3<Real>& a) {
  return {plus_product(sum.x, s, a.x), plus_product(sum.y, s, a.y), plus_product(sum.z, s, a.z)};
}

template <class Real>
BLADEROW_INLINE Real dot(const Vector3<Real>& a, const Vector3<Real>& b) {
  return plus_product(plus_product(a.x * b.x, a.y, b.y), a.z, b.z);
}

template <class Real>
BLADEROW_INLINE Vector3<Real> cross(const Vector3<Real>& a, const Vector3<Real>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class Real>
BLADEROW_INLINE Real norm(const Vector3<Real>& a) {
  return std::sqrt(dot(a, a));
}

inline Vec2 unit_at(double angle) { return {std::cos(angle), std::sin(angle)}; }

/// Turns a vector about +x, right-handed, by the angle that has this cosine and sine.
template <class Real>
BLADEROW_INLINE Vector3<Real> turn_about_x(const Vector3<Real>& a, Real cosine, Real sine) {
  return {a.x, plus_product(cosine * a.y, Real(-1) * sine, a.z), plus_product(sine * a.y, cosine, a.z)};
}

}  // namespace bladerow
