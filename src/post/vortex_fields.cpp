#include "src/post/vortex_fields.hpp"

#include "cuda/vortex_fields.hpp"

namespace bladerow {

std::vector<VortexValues> vortex_fields(const Solution& solution, std::size_t row,
                                        [[maybe_unused]] Processor processor) {
  const Block& block = solution.mesh[row];
  const BlockFlow& flow = solution.flow[row];
#ifdef BLADEROW_HAS_CUDA
  if (processor == Processor::gpu) return cuda::vortex_fields(block, flow, solution.setup.gas.gamma);
#endif
  const std::size_t nodes = block.shape.nodes();
  std::vector<Vec3> pressure_gradient(nodes);
  std::vector<VortexValues> values(nodes);
  const VortexArrays arrays{view_of(block),
                            {flow[0].data(), flow[1].data(), flow[2].data(), flow[3].data(), flow[4].data()},
                            solution.setup.gas.gamma,
                            pressure_gradient.data(),
                            values.data()};
#pragma omp parallel for
  for (std::size_t node = 0; node < nodes; ++node) vortex_first_pass(arrays, node);
#pragma omp parallel for
  for (std::size_t node = 0; node < nodes; ++node) vortex_second_pass(arrays, node);
  return values;
}

}  // namespace bladerow
