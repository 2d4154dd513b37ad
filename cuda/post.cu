#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/system_error.h>

#include "cuda/post.hpp"
#include "mesh/errors.hpp"

namespace bladerow::cuda {
namespace {

/// Runs some work with Thrust, and turns its exceptions into a MachineError about `doing` something.
template <class Work>
auto with_thrust(const char* doing, const Work& work) {
  try {
    return work();
  } catch (const thrust::system_error& error) {
    throw MachineError(std::string("the GPU failed while ") + doing + ": " + error.what());
  } catch (const std::bad_alloc&) {
    throw MachineError(std::string("memory ran out while ") + doing + " on the GPU");
  }
}

struct FirstPass {
  VortexArrays arrays;
  __device__ void operator()(std::size_t node) const { vortex_first_pass(arrays, node); }
};

struct SecondPass {
  VortexArrays arrays;
  __device__ void operator()(std::size_t node) const { vortex_second_pass(arrays, node); }
};

struct IsCut {
  LevelField field;
  __device__ __noinline__ bool operator()(std::size_t node) const { return field.cut_corners(node) != 0; }
};

/// Counts each node's cut edges, or the corners of its cell's triangles, into `ends`. Given `keys`, and
/// `ends` summed, it lists them instead.
struct KeysAt {
  LevelField field;
  bool triangles;
  const std::size_t* nodes;
  std::size_t* ends;
  EdgeKey* keys;
  __device__ void operator()(std::size_t n) const {
    EdgeKey* const out = keys == nullptr || n == 0 ? keys : keys + ends[n - 1];
    const unsigned count = triangles ? 3 * field.triangles_at(nodes[n], out) : field.edges_at(nodes[n], out);
    if (keys == nullptr) ends[n] = count;
  }
};

/// Each node writes at the place that a scan of the counts gives it, so the order is the CPU's.
thrust::device_vector<EdgeKey> list_keys(const LevelField& field, bool triangles,
                                         const thrust::device_vector<std::size_t>& nodes) {
  const thrust::counting_iterator<std::size_t> first(0);
  thrust::device_vector<std::size_t> ends(nodes.size());
  KeysAt keys_at{field, triangles, nodes.data().get(), ends.data().get(), nullptr};
  thrust::for_each_n(thrust::device, first, nodes.size(), keys_at);
  thrust::inclusive_scan(ends.begin(), ends.end(), ends.begin());
  thrust::device_vector<EdgeKey> keys(static_cast<std::size_t>(ends.back()));
  keys_at.keys = keys.data().get();
  thrust::for_each_n(thrust::device, first, nodes.size(), keys_at);
  return keys;
}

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

CutSurface cut_surface(const LevelField& field) {
  return with_thrust("extracting an isosurface", [&] {
    const thrust::device_vector<float> values(field.values, field.values + field.shape.nodes());
    const LevelField on_device{field.shape, values.data().get(), field.level};

    const thrust::counting_iterator<std::size_t> first(0);
    const auto last = first + values.size();
    thrust::device_vector<std::size_t> nodes(thrust::count_if(thrust::device, first, last, IsCut{on_device}));
    CutSurface surface;
    if (nodes.empty()) return surface;
    thrust::copy_if(thrust::device, first, last, nodes.begin(), IsCut{on_device});

    const thrust::device_vector<EdgeKey> edges = list_keys(on_device, false, nodes);
    const thrust::device_vector<EdgeKey> corners = list_keys(on_device, true, nodes);
    thrust::device_vector<std::uint32_t> points(corners.size());
    thrust::lower_bound(edges.begin(), edges.end(), corners.begin(), corners.end(), points.begin());

    surface.edges.resize(edges.size());
    thrust::copy(edges.begin(), edges.end(), surface.edges.data());
    surface.triangles.resize(points.size() / 3);
    thrust::copy(points.begin(), points.end(), reinterpret_cast<std::uint32_t*>(surface.triangles.data()));
    return surface;
  });
}

}  // namespace bladerow::cuda
