#ifdef BLADEROW_HAS_CUDA

#include "cuda/executor.hpp"
#include "src/backends/backends.hpp"
#include "src/solver/engine.hpp"

namespace bladerow {

std::unique_ptr<Backend> make_cuda_backend(const Problem& problem, bool double_precision,
                                           const cuda::KernelChoice& kernels) {
  if (double_precision) return std::make_unique<Engine<cuda::Executor, double>>(problem, kernels);
  return std::make_unique<Engine<cuda::Executor, float>>(problem, kernels);
}

}  // namespace bladerow

#endif
