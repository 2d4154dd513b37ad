#pragma once

#include "mesh/vector.hpp"

namespace bladerow {

/// The gradient of each Cartesian component of the velocity.
template <class Real>
struct VelocityGradient {
  Vector3<Real> u;
  Vector3<Real> v;
  Vector3<Real> w;

  /// A row of this matrix, multiplied by the matrix: the same row of its square.
  BLADEROW_INLINE Vector3<Real> squared(const Vector3<Real>& row) const {
    return row.x * u + row.y * v + row.z * w;
  }
};

template <class Real>
BLADEROW_INLINE Vector3<Real> vorticity(const VelocityGradient<Real>& g) {
  return {g.w.y - g.v.z, g.u.z - g.w.x, g.v.x - g.u.y};
}

/// Q = (|Omega|^2 - |S|^2) / 2, which is positive where rotation outweighs strain.
template <class Real>
BLADEROW_INLINE Real q_criterion(const VelocityGradient<Real>& g) {
  return -(g.squared(g.u).x + g.squared(g.v).y + g.squared(g.w).z) / 2;
}

/// The middle eigenvalue of S^2 + Omega^2, which is negative in a vortex core.
template <class Real>
BLADEROW_INLINE Real lambda2(const VelocityGradient<Real>& g) {
  // That matrix is the symmetric part of the gradient's square.
  const Vector3<Real> a = g.squared(g.u);
  const Vector3<Real> b = g.squared(g.v);
  const Vector3<Real> c = g.squared(g.w);
  const Real mean = (a.x + b.y + c.z) / 3;
  const Vector3<Real> first{a.x - mean, (a.y + b.x) / 2, (a.z + c.x) / 2};
  const Vector3<Real> second{first.y, b.y - mean, (b.z + c.y) / 2};
  const Vector3<Real> third{first.z, second.z, c.z - mean};

  // Less its mean, the eigenvalues solve t^3 - 3 r^2 t = det, and the middle root is -2 r sin(asin(det / 2
  // r^3) / 3).
  const Real r = std::sqrt((dot(first, first) + dot(second, second) + dot(third, third)) / 6);
  const Real bound = 2 * r * r * r;
  if (!(bound > 0)) return mean;
  const Real sine = std::fmax(Real(-1), std::fmin(Real(1), dot(first, cross(second, third)) / bound));
  return mean - 2 * r * std::sin(std::asin(sine) / 3);
}

}  // namespace bladerow
