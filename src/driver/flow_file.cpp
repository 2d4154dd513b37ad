#include "src/driver/write_results.hpp"

#include <algorithm>
#include <optional>

#include "src/solver/ranks.hpp"
#include "src/solver/stored_state.hpp"

namespace bladerow {
namespace {

/// What the first rank gathers at a time: runs of whole layers along one axis, so contiguous in the file, and
/// none of them much more than a rank's share or a million nodes.
std::vector<NodePick> pieces(const Shape& shape, std::size_t axis, const Sharing& sharing) {
  const NodePick all = NodePick::all(shape);
  if (sharing.alone()) return {all};
  const auto layers = static_cast<int>(all.along[axis].size());
  const auto fitting = static_cast<int>(1'000'000 / (shape.nodes() / layers));
  const int step = std::max(1, std::min(fitting, layers / sharing.size));
  std::vector<NodePick> picks;
  for (int first = 0; first < layers; first += step) {
    picks.push_back(all.with(axis, first, std::min(first + step, layers)));
  }
  return picks;
}

/// An array over a row's two ends, with the outlet's half brought from the last rank to the first.
std::vector<double> with_both_ends(std::vector<double> values, const Sharing& sharing) {
  const int last = sharing.size - 1;
  const std::size_t half = values.size() / 2;
  if (sharing.rank == 0 || sharing.rank == last) {
    ranks::wait(ranks::post(
        {{last - sharing.rank, sharing.rank == last, values.data() + half, half * sizeof(double)}}));
  }
  return values;
}

}  // namespace

void write_flow_file(const std::filesystem::path& file, const FlowFields& fields, FieldSet set,
                     const Sharing& sharing, int passages) {
  const Solution& part = fields.solution();
  const Mesh outline = sharing.outline(part.mesh);
  std::optional<cgns::Writer> writer;
  // After a failure the first rank must go on taking what the others send, so it throws only at the end.
  std::exception_ptr failure;
  const auto write = [&](const std::function<void()>& work) {
    try {
      if (sharing.rank == 0 && !failure) work();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  const auto write_restart = [&](const std::string& name, const std::vector<double>& held) {
    const std::optional<std::size_t> row = row_of_node_array(name);
    if (sharing.alone() || !row) {
      const std::vector<double> ends =
          !sharing.alone() && is_end_array(name) ? with_both_ends(held, sharing) : std::vector<double>();
      return write([&] { writer->write_restart(name, held.size(), 0, ends.empty() ? held : ends); });
    }
    const Shape shape = outline[*row].shape;
    for (const NodePick& piece : pieces(shape, 2, sharing)) {
      const std::vector<double> values =
          sharing.gather(*row, piece, [&](std::size_t node) { return held[node]; });
      write(
          [&] { writer->write_restart(name, shape.nodes(), shape.index(0, 0, piece.along[2][0]), values); });
    }
  };

  const cgns::Content content = passages > 1 ? cgns::Content::passages : cgns::Content::solution;
  write([&] { writer.emplace(file, part.setup, outline, content, passages); });
  if (content == cgns::Content::solution) {
    write([&] { writer->write_record(part.record); });
    for (const auto& [name, held] : part.restart) write_restart(name, held);
  }
  for (std::size_t row = 0; row < outline.size(); ++row) {
    const Block& block = outline[row];
    for (const StoredField& held : stored_fields(fields, row, set)) {
      for (const NodePick& piece :
           pieces(block.shape, block.left_handed() || block.two_dimensional() ? 1 : 2, sharing)) {
        StoredField field = held;
        for (std::size_t n = 0; !sharing.alone() && n < held.parts.size(); ++n) {
          field.parts[n] = [values = sharing.gather(row, piece, held.parts[n])](std::size_t node) {
            return values[node];
          };
        }
        const cgns::Box box{row, {0, piece.along[1][0], piece.along[2][0]}, piece.shape()};
        write([&] { writer->write(box, field.format, field.parts); });
      }
    }
  }
  sharing.on_first_rank([&] { failure ? std::rethrow_exception(failure) : writer->close(); });
}

}  // namespace bladerow
