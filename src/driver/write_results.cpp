#include "src/driver/write_results.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <future>

#include "io/result_folder.hpp"
#include "io/result_tables.hpp"
#include "io/summary.hpp"
#include "io/view_script.hpp"
#include "mesh/errors.hpp"
#include "src/driver/stopwatch.hpp"
#include "src/post/averages.hpp"
#include "src/post/figures.hpp"
#include "src/post/report/report.hpp"
#include "src/post/scene.hpp"
#include "src/post/stored_fields.hpp"

namespace bladerow {
namespace {

namespace fs = std::filesystem;

constexpr int most_passages = 999;

/// Writes a flow file, beside the caller's other work if it may use several threads.
std::future<void> start_flow_file(const fs::path& file, const FlowFields& fields, cgns::Content content,
                                  int passages) {
  const int threads = omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
  return std::async(threads > 1 ? std::launch::async : std::launch::deferred, [=, &fields] {
    if (threads > 1) omp_set_num_threads(threads / 2);
    write_flow_file(file, fields, content, FieldSet::all, passages);
  });
}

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

/// Looks down on the hub from behind the row, on the side towards which the first blade's suction side faces.
void aim(ViewRequest& view, const Block& block, const Figures& figures) {
  if (block.two_dimensional()) return;
  const Vec3& middle = block.at(block.shape.ni / 2, block.shape.nj / 2, 0);
  const double side = figures.rows.front().suction_side == "lower" ? -1 : 1;
  view.up = spanwise_direction(block, middle);
  view.eye = Vec3{0.9, 0, 0} + 0.3 * side * pitchwise_direction(block, middle) + 0.8 * view.up;
}

/// The .vtp files, and the script that opens them with the flow file.
void write_drawings(StagedFiles& staged, const Solution& solution, const Figures& figures, const Scene& scene,
                    const fs::path& flow_file, int passages) {
  std::error_code ignored;
  ViewRequest view{solution.setup.name, fs::absolute(staged.folder(), ignored), flow_file};
  view.flat = solution.mesh.front().two_dimensional();
  view.moving = any_row_moves(solution.mesh);
  aim(view, solution.mesh.front(), figures);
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

Scene scene_with_warnings(const FlowFields& fields, Figures& figures) {
  Scene scene = make_scene(fields);
  figures.warnings.insert(figures.warnings.end(), scene.warnings.begin(), scene.warnings.end());
  return scene;
}

void write_tables(StagedFiles& staged, const Solution& solution) {
  write_file(staged.add(result_file::surface), {surface_csv(surface_distributions(solution))});
  const Block& last = solution.mesh.back();
  if (!last.two_dimensional()) {
    write_file(staged.add(result_file::span),
               {span_csv(span_profile(solution, solution.mesh.size() - 1, last.shape.ni - 1))});
  }
  write_file(staged.add(result_file::history), {history_csv(solution.record.history)});
}

/// A flow that cannot be drawn must not cost the user the solution.
void write_report_or_warn(StagedFiles& staged, const FlowFields& fields, Figures& figures,
                          const Scene& scene) {
  std::string page;
  try {
    page = report_html(fields, figures, scene);
  } catch (const std::exception& error) {
    figures.warnings.push_back(fmt::format("there is no {}: {}", result_file::report, error.what()));
    return;
  }
  write_file(staged.add(result_file::report), {page});
}

void write_alone(const Solution& solution, const fs::path& folder, const char* name) {
  StagedFiles staged(folder);
  write_flow_file(staged.add(name), FlowFields(solution), cgns::Content::solution, FieldSet::basic);
  staged.commit();
}

}  // namespace

void check_output(const Case& setup, const fs::path& folder) {
  check_scene_request(setup);
  require_writable(folder);
}

WrittenResults write_results(const Solution& solution, const fs::path& folder) {
  const Stopwatch clock;
  const RunRecord& record = solution.record;
  const OutputInput& output = solution.setup.output;
  if (record.status == Status::diverged) {
    write_alone(solution, folder, result_file::diverged);
    return {{}, {result_file::diverged}, {}, record.total_seconds + clock.seconds()};
  }

  WrittenResults written{compute_figures(solution)};
  const FlowFields fields(solution, record.backend == "cuda" ? Processor::gpu : Processor::cpu);
  StagedFiles staged(folder);
  std::future<void> flow_file;
  if (output.fields || record.status == Status::interrupted) {
    flow_file = start_flow_file(staged.add(result_file::solution), fields, cgns::Content::solution, 1);
  }
  write_tables(staged, solution);
  const Scene scene = output.fields || output.report ? scene_with_warnings(fields, written.figures) : Scene();
  if (output.fields) write_drawings(staged, solution, written.figures, scene, result_file::solution, 1);
  if (output.report) write_report_or_warn(staged, fields, written.figures, scene);
  if (flow_file.valid()) flow_file.get();
  staged.flush();

  // The summary takes its name last, so whoever waits for it finds the rest in place.
  written.total_seconds = record.total_seconds + clock.seconds();
  write_file(staged.add(result_file::summary),
             {summary_json(solution, written.figures, written.total_seconds)});
  if (commit_result(staged, record.status == Status::converged)) {
    written.notes.push_back(
        fmt::format("the converged result that was here is now in {}", (folder / "previous").string()));
  }
  written.files = staged.names();
  return written;
}

void write_checkpoint(const Solution& solution, const fs::path& folder) {
  write_alone(solution, folder, result_file::checkpoint);
}

void write_mesh(const Case& setup, const Mesh& mesh, const fs::path& folder) {
  StagedFiles staged(folder);
  cgns::Writer writer(staged.add(result_file::mesh), setup, mesh, cgns::Content::mesh);
  for (std::size_t row = 0; row < mesh.size(); ++row)
    writer.write_points(writer.whole(row), mesh[row].points);
  writer.close();
  staged.commit();
}

WrittenResults write_post(const Solution& solution, const fs::path& stored, const fs::path& folder,
                          const PostOptions& options) {
  const Stopwatch clock;
  if (options.passages < 1 || options.passages > most_passages) {
    throw InputError(
        fmt::format("the number of passages must be from 1 to {}, not {}", most_passages, options.passages));
  }
  check_output(solution.setup, folder);
  WrittenResults written{compute_figures(solution)};
  const FlowFields fields(solution, options.processor);
  StagedFiles staged(folder);
  std::future<void> flow_file;
  fs::path shown = fs::proximate(stored, folder);
  if (options.passages > 1) {
    shown = result_file::passages;
    flow_file = start_flow_file(staged.add(shown), fields, cgns::Content::passages, options.passages);
  }
  const Scene scene = scene_with_warnings(fields, written.figures);
  write_drawings(staged, solution, written.figures, scene, shown, options.passages);
  if (solution.setup.output.report) write_report_or_warn(staged, fields, written.figures, scene);
  if (flow_file.valid()) flow_file.get();
  staged.commit();
  written.files = staged.names();
  written.total_seconds = solution.record.total_seconds + clock.seconds();
  return written;
}

}  // namespace bladerow
