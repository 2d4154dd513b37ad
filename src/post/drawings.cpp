#include "src/post/scene.hpp"

#include <algorithm>

#include "io/cgns/writer.hpp"
#include "io/result_folder.hpp"
#include "io/view_script.hpp"
#include "src/post/averages.hpp"

namespace bladerow {
namespace {

/// Copies of each row's part of a drawing, in as many passages.
PolyData repeated(const PolyData& drawing, const Mesh& mesh, int passages) {
  PolyData all = drawing;
  for (int passage = 1; passage < passages && !drawing.points.empty(); ++passage) {
    if (std::ranges::all_of(mesh,
                            [&](const Block& row) { return passage >= cgns::passages_of(row, passages); }))
      break;
    PolyData copy = drawing;
    const std::vector<float>& rows = drawing.values.at("row");
    for (std::size_t n = 0; n < copy.points.size(); ++n) {
      const Block& block = mesh[static_cast<std::size_t>(rows[n])];
      const double move = passage * block.pitch;
      copy.points[n] = block.annular ? turn_about_x(copy.points[n], std::cos(move), std::sin(move))
                                     : copy.points[n] + Vec3{0, move, 0};
    }
    all.append(copy);
  }
  return all;
}

/// Looks down into the passage from behind the row, towards the suction side.
void aim(ViewRequest& view, const Block& block, const RowFigures& figures) {
  const Vec3& middle = block.at(block.shape.ni / 2, block.shape.nj / 2, 0);
  const double side = figures.suction_side == "lower" ? -1 : 1;
  view.up = spanwise_direction(block, middle);
  view.eye = Vec3{0.55, 0, 0} + 0.15 * side * pitchwise_direction(block, middle) + view.up;
}

/// Leaves out the few points at shocks and edges that would take up the whole colour bar.
double highest_loss(const PolyData& lines) {
  constexpr double least = 0.01;
  if (lines.points.empty()) return 1;
  std::vector<float> losses = lines.values.at("loss_coefficient");
  std::erase_if(losses, [](float loss) { return !std::isfinite(loss); });
  if (losses.empty()) return 1;
  const auto place = losses.begin() + std::ssize(losses) * 98 / 100;
  std::nth_element(losses.begin(), place, losses.end());
  return std::max(least, 1.2 * *place);
}

}  // namespace

void write_drawings(StagedFiles& staged, const Solution& solution, const Figures& figures, const Scene& scene,
                    const std::filesystem::path& flow_file, int passages) {
  std::error_code ignored;
  ViewRequest view{solution.setup.name, std::filesystem::absolute(staged.folder(), ignored), flow_file};
  view.flat = solution.mesh.front().two_dimensional();
  view.moving = any_row_moves(solution.mesh);
  view.friction = !solution.extra.empty();
  view.eddies = view.friction && solution.setup.flow != Flow::laminar;
  view.highest_loss = highest_loss(scene.streamlines);
  const Block& first = solution.mesh.front();
  if (!view.flat) aim(view, first, figures.rows.front());
  if (view.flat && passages == 1 && solution.mesh.size() == 1) view.shifts = {-first.pitch, first.pitch};
  const auto write = [&](const std::string& name, const PolyData& drawing) {
    if (passages == 1) {
      write_vtp(staged.add(name), drawing);
    } else {
      write_vtp(staged.add(name), repeated(drawing, solution.mesh, passages));
    }
    view.drawings.push_back(name);
  };
  if (!scene.streamlines.points.empty()) write(result_file::streamlines, scene.streamlines);
  std::map<std::string, int> counts;
  for (const Isosurface& surface : scene.isosurfaces) {
    write(result_file::isosurface(surface.field, ++counts[surface.field]), surface.surface);
  }
  write_file(staged.add(result_file::view), {view_script(view)});
}

}  // namespace bladerow
