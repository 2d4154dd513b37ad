#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_scan.h>

#include "cuda/isosurface.hpp"
#include "cuda/thrust_errors.cuh"

namespace bladerow::cuda {
namespace {

struct IsCut {
  LevelField field;
  __device__ bool operator()(std::size_t node) const { return field.cut_corners(node) != 0; }
};

/// Counts, or lists, a node's cut edges or the corners of its cell's triangles.
struct KeysAt {
  LevelField field;
  bool triangles;
  __device__ std::size_t operator()(std::size_t node, EdgeKey* out = nullptr) const {
    return triangles ? 3 * field.triangles_at(node, out) : field.edges_at(node, out);
  }
};

struct WriteKeys {
  KeysAt keys_at;
  const std::size_t* nodes;
  const std::size_t* ends;
  EdgeKey* keys;
  __device__ void operator()(std::size_t n) const { keys_at(nodes[n], keys + (n == 0 ? 0 : ends[n - 1])); }
};

/// Each node writes at the place that a scan of the counts gives it, so the order is the CPU's.
thrust::device_vector<EdgeKey> list_keys(const KeysAt& keys_at,
                                         const thrust::device_vector<std::size_t>& nodes) {
  thrust::device_vector<std::size_t> ends(nodes.size());
  thrust::transform_inclusive_scan(nodes.begin(), nodes.end(), ends.begin(), keys_at,
                                   thrust::plus<std::size_t>());
  thrust::device_vector<EdgeKey> keys(static_cast<std::size_t>(ends.back()));
  thrust::for_each_n(thrust::device, thrust::counting_iterator<std::size_t>(0), nodes.size(),
                     WriteKeys{keys_at, nodes.data().get(), ends.data().get(), keys.data().get()});
  return keys;
}

}  // namespace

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

    const thrust::device_vector<EdgeKey> edges = list_keys({on_device, false}, nodes);
    const thrust::device_vector<EdgeKey> corners = list_keys({on_device, true}, nodes);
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
