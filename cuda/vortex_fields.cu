#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include "cuda/thrust_errors.cuh"
#include "cuda/vortex_fields.hpp"

namespace bladerow::cuda {
namespace {

struct FirstPass {
  VortexArrays arrays;
  __device__ void operator()(std::size_t node) const { vortex_first_pass(arrays, node); }
};

struct SecondPass {
  VortexArrays arrays;
  __device__ void operator()(std::size_t node) const { vortex_second_pass(arrays, node); }
};

}  // namespace

std::vector<VortexValues> vortex_fields(const Block& block,
                                        const std::array<std::vector<double>, 5>& conserved, double gamma) {
  return with_thrust("computing the vortex fields", [&] {
    const std::size_t nodes = block.shape.nodes();
    const thrust::device_vector<Vec3> points(block.points);
    thrust::device_vector<double> state(conserved.size() * nodes);
    thrust::device_vector<Vec3> pressure_gradient(nodes);
    thrust::device_vector<VortexValues> values(nodes);

    VortexArrays arrays{view_of(block), {}, gamma, pressure_gradient.data().get(), values.data().get()};
    arrays.block.points = points.data().get();
    for (std::size_t variable = 0; variable < conserved.size(); ++variable) {
      thrust::copy_n(conserved[variable].data(), nodes, state.data() + variable * nodes);
      arrays.conserved[variable] = state.data().get() + variable * nodes;
    }
    const thrust::counting_iterator<std::size_t> first(0);
    thrust::for_each_n(thrust::device, first, nodes, FirstPass{arrays});
    thrust::for_each_n(thrust::device, first, nodes, SecondPass{arrays});

    std::vector<VortexValues> result(nodes);
    thrust::copy(values.begin(), values.end(), result.data());
    return result;
  });
}

}  // namespace bladerow::cuda
