#include "cuda/box_march.hpp"
#include "cuda/device_array.cuh"
#include "cuda/plane_marcher.cuh"

namespace bladerow::cuda {

template <class Stencil>
BoxMarch<Stencil>::BoxMarch(const Stencil& stencil, std::span<const float> now, std::span<const float> before,
                            const std::array<int, 3>& tile)
    : stencil_(stencil), tile_(tile), now_(device_copy(now)), other_(device_copy(before)) {}

template <class Stencil>
void BoxMarch<Stencil>::advance(long steps) {
  for (long step = 0; step < steps; ++step) {
    stencil_.from = now_.get();
    stencil_.to = other_.get();
    launch_marcher(Queue{}, tile_, stencil_.shape, stencil_);
    now_.swap(other_);
  }
  check(cudaDeviceSynchronize(), "marching a stencil");
}

template <class Stencil>
std::vector<float> BoxMarch<Stencil>::values() const {
  return host_copy(now_.get(), stencil_.shape.nodes());
}

template class BoxMarch<HeatStencil>;
template class BoxMarch<WaveStencil>;

}  // namespace bladerow::cuda
