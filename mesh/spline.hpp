#pragma once

#include <functional>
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

  /// `tensions`, one for each interval, pull it from the cubic (at 0) towards the straight line. It is then
  /// Delbourgo and Gregory's rational spline, whose curvature is still continuous.
  explicit Spline(Polyline knots, std::vector<double> tensions = {});
  double operator()(double x) const;

 private:
  Polyline knots_;
  std::vector<double> slopes_;
  std::vector<double> tensions_;
};

/// Narrows down where a condition starts to hold, on the way from a place where it does not to one where it
/// does. Returns the last two such places, in that order.
std::pair<double, double> bisect(const std::function<bool(double)>& holds, double from, double to,
                                 int halvings);

/// Where a monotonic function passes through zero, or else the end at which it comes nearest.
double find_root(const std::function<double(double)>& function, double low, double high, int halvings = 48);

}  // namespace bladerow
