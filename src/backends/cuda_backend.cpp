#ifdef BLADEROW_HAS_CUDA

#include "cuda/executor.hpp"
#include "src/backends/backends.hpp"
#include "src/solver/engine.hpp"

namespace bladerow {

std::unique_ptr<Backend> make_cuda_backend(const Problem& problem, bool double_precision,
                                           const cuda::KernelChoice& kernels) {
  const bool pooled = problem.ranks == 1;
  if (double_precision) return std::make_unique<Engine<cuda::Executor, double>>(problem, kernels, pooled);
  return std::make_unique<Engine<cuda::Executor, float>>(problem, kernels, pooled);
}

}  // namespace bladerow

#endif
