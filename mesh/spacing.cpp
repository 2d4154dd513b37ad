#include "mesh/spacing.hpp"

#include <algorithm>

namespace bladerow {
namespace {

/// Nodes from 0 to `length`, with cells in proportion to size(u), u being a cell's middle from 0 to 1.
template <class Size>
std::vector<double> accumulate_cells(int cells, double length, const Size& size) {
  std::vector<double> nodes(cells + 1);
  for (int n = 0; n < cells; ++n) nodes[n + 1] = nodes[n] + size((n + 0.5) / cells);
  const double total = nodes.back();
  for (double& node : nodes) node = node / total * length;
  return nodes;
}

/// Falls from 1 at u = 0 to nothing at u = 1.
double fade(double u) { return (1 - u) * (1 - u) * (1 - u); }

}  // namespace

Stretches share_cells(int cells, double ahead, double behind) {
  const auto weight = [](double length) { return std::log1p(length / 0.03) / std::log1p(1 / 0.03); };
  const double before = 0.36 * weight(ahead);
  const double after = 0.42 * weight(behind);
  const double blade = cells / (1 + before + after);
  int unit = 8;
  while (unit > 1 && unit * 1.4 > blade * std::min(before, after)) unit /= 2;
  const auto rounded = [&](double count) {
    return unit * std::max(1, static_cast<int>(std::lround(count / unit)));
  };
  Stretches stretches{rounded(blade * before)};
  stretches.along = std::max(2, rounded(cells - stretches.ahead - std::max(1.0, blade * after)));
  stretches.ahead = std::min(stretches.ahead, cells - stretches.along - 1);
  stretches.behind = cells - stretches.ahead - stretches.along;
  return stretches;
}

std::vector<double> clustered(int cells, double first, double last) {
  double middle = 1;
  const auto size = [&](double u) {
    return middle * std::pow(first / middle, fade(u)) * std::pow(last / middle, fade(1 - u));
  };
  for (int pass = 0; pass < 20; ++pass) {
    double sum = 0;
    for (int n = 0; n < 32; ++n) sum += size((n + 0.5) / 32);
    middle *= 32 / sum;
  }
  return accumulate_cells(cells, 1, size);
}

std::vector<double> growing(int cells, double neighbour, double length) {
  const auto shape = [&](double u) {
    const double v = 1 - (u * cells + 0.5) / (cells + 0.5);
    return 1 - std::pow(v, 1.4);
  };
  // Newton's method on the logarithm of the length, which is convex in the growth.
  double growth = 0;
  for (int pass = 0; pass < 8; ++pass) {
    double sum = 0;
    double slope = 0;
    for (int n = 0; n < cells; ++n) {
      const double exponent = shape((n + 0.5) / cells);
      const double size = neighbour * std::exp(growth * exponent);
      sum += size;
      slope += exponent * size;
    }
    growth -= std::log(sum / length) * sum / slope;
  }
  // Where there is too little room, cells that shrank steeply would be worse than one step in size.
  growth = std::max(growth, -1.0);
  return accumulate_cells(cells, length, [&](double u) { return std::exp(growth * shape(u)); });
}

std::vector<double> chord_fractions(int cells, const Section& section, bool viscous) {
  constexpr int samples = 2000;
  const auto middle = [&](double fraction) {
    const double x = section.leading_x() + fraction * section.axial_chord();
    return (ordinate(section.upper, x) + ordinate(section.lower, x)) / (2 * section.axial_chord());
  };
  Polyline slopes;
  for (int n = 0; n < 4; ++n)
    slopes.push_back({(n + 0.5) / 4, 4 * (middle((n + 1) / 4.0) - middle(n / 4.0))});
  const Spline slope(std::move(slopes));
  // Near an edge the cells grow in proportion to their distance from a point just outside it.
  // Round a blunt nose they also follow its arc, or the first would be far longer than the second.
  constexpr double probe = 0.002;
  const double x = section.leading_x() + probe * section.axial_chord();
  const double width = (ordinate(section.upper, x) - ordinate(section.lower, x)) / section.axial_chord();
  const double radius = width * width / (8 * probe);
  // In inviscid flow the false loss of those thin cells grows where the passage diffuses, so it gets fewer.
  const double widening = std::hypot(1.0, slope(0)) / std::hypot(1.0, slope(1));
  const double share = viscous ? 1 : std::clamp(4.4 - 4 * widening, 0.15, 1.0);
  const double round = 0.09 * share * radius / (radius + 0.001);
  const double tail = viscous ? 0.04 : 0.08;
  const auto density = [&](double f) {
    return std::pow(std::hypot(1.0, slope(f)), 0.75) * (1 + 0.06 / (f + 0.012) + tail / (1.012 - f)) +
           round * std::sqrt(radius / f) / (f + radius);
  };
  Polyline counted = {{0, 0}};  // fraction against the cells so far
  for (int n = 1; n <= samples; ++n) {
    const double from = counted.back().y;
    const double to = static_cast<double>(n) * n / (samples * samples);
    counted.push_back({counted.back().x + (to - from) * density((from + to) / 2), to});
  }
  std::vector<double> fractions(cells + 1, 1.0);
  for (int n = 0; n < cells; ++n) fractions[n] = ordinate(counted, counted.back().x * n / cells);
  return fractions;
}

}  // namespace bladerow
