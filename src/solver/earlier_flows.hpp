#pragma once

#include "physics/blend.hpp"
#include "src/solver/row_arrays.hpp"

namespace bladerow {

/// What a backend holds of one row for extrapolation. It is made only once a run has lasted long enough.
template <class Executor, class Real>
class EarlierFlows {
 public:
  EarlierFlows(Executor& executor, const RowArrays<Executor, Real>& row)
      : executor_(&executor),
        memory_(executor),
        nodes_(make(row.state[0], row.grid)),
        outside_(make(row.lines.planes.ends.outside, row.end_layout())),
        eddy_(make(row.walls.flow.eddy, row.grid)),
        planes_(memory_.template make<ChangeProducts>(row.grid.ni)) {}

  /// Says which of the row's two states is the present one.
  void follow(const Field<Real>& state) { nodes_.of[earlier_flows] = state; }

  void hold(int number) const {
    each_array([&]<int N>(const Sequence<Real, N>& flows) { return HoldFlow<Real, N>{flows, number}; });
  }

  RowState recall(int number) const {
    RowState state{memory_.download(nodes_.of[number], nodes_.layout),
                   {},
                   memory_.download(outside_.of[number], outside_.layout)};
    if (eddy_.of[0].data != nullptr) state.eddy = memory_.download(eddy_.of[number], eddy_.layout);
    return state;
  }

  /// For the planes from `begin` to before `end`.
  void find_products(int begin, int end, ChangeProducts* planes) const {
    executor_->lines(begin, end, PlaneProducts<Real>{nodes_, planes_});
    executor_->download(planes, planes_ + begin, (end - begin) * sizeof(ChangeProducts));
  }

  void blend(const std::array<double, earlier_flows>& weights) const {
    each_array([&]<int N>(const Sequence<Real, N>& flows) {
      Blend<Real, N> pass{flows};
      std::ranges::copy(weights, pass.weights);
      return pass;
    });
  }

 private:
  template <int N>
  Sequence<Real, N> make(const Interleaved<Real, N>& now, const Layout& layout) const {
    Sequence<Real, N> flows{layout};
    for (int n = 0; n < earlier_flows && now.data != nullptr; ++n) memory_.make(flows.of[n], layout);
    flows.of[earlier_flows] = now;
    return flows;
  }

  template <class Make>
  void each_array(const Make& make_pass) const {
    executor_->each(nodes_.layout.shape(), make_pass(nodes_));
    executor_->each(outside_.layout.shape(), make_pass(outside_));
    if (eddy_.of[0].data != nullptr) executor_->each(eddy_.layout.shape(), make_pass(eddy_));
  }

  Executor* executor_;
  RowMemory<Executor, Real> memory_;
  Sequence<Real, 5> nodes_;
  Sequence<Real, 5> outside_;
  Sequence<Real, 1> eddy_;
  ChangeProducts* planes_;
};

}  // namespace bladerow
