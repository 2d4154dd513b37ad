#include "src/driver/write_results.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <future>

#include "io/result_folder.hpp"
#include "io/result_tables.hpp"
#include "io/summary.hpp"
#include "mesh/errors.hpp"
#include "src/driver/restart.hpp"
#include "src/driver/write_parts.hpp"
#include "src/post/drawings.hpp"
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

Scene scene_with_warnings(const FlowFields& fields, Figures& figures) {
  Scene scene = make_scene(fields);
  figures.warnings.insert(figures.warnings.end(), scene.warnings.begin(), scene.warnings.end());
  return scene;
}

void write_tables(StagedFiles& staged, const Skin& skin) {
  const Solution& solution = skin.ends;
  write_file(staged.add(result_file::surface), {surface_csv(surface_distributions(skin))});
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

WrittenResults finish_results(StagedFiles& staged, const ResultParts& parts, std::future<void> flow_file,
                              const Stopwatch& clock) {
  const Solution& solution = parts.outline;
  const Solution& drawn = parts.drawn.solution();
  const RunRecord& record = solution.record;
  const OutputInput& output = solution.setup.output;
  WrittenResults written{compute_figures(parts.skin)};
  write_tables(staged, parts.skin);
  Scene scene = output.fields || output.report ? scene_with_warnings(parts.drawn, written.figures) : Scene();
  if (node_counts_text(drawn.mesh) != node_counts_text(solution.mesh)) {
    written.notes.push_back(
        fmt::format("the pictures, streamlines and isosurfaces are drawn from {} of the nodes; `bladerow "
                    "post` draws from all",
                    node_counts_text(drawn.mesh)));
    scene.warnings.push_back(written.notes.back());
  }
  if (output.fields) write_drawings(staged, drawn, written.figures, scene, result_file::solution, 1);
  if (output.report) write_report_or_warn(staged, parts.drawn, written.figures, scene);
  if (flow_file.valid()) flow_file.get();
  staged.flush();

  // The summary takes its name last, so whoever waits for it finds the rest in place.
  written.total_seconds = record.total_seconds + clock.seconds();
  write_file(staged.add(result_file::summary),
             {summary_json(solution, written.figures, written.total_seconds)});
  if (commit_result(staged, record.status == Status::converged)) {
    written.notes.push_back(fmt::format("the converged result that was here is now in {}",
                                        (staged.folder() / "previous").string()));
  }
  written.files = staged.names();
  return written;
}

WrittenResults write_results(const Solution& solution, const fs::path& folder) {
  const Stopwatch clock;
  if (solution.record.status == Status::diverged) {
    write_alone(solution, folder, result_file::diverged);
    return {{}, {result_file::diverged}, {}, solution.record.total_seconds + clock.seconds()};
  }
  const FlowFields fields(solution, processor_of(solution.record));
  StagedFiles staged(folder);
  std::future<void> flow_file;
  if (stores_flow(solution)) {
    flow_file = start_flow_file(staged.add(result_file::solution), fields, cgns::Content::solution, 1);
  }
  return finish_results(staged, {solution, {solution, solution}, fields}, std::move(flow_file), clock);
}

void write_checkpoint(const Solution& solution, const fs::path& folder) {
  write_alone(solution, folder, result_file::checkpoint);
}

void write_mesh(const Case& setup, const Mesh& mesh, const fs::path& folder) {
  StagedFiles staged(folder);
  cgns::Writer writer(staged.add(result_file::mesh), setup, mesh, cgns::Content::mesh);
  for (std::size_t row = 0; row < mesh.size(); ++row)
    write_field(writer, writer.whole(row), coordinates(mesh[row]));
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
