#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "bc/copy_planes.hpp"
#include "bc/plane_update.hpp"
#include "bc/wall_friction.hpp"
#include "cuda/executor_state.cuh"
#include "cuda/pointwise.cuh"
#include "physics/blend.hpp"
#include "physics/classic.hpp"
#include "physics/stresses.hpp"
#include "physics/transfer.hpp"
#include "physics/turbulence.hpp"

namespace bladerow::cuda {
namespace {

template <class Op>
struct TermAt {
  Shape shape;
  Op op;

  __host__ __device__ typename Op::Result operator()(int item) const {
    const int line = item / shape.ni;
    return op(item - line * shape.ni, line % shape.nj, line / shape.nj);
  }
};

struct Add {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

}  // namespace

template <class Op>
void Executor::each(Shape shape, const Op& op) {
  launch_each(state_->queue, shape, op);
}

template <class Op>
void Executor::lines(int begin, int end, const Op& op) {
  launch_lines(state_->queue, begin, end, op);
}

/// CUB adds in an order that is the same from run to run on one card.
template <class Op>
void Executor::sum(Shape shape, const Op& op, typename Op::Result* total) {
  const auto terms =
      thrust::make_transform_iterator(thrust::counting_iterator<int>(0), TermAt<Op>{shape, op});
  std::size_t bytes = 0;
  const auto reduce = [&](void* scratch) {
    check(cub::DeviceReduce::Reduce(scratch, bytes, terms, total, static_cast<int>(shape.nodes()), Add{},
                                    typename Op::Result{}, state_->queue.stream),
          "adding up a monitor");
  };
  reduce(nullptr);
  reduce(state_->grow(state_->sums, bytes));
}

#define BLADEROW_RULES(Real)                                                \
  template void Executor::each(Shape, const EdgeAreas<Real>&);              \
  template void Executor::each(Shape, const BoundaryPass<Real>&);           \
  template void Executor::each(Shape, const HoldEnds<Real>&);               \
  template void Executor::each(Shape, const CopyPlanes<Real>&);             \
  template void Executor::each(Shape, const Restrict<Real>&);               \
  template void Executor::each(Shape, const Correction<Real>&);             \
  template void Executor::each(Shape, const Prolong<Real>&);                \
  template void Executor::each(Shape, const Feedback<Real>&);               \
  template void Executor::each(Shape, const EdgeDiffusion<Real>&);          \
  template void Executor::each(Shape, const WallFriction<Real>&);           \
  template void Executor::each(Shape, const StressSources<Real>&);          \
  template void Executor::each(Shape, const TurbulenceRows<Real>&);         \
  template void Executor::each(Shape, const TurbulenceLines<Real>&);        \
  template void Executor::each(Shape, const RestrictDiffusion<Real>&);      \
  template void Executor::each(Shape, const ProlongEddy<Real>&);            \
  template void Executor::each(Shape, const ViscousReport<Real>&);          \
  template void Executor::each(Shape, const HoldFlow<Real, 1>&);            \
  template void Executor::each(Shape, const HoldFlow<Real, 5>&);            \
  template void Executor::each(Shape, const Blend<Real, 1>&);               \
  template void Executor::each(Shape, const Blend<Real, 5>&);               \
  template void Executor::lines(int, int, const PlaneProducts<Real>&);      \
  template void Executor::lines(int, int, const IntegrateLines<Real>&);     \
  template void Executor::lines(int, int, const UpdateLines<Real>&);        \
  template void Executor::sum(Shape, const ChangeSquared<Real>&, Sums<1>*); \
  template void Executor::sum(Shape, const ChangeSize<Real>&, Sums<5>*);
BLADEROW_RULES(float)
BLADEROW_RULES(double)

}  // namespace bladerow::cuda
