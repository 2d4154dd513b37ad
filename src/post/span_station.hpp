#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "mesh/metrics.hpp"

namespace bladerow {

/// A fraction of the span, as a place between two mesh lines.
class SpanStation {
 public:
  SpanStation(const Block& block, int i, double span) {
    if (block.two_dimensional()) return;
    const std::vector<double> spans = span_fractions(block, i);
    above_ = static_cast<int>(std::lower_bound(spans.begin() + 1, spans.end() - 1, span) - spans.begin());
    below_ = above_ - 1;
    share_ = std::clamp((span - spans[below_]) / (spans[above_] - spans[below_]), 0.0, 1.0);
  }

  /// Half-way along the blade.
  SpanStation(const Block& block, double span)
      : SpanStation(block, (block.blade.leading + block.blade.trailing) / 2, span) {}

  int below() const { return below_; }
  int above() const { return above_; }

  /// Interpolates a function of k.
  template <class Value>
  double operator()(const Value& value) const {
    return std::lerp(value(below_), value(above_), share_);
  }

 private:
  int below_ = 0;
  int above_ = 0;
  double share_ = 0;
};

/// The spans of surface.csv.
inline std::vector<double> surface_spans(const Block& block) {
  return block.two_dimensional() ? std::vector{0.5} : std::vector{0.1, 0.5, 0.9};
}

}  // namespace bladerow
