#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "cuda/kernel_choice.hpp"
#include "physics/model_equations.hpp"

namespace bladerow::cuda {

/// Steps HeatStencil or WaveStencil on the GPU with the plane marcher. Throws MachineError if the GPU fails.
template <class Stencil>
class BoxMarch {
 public:
  /// Uploads the field and the one a step before it. The stencil's own pointers are ignored.
  BoxMarch(const Stencil& stencil, std::span<const float> now, std::span<const float> before,
           const std::array<int, 3>& tile = KernelChoice{}.tile);

  /// Waits for the steps.
  void advance(long steps);
  std::vector<float> values() const;

 private:
  Stencil stencil_;
  std::array<int, 3> tile_;
  std::shared_ptr<float> now_;
  std::shared_ptr<float> other_;
};

}  // namespace bladerow::cuda
