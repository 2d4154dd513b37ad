#include "src/post/scene.hpp"

#include <algorithm>

#include "cuda/post.hpp"

namespace bladerow {
namespace {

/// The cut edges and the triangles' corners that start in one spanwise layer of nodes.
struct Layer {
  std::vector<EdgeKey> edges;
  std::vector<EdgeKey> corners;
};

Layer cut_layer(const LevelField& field, int k) {
  Layer layer;
  std::array<EdgeKey, 36> keys{};  // two triangles in each of six tetrahedra
  for (std::size_t node = field.shape.index(0, 0, k); node < field.shape.index(0, 0, k + 1); ++node) {
    const std::ptrdiff_t edges = field.edges_at(node, keys.data());
    if (edges == 0) continue;
    layer.edges.insert(layer.edges.end(), keys.begin(), keys.begin() + edges);
    const std::ptrdiff_t triangles = field.triangles_at(node, keys.data());
    layer.corners.insert(layer.corners.end(), keys.begin(), keys.begin() + 3 * triangles);
  }
  return layer;
}

}  // namespace

CutSurface cut_surface(const LevelField& field, [[maybe_unused]] Processor processor) {
#ifdef BLADEROW_HAS_CUDA
  if (processor == Processor::gpu) return cuda::cut_surface(field);
#endif
  std::vector<Layer> layers(field.shape.nk);
#pragma omp parallel for schedule(dynamic)
  for (int k = 0; k < field.shape.nk; ++k) layers[k] = cut_layer(field, k);

  CutSurface surface;
  std::vector<EdgeKey> corners;
  for (const Layer& layer : layers) {
    surface.edges.insert(surface.edges.end(), layer.edges.begin(), layer.edges.end());
    corners.insert(corners.end(), layer.corners.begin(), layer.corners.end());
  }
  surface.triangles.resize(corners.size() / 3);
#pragma omp parallel for
  for (std::size_t n = 0; n < corners.size(); ++n) {
    surface.triangles[n / 3][n % 3] = static_cast<std::uint32_t>(
        std::ranges::lower_bound(surface.edges, corners[n]) - surface.edges.begin());
  }
  return surface;
}

PolyData isosurface(const FlowFields& fields, std::size_t row, std::string_view name, double level) {
  const Block& block = fields.solution().mesh[row];
  const NodeValues value = fields.view(row, name);
  // Measured from the level, so that single precision loses nothing near the surface.
  std::vector<float> excess(block.shape.nodes());
#pragma omp parallel for
  for (std::size_t node = 0; node < excess.size(); ++node)
    excess[node] = static_cast<float>(value(node) - level);
  const LevelField field{block.shape, excess.data(), 0};
  CutSurface cut = cut_surface(field, fields.processor());

  // Interpolates a function of the node to a point of the surface.
  const auto at_point = [&](std::size_t point, const auto& nodal) {
    const std::size_t start = cut.edges[point] / 8;
    const std::size_t end = field.corner_node(start, cut.edges[point] % 8);
    const double ratio = excess[start] / (static_cast<double>(excess[start]) - excess[end]);
    const double share = std::isfinite(ratio) ? ratio : 0.5;
    return (1 - share) * nodal(start) + share * nodal(end);
  };
  PolyData surface{std::vector<Vec3>(cut.edges.size()), std::move(cut.triangles)};
  if (block.left_handed()) {
    for (auto& triangle : surface.triangles) std::swap(triangle[1], triangle[2]);
  }
  for (std::size_t point = 0; point < cut.edges.size(); ++point) {
    surface.points[point] = at_point(point, [&](std::size_t node) { return block.points[node]; });
  }
  for (const char* carried : {"loss_coefficient", "relative_mach", "streamwise_vorticity"}) {
    const NodeValues nodal = fields.view(row, carried);
    std::vector<float>& values = surface.values[carried];
    values.resize(cut.edges.size());
#pragma omp parallel for
    for (std::size_t point = 0; point < values.size(); ++point)
      values[point] = static_cast<float>(at_point(point, nodal));
  }
  surface.values["row"].assign(cut.edges.size(), static_cast<float>(row));
  return surface;
}

}  // namespace bladerow
