#include "mesh/spline.hpp"

#include <algorithm>
#include <boost/math/tools/roots.hpp>
#include <utility>

namespace bladerow {
namespace {

/// The last point at or before an x that lies inside the line.
std::size_t interval(const Polyline& line, double x) {
  return std::ranges::upper_bound(line.begin() + 1, line.end() - 1, x, {}, &Vec2::x) - line.begin() - 1;
}

}  // namespace

double ordinate(const Polyline& line, double x) {
  if (!(x > line.front().x)) return line.front().y;
  if (x >= line.back().x) return line.back().y;
  const std::size_t n = interval(line, x);
  return std::lerp(line[n].y, line[n + 1].y, (x - line[n].x) / (line[n + 1].x - line[n].x));
}

void solve_tridiagonal(const std::vector<double>& below, std::vector<double> diagonal,
                       const std::vector<double>& above, std::vector<double>& values) {
  for (std::size_t n = 1; n < values.size(); ++n) {
    const double factor = below[n] / diagonal[n - 1];
    diagonal[n] -= factor * above[n - 1];
    values[n] -= factor * values[n - 1];
  }
  values.back() /= diagonal.back();
  for (std::size_t n = values.size() - 1; n-- > 0;) {
    values[n] = (values[n] - above[n] * values[n + 1]) / diagonal[n];
  }
}

Spline::Spline(Polyline knots, std::vector<double> tensions)
    : knots_(std::move(knots)), slopes_(knots_.size()), tensions_(std::move(tensions)) {
  const std::size_t count = knots_.size();
  if (count < 2) return;
  tensions_.resize(count - 1);
  const auto step = [&](std::size_t n) { return knots_[n + 1].x - knots_[n].x; };
  const auto secant = [&](std::size_t n) { return (knots_[n + 1].y - knots_[n].y) / step(n); };
  if (count == 2) {
    slopes_.assign(2, secant(0));
    return;
  }
  std::vector<double> below(count, 1);
  std::vector<double> diagonal(count, 1);
  std::vector<double> above(count, 1);
  above.front() = 1 / (1 + tensions_.front());
  below.back() = 1 / (1 + tensions_.back());
  slopes_.front() = (1 + above.front()) * secant(0);
  slopes_.back() = (1 + below.back()) * secant(count - 2);
  for (std::size_t n = 1; n + 1 < count; ++n) {
    below[n] = step(n) / (step(n - 1) + step(n));
    above[n] = 1 - below[n];
    const double before = below[n] * tensions_[n - 1];
    const double after = above[n] * tensions_[n];
    diagonal[n] = 2 + before + after;
    slopes_[n] =
        3 * (below[n] * secant(n - 1) + above[n] * secant(n)) + before * secant(n - 1) + after * secant(n);
  }
  solve_tridiagonal(below, std::move(diagonal), above, slopes_);
}

double Spline::operator()(double x) const {
  if (!(x > knots_.front().x)) return knots_.front().y + slopes_.front() * (x - knots_.front().x);
  if (x >= knots_.back().x) return knots_.back().y + slopes_.back() * (x - knots_.back().x);
  const std::size_t n = interval(knots_, x);
  const Vec2 step = knots_[n + 1] - knots_[n];
  const double t = (x - knots_[n].x) / step.x;
  const double bulge = (1 - t) * (slopes_[n] * step.x - step.y) - t * (slopes_[n + 1] * step.x - step.y);
  return knots_[n].y + t * (step.y + (1 - t) * bulge / (1 + tensions_[n] * t * (1 - t)));
}

std::pair<double, double> bisect(const std::function<bool(double)>& holds, double from, double to,
                                 int halvings) {
  const auto side = [&](double at) { return at == to || (at != from && holds(at)) ? 1.0 : -1.0; };
  const auto [low, high] = boost::math::tools::bisect(side, std::min(from, to), std::max(from, to),
                                                      [&](double, double) { return halvings-- == 0; });
  return from < to ? std::pair(low, high) : std::pair(high, low);
}

double find_root(const std::function<double(double)>& function, double low, double high, int halvings) {
  const double at_low = function(low);
  const double at_high = function(high);
  if ((at_low > 0) == (at_high > 0)) return std::abs(at_low) < std::abs(at_high) ? low : high;
  const auto [before, after] =
      bisect([&](double at) { return (function(at) > 0) == (at_high > 0); }, low, high, halvings);
  return (before + after) / 2;
}

}  // namespace bladerow
