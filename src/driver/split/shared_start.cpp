#include "src/driver/split/shared_start.hpp"

#include <algorithm>

#include "io/cgns/solution_reader.hpp"
#include "src/driver/restart.hpp"
#include "src/driver/transfer_flow.hpp"
#include "src/solver/ranks.hpp"
#include "src/solver/stored_state.hpp"

namespace bladerow {
namespace {

/// This rank's slabs as they were stored, or nothing unless all ranks find them to be of the case's own mesh.
std::optional<Solution> stored_slabs(const std::filesystem::path& file, const Mesh& stored,
                                     const SharedMesh& mesh, const Mesh& slabs) {
  if (!same_mesh(stored, mesh.outline())) return std::nullopt;
  std::vector<NodePick> picks;
  for (std::size_t row = 0; row < slabs.size(); ++row) {
    picks.push_back(NodePick::all(stored[row].shape).with(0, mesh.slab(row).begin, mesh.slab(row).end));
  }
  Solution part = read_picked(file, picks, row_of_node_array);
  for (std::size_t row = 0; row < slabs.size(); ++row) part.mesh[row].blade = slabs[row].blade;
  if (ranks::largest(same_mesh(part.mesh, slabs) ? 0 : 1) != 0) return std::nullopt;
  return part;
}

/// An overview of the stored flow is enough for a first guess, and keeps the memory that it takes small.
Solution interpolated(const std::filesystem::path& file, const Mesh& stored, const SharedMesh& mesh,
                      const Mesh& slabs) {
  const std::vector<NodePick> picks = overview_picks(stored);
  Solution start = read_picked(file, picks, {});
  require_usable(start, file);
  for (std::size_t row = 0; row < slabs.size(); ++row) {
    Block from = picked_outline(stored[row], picks[row]);
    from.points = std::move(start.mesh[row].points);
    start.flow[row] =
        transfer_flow(from, start.flow[row], mesh.plans()[row], mesh.slab(row).begin, slabs[row]);
  }
  start.mesh = slabs;
  return start;
}

}  // namespace

Solution read_shared_start(const std::filesystem::path& file, const Case& setup, const SharedMesh& mesh,
                           std::vector<std::string>& notes) {
  const Solution stored = read_outline(file);
  require_usable(stored, file);
  require_same_rows(stored.mesh, mesh.outline());
  notes.push_back(restart_note(stored.record, file));
  Mesh slabs;
  for (std::size_t row = 0; row < stored.mesh.size(); ++row) {
    slabs.push_back(fill_block(mesh.plans()[row], mesh.slab(row).begin, mesh.slab(row).held()));
  }
  std::optional<Solution> start = stored_slabs(file, stored.mesh, mesh, slabs);
  const bool same_points = start.has_value();
  if (!same_points) start = interpolated(file, stored.mesh, mesh, slabs);
  require_usable(*start, file);
  const bool scaled = needs_fitting(*start, setup, slabs);
  if (scaled || !same_points) notes.push_back(fitting_note(stored, setup, mesh.outline(), same_points));
  return scaled ? fit_start(*start, setup, slabs) : std::move(*start);
}

}  // namespace bladerow
