#pragma once

#include <vector>

#include "mesh/vector.hpp"

// Interpolation and root finding in one variable.
namespace bladerow {

using Polyline = std::vector<Vec2>;

/// Linear interpolation in a line whose x rises, held level beyond its ends.
double ordinate(const Polyline& line, double x);

/// Solves a diagonally dominant tridiagonal system; `values` holds the right side and then the answer.
void solve_tridiagonal(const std::vector<double>& below, std::vector<double> diagonal,
                       const std::vector<double>& above, std::vector<double>& values);

/// The cubic spline through points whose x rises. It is a parabola in each end interval and straight beyond.
class Spline {
 public:
  Spline() = default;
  explicit Spline(Polyline knots);
  double operator()(double x) const;

 private:
  Polyline knots_;
  std::vector<double> slopes_;
};

/// Where a monotonic function passes through zero, or else the end at which it comes nearest.
template <class Function>
double find_root(const Function& function, double low, double high, int halvings = 48) {
  const double at_low = function(low);
  const double at_high = function(high);
  if ((at_low > 0) == (at_high > 0)) return std::abs(at_low) < std::abs(at_high) ? low : high;
  for (int n = 0; n < halvings; ++n) {
    const double middle = (low + high) / 2;
    ((function(middle) > 0) == (at_low > 0) ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace bladerow
