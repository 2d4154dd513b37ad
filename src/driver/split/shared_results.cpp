#include "src/driver/split/shared_results.hpp"

#include <algorithm>
#include <optional>

#include "io/result_folder.hpp"
#include "src/driver/write_parts.hpp"
#include "src/post/stored_fields.hpp"
#include "src/solver/ranks.hpp"
#include "src/solver/stored_state.hpp"

namespace bladerow {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_piece_nodes = 1'000'000;

/// Runs of whole layers along one axis, none of them much more than a rank's share.
std::vector<NodePick> pieces(const Shape& shape, std::size_t axis) {
  const NodePick all = NodePick::all(shape);
  const auto layers = static_cast<int>(all.along[axis].size());
  const auto fitting = static_cast<int>(most_piece_nodes / (shape.nodes() / layers));
  const int step = std::max(1, std::min(fitting, layers / ranks::size()));
  std::vector<NodePick> picks;
  for (int first = 0; first < layers; first += step) {
    picks.push_back(all.with(axis, first, std::min(first + step, layers)));
  }
  return picks;
}

/// The first and last layers of each row along one axis.
std::vector<NodePick> faces(const Mesh& outline, std::size_t axis) {
  std::vector<NodePick> picks;
  for (const Block& block : outline) {
    std::vector<int>& indices = picks.emplace_back(NodePick::all(block.shape)).along[axis];
    indices = {0, indices.back()};
  }
  return picks;
}

/// Each row's inlet and outlet planes, on every rank.
Solution shared_ends(const SharedMesh& mesh, const Solution& part) {
  const std::vector<NodePick> picks = faces(mesh.outline(), 0);
  Solution ends = mesh.gather(part, picks);
  for (std::size_t row = 0; row < picks.size(); ++row) {
    if (ranks::rank() != 0) fill_points(ends.mesh[row], mesh.plans()[row], picks[row]);
    for (std::vector<double>& values : ends.flow[row]) {
      values.resize(picks[row].shape().nodes());  // with zeros, on the other ranks
      ranks::sum(values.data(), static_cast<int>(values.size()));
    }
  }
  return ends;
}

/// The first rank gathers each array in pieces that are contiguous in the file, and writes them as they come.
class SharedFile {
 public:
  SharedFile(const SharedMesh& mesh, const Solution& part)
      : mesh_(mesh), part_(part), outline_(mesh.outline()) {}

  void write(const std::function<fs::path()>& place, const FlowFields& fields, FieldSet set) {
    on_first_rank([&] {
      writer_.emplace(place(), part_.setup, outline_, cgns::Content::solution);
      writer_->write_record(part_.record);
    });
    for (const auto& [name, values] : part_.restart) write_restart(name, values);
    for (std::size_t row = 0; row < outline_.size(); ++row) {
      for (const StoredField& field : stored_fields(fields, row, set)) write_field(row, field);
    }
    on_first_rank([&] {
      if (failure_) std::rethrow_exception(failure_);
      writer_->close();
    });
  }

 private:
  /// After a failure the first rank must go on taking what the others send, so it throws only at the end.
  void attempt(const std::function<void()>& work) {
    try {
      if (writer_ && !failure_) work();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  void write_field(std::size_t row, const StoredField& field) {
    const Block& block = outline_[row];
    const bool vector = field.parts.size() > 1;
    const std::size_t slowest = block.annular || block.two_dimensional() ? 1 : 2;
    for (std::size_t axis = 0; axis < field.parts.size() - (vector && block.two_dimensional() ? 1 : 0);
         ++axis) {
      cgns::FieldFormat format = field.format;
      if (vector) format.name += "XYZ"[axis];
      for (const NodePick& piece : pieces(block.shape, slowest)) {
        const std::vector<double> values = mesh_.gather(row, piece, field.parts[axis]);
        attempt([&] {
          writer_->write_scalar({row, {0, piece.along[1][0], piece.along[2][0]}, piece.shape()}, format,
                                [&](std::size_t node) { return values[node]; });
        });
      }
    }
  }

  void write_restart(const std::string& name, const std::vector<double>& held) {
    if (const std::optional<std::size_t> row = row_of_node_array(name)) {
      const Shape shape = outline_[*row].shape;
      for (const NodePick& piece : pieces(shape, 2)) {
        const std::vector<double> values =
            mesh_.gather(*row, piece, [&](std::size_t node) { return held[node]; });
        attempt([&] {
          writer_->write_restart(name, shape.nodes(), shape.index(0, 0, piece.along[2][0]), values);
        });
      }
      return;
    }
    std::vector<double> values = held;
    const int last = ranks::size() - 1;
    if (is_end_array(name) && last > 0 && (ranks::rank() == 0 || ranks::rank() == last)) {
      const std::size_t half = values.size() / 2;
      ranks::wait(ranks::post(
          {{last - ranks::rank(), ranks::rank() == last, values.data() + half, half * sizeof(double)}}));
    }
    attempt([&] { writer_->write_restart(name, values.size(), 0, values); });
  }

  const SharedMesh& mesh_;
  const Solution& part_;
  Mesh outline_;
  std::optional<cgns::Writer> writer_;
  std::exception_ptr failure_;
};

void write_alone(const SharedMesh& mesh, const Solution& part, const fs::path& folder, const char* name) {
  std::optional<StagedFiles> staged;
  SharedFile(mesh, part)
      .write([&] { return staged.emplace(folder).add(name); }, FlowFields(part), FieldSet::basic);
  on_first_rank([&] { staged->commit(); });
}

}  // namespace

WrittenResults write_shared_results(const SharedMesh& mesh, const Solution& part, const fs::path& folder) {
  const Stopwatch clock;
  if (part.record.status == Status::diverged) {
    write_alone(mesh, part, folder, result_file::diverged);
    return {{}, {result_file::diverged}, {}, part.record.total_seconds + clock.seconds()};
  }

  std::optional<StagedFiles> staged;
  on_first_rank([&] { staged.emplace(folder); });
  const Processor processor = processor_of(part.record);
  const Solution ends = shared_ends(mesh, part);
  if (stores_flow(part)) {
    SharedFile(mesh, part)
        .write([&] { return staged->add(result_file::solution); }, FlowFields(part, processor, &ends),
               FieldSet::all);
  }

  const Solution outline{part.setup, mesh.outline(), {}, part.record};
  const Solution walls = mesh.gather(part, faces(outline.mesh, 1));
  const bool draws = part.setup.output.fields || part.setup.output.report;
  const Solution overview = draws ? mesh.gather(part, overview_picks(outline.mesh)) : outline;
  WrittenResults written;
  on_first_rank([&] {
    written = finish_results(*staged, {outline, {ends, walls}, FlowFields(overview, processor)}, {}, clock);
  });
  return written;
}

void write_shared_checkpoint(const SharedMesh& mesh, const Solution& part, const fs::path& folder) {
  write_alone(mesh, part, folder, result_file::checkpoint);
}

}  // namespace bladerow
