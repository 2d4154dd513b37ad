#include "src/driver/write_results.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <omp.h>

#include <algorithm>
#include <future>
#include <set>

#include "io/csv_writer.hpp"
#include "io/result_folder.hpp"
#include "io/summary.hpp"
#include "mesh/errors.hpp"
#include "src/driver/restart.hpp"
#include "src/driver/stopwatch.hpp"
#include "src/post/figures.hpp"
#include "src/post/report/report.hpp"
#include "src/post/scene.hpp"
#include "src/post/traverse.hpp"
#include "src/post/viscous_figures.hpp"

namespace bladerow {
namespace {

namespace fs = std::filesystem;

constexpr int most_passages = 999;

/// The most nodes of a shared mesh that the first rank gathers to draw from.
constexpr std::size_t most_overview_nodes = 1'000'000;

/// Writes a flow file, beside the caller's other work if it may use several threads and need not talk.
std::future<void> start_flow_file(const fs::path& file, const FlowFields& fields, const Sharing& sharing,
                                  int passages) {
  const int threads = omp_in_parallel() != 0 || !sharing.alone() ? 1 : omp_get_max_threads();
  return std::async(threads > 1 ? std::launch::async : std::launch::deferred, [=, &fields, &sharing] {
    if (threads > 1) omp_set_num_threads(threads / 2);
    write_flow_file(file, fields, FieldSet::all, sharing, passages);
  });
}

/// What Skin::ends needs of each row.
std::vector<NodePick> end_planes(const Solution& outline, const std::vector<RowMesh>& rows) {
  const std::vector<TraversePlace> traverses = place_traverses(
      outline.setup, outline.mesh, [&](std::size_t row, int i, int k) { return rows[row].point(i, 0, k); });
  std::vector<NodePick> picks;
  for (const RowMesh& row : rows) {
    const auto [ahead, behind] = edge_planes(row.frame, [&](int i, int k) { return row.along(i, k); });
    std::set planes = {0, ahead, behind, row.frame.bent() ? row.frame.blade.trailing : 0,
                       row.frame.shape.ni - 1};
    for (const TraversePlace& place : traverses) {
      if (place.row != picks.size()) continue;
      for (const auto& crossing : place.crossings) planes.insert({crossing.i, crossing.i + 1});
    }
    picks.push_back(NodePick::all(row.frame.shape));
    picks.back().along[0].assign(planes.begin(), planes.end());
  }
  return picks;
}

/// What Skin::walls needs.
std::vector<NodePick> pitchwise_faces(const Mesh& outline) {
  std::vector<NodePick> picks = NodePick::of_each(outline, NodePick::all);
  for (std::size_t row = 0; row < picks.size(); ++row) picks[row] = picks[row].sides(outline[row].splitters);
  return picks;
}

/// What Skin::layers needs.
std::vector<NodePick> spanwise_layers(const std::vector<RowMesh>& rows) {
  std::vector<NodePick> picks;
  for (const RowMesh& row : rows) {
    NodePick& pick = picks.emplace_back(NodePick::all(row.frame.shape));
    const int i = mid_chord(row.frame);
    pick.along[2] = layer_lines(picked_block(row, pick.with(0, i, i + 1).with(1, 0, 1)), 0);
  }
  return picks;
}

/// Every node of a small mesh; of a large one, every second, fourth or so.
std::vector<NodePick> overview(const Mesh& outline) {
  constexpr int most_levels = 16;
  std::vector<RowMesh> rows;
  // As a lattice of cubes it is thinned evenly.
  const auto lattice = [](int i, int j, int k) { return Vec3{1.0 * i, 1.0 * j, 1.0 * k}; };
  for (const Block& block : outline) rows.push_back({block, lattice});
  const std::vector<Level> levels = make_levels(rows, most_levels);
  const auto level = std::find_if(levels.begin(), levels.end() - 1,
                                  [](const Level& one) { return node_count(one) <= most_overview_nodes; });
  std::vector<NodePick> picks;
  for (const LevelRow& row : *level) picks.push_back({row.nodes});
  return picks;
}

void write_tables(StagedFiles& staged, const Skin& skin) {
  const Solution& solution = skin.ends;
  write_file(staged.add(result_file::surface), {surface_csv(surface_distributions(skin))});
  const Block& last = solution.mesh.back();
  if (!last.two_dimensional()) {
    write_file(staged.add(result_file::span),
               {span_csv(span_profile(solution, solution.mesh.size() - 1, last.shape.ni - 1))});
  }
  for (std::size_t row = 0; row < solution.mesh.size() && solution.mesh.size() > 1 && !last.two_dimensional();
       ++row) {
    write_file(staged.add(result_file::row_span(row)),
               {span_csv(span_profile(solution, row, solution.mesh[row].shape.ni - 1))});
  }
  write_file(staged.add(result_file::history), {history_csv(solution.record.history)});
}

void write_traverses(StagedFiles& staged, const Mesh& mesh, const Figures& figures) {
  for (const TraverseFigures& traverse : figures.traverses)
    write_file(staged.add(result_file::traverse(traverse.name)),
               {traverse_csv(traverse, mesh[traverse.row])});
}

/// The report, if the case asks for it, and any drawings for ParaView, which opens the flow file `shown`.
void write_pictures(StagedFiles& staged, const FlowFields& fields, WrittenResults& written, bool drawings,
                    const fs::path& shown, int passages) {
  const bool report = fields.solution().setup.output.report;
  if (!drawings && !report) return;
  Figures& figures = written.figures;
  Scene scene = make_scene(fields);
  figures.warnings.insert(figures.warnings.end(), scene.warnings.begin(), scene.warnings.end());
  scene.warnings.insert(scene.warnings.end(), written.notes.begin(), written.notes.end());
  if (drawings) write_drawings(staged, fields.solution(), figures, scene, shown, passages);
  if (!report) return;
  // A flow that cannot be drawn must not cost the user the solution.
  std::string page;
  try {
    page = report_html(fields, figures, scene);
  } catch (const std::exception& error) {
    figures.warnings.push_back(fmt::format("there is no {}: {}", result_file::report, error.what()));
    return;
  }
  write_file(staged.add(result_file::report), {page});
}

/// Writes a flow file that belongs to no result.
void write_apart(const Solution& solution, const fs::path& folder, const char* name, const Sharing& sharing) {
  std::optional<StagedFiles> staged;
  fs::path file;
  sharing.on_first_rank([&] { file = staged.emplace(folder).add(name); });
  write_flow_file(file, FlowFields(solution), FieldSet::basic, sharing);
  sharing.on_first_rank([&] { staged->commit(); });
}

}  // namespace

void check_output(const Case& setup, const fs::path& folder) {
  check_scene_request(setup);
  require_writable(folder);
}

WrittenResults write_results(const Solution& solution, const fs::path& folder, const Sharing& sharing) {
  const Stopwatch clock;
  const RunRecord& record = solution.record;
  const OutputInput& output = solution.setup.output;
  if (record.status == Status::diverged) {
    write_apart(solution, folder, result_file::diverged, sharing);
    return {{}, {result_file::diverged}, {}, record.total_seconds + clock.seconds()};
  }
  // What the solver freed is in pieces too small for the pictures, which would otherwise add to the peak.
  if (output.report) malloc_trim(0);
  const Solution outline{solution.setup, sharing.outline(solution.mesh), {}, record};
  const auto ends =
      sharing.gather(solution, end_planes(outline, sharing.rows(solution.mesh)), Sharing::To::all_ranks);
  const auto walls = sharing.gather(solution, pitchwise_faces(outline.mesh));
  const auto layers =
      solution.extra.empty() ? walls : sharing.gather(solution, spanwise_layers(sharing.rows(solution.mesh)));
  const Processor processor = record.backend == "cuda" ? Processor::gpu : Processor::cpu;
  std::shared_ptr<const Solution> thinned;
  std::optional<FlowFields> fields(std::in_place, solution, processor, ends.get());
  std::optional<StagedFiles> staged;
  const bool stores_flow = output.fields || record.status == Status::interrupted;
  fs::path file;
  sharing.on_first_rank([&] {
    staged.emplace(folder);
    if (stores_flow) file = staged->add(result_file::solution);
  });
  std::future<void> flow_file =
      stores_flow ? start_flow_file(file, *fields, sharing, 1) : std::future<void>();

  WrittenResults written;
  if (!sharing.alone() && stores_flow) flow_file.get();
  if (!sharing.alone() && (output.fields || output.report)) {
    fields.reset();  // its gradients make room
    thinned = sharing.gather(solution, overview(outline.mesh));
    fields.emplace(*thinned, processor);
    if (node_counts_text(thinned->mesh) != node_counts_text(outline.mesh)) {
      written.notes.push_back(
          fmt::format("the pictures, streamlines and isosurfaces are drawn from {} of the nodes; `bladerow "
                      "post` draws from all",
                      node_counts_text(thinned->mesh)));
    }
  }
  sharing.on_first_rank([&] {
    written.figures = compute_figures({*ends, *walls, *layers});
    write_tables(*staged, {*ends, *walls, *layers});
    write_traverses(*staged, outline.mesh, written.figures);
    write_pictures(*staged, *fields, written, output.fields, result_file::solution, 1);
    if (flow_file.valid()) flow_file.get();
    staged->flush();

    // The summary takes its name last, so whoever waits for it finds the rest in place.
    written.total_seconds = record.total_seconds + clock.seconds();
    write_file(staged->add(result_file::summary),
               {summary_json(outline, written.figures, written.total_seconds)});
    if (const fs::path kept = commit_result(*staged, record.status == Status::converged); !kept.empty()) {
      written.notes.push_back(fmt::format("the converged result that was here is now in {}", kept.string()));
    }
    written.files = staged->names();
  });
  return written;
}

void write_checkpoint(const Solution& solution, const fs::path& folder, const Sharing& sharing) {
  write_apart(solution, folder, result_file::checkpoint, sharing);
}

void write_mesh(const Case& setup, const Mesh& mesh, const fs::path& folder) {
  StagedFiles staged(folder);
  cgns::Writer writer(staged.add(result_file::mesh), setup, mesh, cgns::Content::mesh);
  for (std::size_t row = 0; row < mesh.size(); ++row) {
    const StoredField points = coordinates(mesh[row]);
    writer.write({row, {}, mesh[row].shape}, points.format, points.parts);
  }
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
  const Sharing alone;
  std::future<void> flow_file;
  fs::path shown = fs::proximate(stored, folder);
  if (options.passages > 1) {
    shown = result_file::passages;
    flow_file = start_flow_file(staged.add(shown), fields, alone, options.passages);
  }
  write_traverses(staged, solution.mesh, written.figures);
  if (!written.figures.traverses.empty())
    write_file(staged.add(result_file::traverses), {traverses_json(written.figures)});
  write_pictures(staged, fields, written, true, shown, options.passages);
  if (flow_file.valid()) flow_file.get();
  staged.commit();
  written.files = staged.names();
  written.total_seconds = solution.record.total_seconds + clock.seconds();
  return written;
}

}  // namespace bladerow
