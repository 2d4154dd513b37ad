#include "src/post/report/pictures.hpp"

#include "mesh/errors.hpp"
#include "src/post/figures.hpp"
#include "src/post/report/field_plots.hpp"
#include "src/post/report/mesh_plots.hpp"
#include "src/post/report/vortex_model.hpp"

namespace bladerow {

std::string field_png(const Solution& solution, const std::string& field, const Cut& cut,
                      const PictureOptions& options) {
  plot::Plot plot = report::field_plot(FlowFields(solution), field, cut, {720, 620}, options);
  plot.title = plot::shortened(solution.setup.name, 14, 200) + " – " + plot.title;
  return plot::png({{plot}});
}

std::string mesh_png(const Case& setup, const Mesh& mesh) {
  return plot::png(report::mesh_plots(setup, mesh));
}

std::string vortex_png(const Solution& solution) {
  if (solution.mesh.front().two_dimensional()) {
    throw InputError("a 2D solution has no 3D view; draw a field on the cut span=0.5 instead");
  }
  const FlowFields fields(solution);
  return plot::model_png(report::vortex_model(fields, compute_figures(solution), make_scene(fields)));
}

}  // namespace bladerow
