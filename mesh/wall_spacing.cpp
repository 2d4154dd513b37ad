#include "mesh/wall_spacing.hpp"

#include <algorithm>

namespace bladerow {
namespace {

/// From one cell to the next.
constexpr double most_growth = 1.4;

/// The geometric mean, over the middle of both sides of a section, of the passage's width square to the wall.
double normal_width(const BlockPlan& plan, int k, int channel) {
  const BladeRange& blade = plan.frame.blade;
  const int margin = (blade.trailing - blade.leading) / 5;
  double logs = 0;
  int count = 0;
  for (int i = blade.leading + margin; i < blade.trailing - margin; ++i) {
    const PitchLine& from = plan.line(i, k, channel);
    const PitchLine& to = plan.line(i + 1, k, channel);
    const double arm = plan.arm(from);
    for (const double rise : {to.first - from.first, to.last - from.last}) {
      logs += std::log(arm * (from.last - from.first) / std::hypot(1.0, arm * rise / (to.x - from.x)));
      ++count;
    }
  }
  return std::exp(logs / count);
}

/// The thinnest cell at each i beside a blade, which is the one below this channel, as a part of a channel. A
/// blunt nose faces along the thin cells and would make slivers of them, which raise a sawtooth, and ahead of
/// the blade and far down its wake they would only slow the run.
std::vector<double> thinnest_cells(const BlockPlan& plan, int k, int channel) {
  const int channels = plan.frame.channels();
  const BladeRange blade = plan.frame.channel(channel).low;
  const PitchLine& nose = plan.line(blade.leading, k);
  const double share = plan.frame.pitch / channels;
  const double pitch = share * plan.arm(nose);
  const double thickness = plan.line(blade.leading + 1, k, channel).first -
                           plan.line(blade.leading + 1, k, (channel + channels - 1) % channels).last +
                           (channel == 0 ? plan.frame.pitch : 0);
  const double at_nose = 0.22 * thickness / share;
  const auto along = [&](int i, int edge) {
    const PitchLine& from = plan.line(edge, k, channel);
    const PitchLine& to = plan.line(i, k, channel);
    return std::hypot(to.x - from.x, (to.first - from.first) * plan.arm(from)) / pitch;
  };
  std::vector<double> cells(plan.frame.shape.ni);
  for (int i = 0; i < std::ssize(cells); ++i) {
    cells[i] = i <= blade.leading ? at_nose + 0.03 * along(i, blade.leading)
               : i >= blade.trailing
                   ? 0.015 * along(i, blade.trailing)
                   : at_nose * std::exp(-(plan.line(i, k).x - nose.x) / pitch / (2.2 * at_nose + 1e-12));
  }
  return cells;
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

std::vector<std::vector<double>> wall_fractions(const BlockPlan& plan, int channel, double wall_cell) {
  const int ni = plan.frame.shape.ni;
  const int nk = plan.frame.shape.nk;
  const int nj = plan.frame.channel(channel).last - plan.frame.channel(channel).first + 1;
  const int k = std::min(nk / 2, plan.frame.blade.tip / 2 + nk / 8);
  const double first = std::min(wall_cell / normal_width(plan, k, channel), 0.4 / (nj - 1));
  const std::vector<double> fine = stretched(nj - 1, first, first);
  const std::vector<double> low = thinnest_cells(plan, k, channel);
  const std::vector<double> high = thinnest_cells(plan, k, (channel + 1) % plan.frame.channels());

  std::vector<std::vector<double>> lines(ni, std::vector<double>(nj));
  for (int i = 0; i < ni; ++i) {
    std::vector<double>& line = lines[i];
    for (int j = 1; j < nj; ++j)
      line[j] = line[j - 1] +
                std::hypot(fine[j] - fine[j - 1], std::lerp(low[i], high[i], (fine[j] + fine[j - 1]) / 2));
    const double total = line.back();
    for (double& fraction : line) fraction /= total;
  }
  return lines;
}

}  // namespace bladerow
