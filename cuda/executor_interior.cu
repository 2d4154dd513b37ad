#include "cuda/executor_state.cuh"
#include "cuda/interior.cuh"

namespace bladerow::cuda {

template <class Real>
void Executor::interior(const Step<Real>& step, PlaneRun run) {
  if (state_->kernels.set == KernelChoice::Set::fused)
    return launch_fused(state_->queue, state_->kernels, step, run);
  void* scratch = state_->grow(state_->stages, split_scratch_reals * sizeof(Real) * step.grid.entries());
  launch_split(state_->queue, state_->kernels, step, static_cast<Real*>(scratch));
}

template <class Stencil>
void Executor::stencil(Shape shape, const Stencil& op) {
  launch_stencil(state_->queue, state_->kernels, shape, op);
}

template void Executor::interior(const Step<float>&, PlaneRun);
template void Executor::interior(const Step<double>&, PlaneRun);
template void Executor::stencil(Shape, const Smooth<float>&);
template void Executor::stencil(Shape, const Smooth<double>&);

}  // namespace bladerow::cuda
