#include "src/post/scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/errors.hpp"
#include "mesh/metrics.hpp"

namespace bladerow {
namespace {

/// The value below which a field lies in this share of the volume, from a sample of the cells.
double volume_quantile(const FlowFields& fields, std::string_view name, double share) {
  std::vector<std::pair<double, double>> samples;
  double total = 0;
  const Mesh& mesh = fields.solution().mesh;
  for (std::size_t row = 0; row < mesh.size(); ++row) {
    const auto [ni, nj, nk] = mesh[row].shape;
    const auto stride = [](int count) { return 1 + count / 40; };
    const NodeValues value = fields.view(row, name);
    for (int k = 0; k < nk - 1; k += stride(nk)) {
      for (int j = 0; j < nj - 1; j += stride(nj)) {
        for (int i = 0; i < ni - 1; i += stride(ni)) {
          const double here = value(mesh[row].shape.index(i, j, k));
          if (!std::isfinite(here)) continue;
          samples.emplace_back(here, cell_volume(mesh[row], i, j, k) * stride(ni) * stride(nj) * stride(nk));
          total += samples.back().second;
        }
      }
    }
  }
  std::ranges::sort(samples);
  double below = 0;
  for (const auto& [value, volume] : samples) {
    below += volume;
    if (below >= share * total) return value;
  }
  return 0;
}

/// A level that picks out the part of the flow for which people look at this field.
double default_level(const FlowFields& fields, std::string_view name) {
  if (name == "lambda2") return std::min(volume_quantile(fields, name, 0.01), 0.0);
  for (const char* peaked : {"q_criterion", "pressure_laplacian", "vorticity", "density_gradient"}) {
    if (name == peaked) return std::max(volume_quantile(fields, name, 0.99), 0.0);
  }
  if (name == "loss_coefficient" || name == "entropy" || name.starts_with("eddy_viscosity"))
    return volume_quantile(fields, name, 0.95);
  if (name.ends_with("mach") && volume_quantile(fields, name, 0.999) > 1 &&
      volume_quantile(fields, name, 0.001) < 1) {
    return 1;
  }
  return volume_quantile(fields, name, 0.5);
}

Isosurface make_isosurface(const FlowFields& fields, const IsosurfaceInput& request) {
  Isosurface result{request.field, request.level ? *request.level : default_level(fields, request.field)};
  for (std::size_t row = 0; row < fields.solution().mesh.size(); ++row) {
    result.surface.append(isosurface(fields, row, result.field, result.level));
  }
  return result;
}

}  // namespace

Scene make_scene(const FlowFields& fields) {
  const Solution& solution = fields.solution();
  const OutputInput& output = solution.setup.output;
  const bool flat = solution.mesh.front().two_dimensional();
  Scene scene;
  if (!output.streamline_seeds.empty()) {
    Streamlines traced = trace_streamlines(fields, output.streamline_seeds);
    scene.streamlines = std::move(traced.lines);
    if (!traced.outside.empty()) {
      const auto [x, y, z] = traced.outside.front();
      scene.warnings.push_back(fmt::format(
          "{} of the {} streamline seeds lie outside the flow, such as ({:.6g}, {:.6g}, {:.6g}) m",
          traced.outside.size(), output.streamline_seeds.size(), x, y, z));
    }
  } else if (!flat) {
    scene.streamlines = trace_streamlines(fields, default_seeds(solution), {.upstream_too = false}).lines;
  }

  if (flat) {
    if (!output.isosurfaces.empty()) scene.warnings.emplace_back("a 2D solution has no isosurfaces");
    return scene;
  }
  if (output.isosurfaces.empty()) scene.isosurfaces.push_back(make_isosurface(fields, {"lambda2"}));
  for (const IsosurfaceInput& request : output.isosurfaces) {
    const Isosurface& made = scene.isosurfaces.emplace_back(make_isosurface(fields, request));
    if (made.surface.triangles.empty()) {
      scene.warnings.push_back(
          fmt::format("{} is nowhere {:.6g}, so its isosurface is empty", made.field, made.level));
    }
  }
  return scene;
}

void check_scene_request(const Case& setup) {
  for (std::size_t n = 0; n < setup.output.isosurfaces.size(); ++n) {
    try {
      require_field(setup.output.isosurfaces[n].field, setup.viscous());
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{}: {}", setup.where(fmt::format("output.isosurfaces.{}", n)), error.what()));
    }
  }
}

}  // namespace bladerow
