#include "mesh/wall_spacing.hpp"

#include <algorithm>

namespace bladerow {
namespace {

/// From one cell to the next.
constexpr double most_growth = 1.4;

/// The geometric mean, over the middle of both sides of a section, of the passage's width square to the wall.
double normal_width(const BlockPlan& plan, int k) {
  const BladeRange& blade = plan.frame.blade;
  const int margin = (blade.trailing - blade.leading) / 5;
  double logs = 0;
  int count = 0;
  for (int i = blade.leading + margin; i < blade.trailing - margin; ++i) {
    const PitchLine& from = plan.line(i, k);
    const PitchLine& to = plan.line(i + 1, k);
    const double arm = plan.path.arm(from.height);
    for (const double rise : {to.first - from.first, to.last - from.last}) {
      logs += std::log(arm * (from.last - from.first) / std::hypot(1.0, arm * rise / (to.x - from.x)));
      ++count;
    }
  }
  return std::exp(logs / count);
}

}  // namespace

std::vector<double> stretched(int cells, double first, double last) {
  // Vinokur's two-sided tanh. Near an end each cell is exp(2 strength / cells) times the one before.
  const double wanted = 1 / (cells * std::sqrt(first * last));
  const double strength = find_root([&](double trial) { return std::sinh(trial) / trial - wanted; }, 1e-3,
                                    std::min(cells * std::log(most_growth) / 2, 30.0));
  const double reached = std::sinh(strength) / strength;
  // Where the limit holds, the thinner end gives way.
  const double floor = 1 / (cells * reached);
  const double bias =
      std::clamp(std::sqrt(last / first), std::min(floor / first, 1.0), std::max(last / floor, 1.0));
  std::vector<double> fractions(cells + 1, 1.0);
  for (int n = 0; n < cells; ++n) {
    const double u = (1 + std::tanh(strength * (1.0 * n / cells - 0.5)) / std::tanh(strength / 2)) / 2;
    fractions[n] = u / (bias + (1 - bias) * u);
  }
  return fractions;
}

std::vector<std::vector<double>> wall_fractions(const BlockPlan& plan, double wall_cell) {
  const auto [ni, nj, nk] = plan.frame.shape;
  const BladeRange& blade = plan.frame.blade;
  const int k = std::min(nk / 2, blade.tip / 2 + nk / 8);
  const double first = std::min(wall_cell / normal_width(plan, k), 0.4 / (nj - 1));
  const std::vector<double> fine = stretched(nj - 1, first, first);

  // The thinnest cell, as a part of the pitch. A blunt nose faces along the thin cells and would make slivers
  // of them, and ahead of the blade and far down its wake they would only slow the run.
  const PitchLine& nose = plan.line(blade.leading, k);
  const PitchLine& behind = plan.line(blade.leading + 1, k);
  const double pitch = plan.frame.pitch * plan.path.arm(nose.height);
  const double at_nose = 0.03 * (behind.first - behind.last + plan.frame.pitch) / plan.frame.pitch;
  const auto along = [&](int i, int edge) {
    const PitchLine& from = plan.line(edge, k);
    const PitchLine& to = plan.line(i, k);
    return std::hypot(to.x - from.x, (to.first - from.first) * plan.path.arm(from.height)) / pitch;
  };
  const auto thinnest = [&](int i) {
    if (i <= blade.leading) return at_nose + 0.03 * along(i, blade.leading);
    if (i >= blade.trailing) return 0.015 * along(i, blade.trailing);
    return at_nose * std::exp(-(plan.line(i, k).x - nose.x) / pitch / (15 * at_nose + 1e-12));
  };

  std::vector<std::vector<double>> lines(ni, std::vector<double>(nj));
  for (int i = 0; i < ni; ++i) {
    std::vector<double>& line = lines[i];
    const double least = thinnest(i);
    for (int j = 1; j < nj; ++j) line[j] = line[j - 1] + std::hypot(fine[j] - fine[j - 1], least);
    const double total = line.back();
    for (double& fraction : line) fraction /= total;
  }
  return lines;
}

}  // namespace bladerow
