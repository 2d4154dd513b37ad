#include "src/driver/restart.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/cgns/solution_reader.hpp"
#include "mesh/errors.hpp"
#include "src/solver/stored_state.hpp"

namespace bladerow {
namespace {

namespace fs = std::filesystem;

/// Whether a slab's points are those of a block's planes from `first` on.
bool same_points(const Block& block, int first, const Block& slab) {
  const auto same = [](const Vec3& p, const Vec3& q) { return p.x == q.x && p.y == q.y && p.z == q.z; };
  for (std::ptrdiff_t line = 0; line < std::ptrdiff_t{slab.shape.nj} * slab.shape.nk; ++line) {
    const auto points = slab.points.begin() + line * slab.shape.ni;
    if (!std::equal(points, points + slab.shape.ni, block.points.begin() + line * block.shape.ni + first,
                    same))
      return false;
  }
  return true;
}

bool same_scale(const Case& a, const Case& b) {
  return a.gas.gamma == b.gas.gamma && a.gas.gas_constant == b.gas.gas_constant &&
         a.inlet.total_pressure == b.inlet.total_pressure &&
         a.inlet.total_temperature == b.inlet.total_temperature;
}

/// Keeps p / p01, T / T01 and the Mach number at every node.
void rescale(BlockFlow& flow, const Case& from, const Case& to) {
  const double pressure = to.inlet.total_pressure / from.inlet.total_pressure;
  const double heat = to.gas.gas_constant * to.inlet.total_temperature /
                      (from.gas.gas_constant * from.inlet.total_temperature);
  const double gammas = to.gas.gamma / from.gas.gamma;
  const double density = pressure / heat;
  const double momentum = density * std::sqrt(heat * gammas);
  const double internal = pressure * (from.gas.gamma - 1) / (to.gas.gamma - 1);
  for (std::size_t n = 0; n < flow[0].size(); ++n) {
    const Vec3 m{flow[1][n], flow[2][n], flow[3][n]};
    const double kinetic = 0.5 * dot(m, m) / flow[0][n];
    flow[4][n] = internal * (flow[4][n] - kinetic) + pressure * gammas * kinetic;
    flow[0][n] *= density;
    for (std::size_t v = 1; v <= 3; ++v) flow[v][n] *= momentum;
  }
}

bool usable(const BlockFlow& flow) {
  const auto finite = [](const std::vector<double>& values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
  };
  return std::ranges::all_of(flow, finite) && std::ranges::all_of(flow[0], [](double d) { return d > 0; });
}

fs::path restart_file(const fs::path& given) {
  std::error_code error;
  if (!fs::is_directory(given, error)) return given;
  // A missing file counts as the oldest.
  const fs::path checkpoint = given / "checkpoint.cgns";
  const fs::path solution = given / "solution.cgns";
  return fs::last_write_time(checkpoint, error) > fs::last_write_time(solution, error) ? checkpoint
                                                                                       : solution;
}

void require_same_rows(const Mesh& start, const Mesh& mesh) {
  if (start.size() == mesh.size()) return;
  throw InputError(
      fmt::format("The flow to start from has {} row(s) and the case has {}. Start from a result with as "
                  "many, or afresh.",
                  start.size(), mesh.size()));
}

/// The nodes of a stored mesh that this rank's slabs are made from.
std::vector<NodePick> nodes_needed(const fs::path& file, const Mesh& stored, const Sharing& sharing) {
  std::vector<NodePick> picks = NodePick::of_each(stored, NodePick::all);
  if (sharing.alone()) return picks;
  const Mesh lines = read_picked(file, NodePick::of_each(stored, NodePick::axial_line), {}).mesh;
  const std::vector<RowMesh> rows = sharing.rows({});
  for (std::size_t row = 0; row < rows.size(); ++row) {
    picks[row].along[0] =
        Interpolation::planes_needed(lines[row], rows[row], sharing.slab(rows[row].frame, sharing.rank));
  }
  return picks;
}

}  // namespace

Start::Start(const Solution& result, const Case& setup, const Mesh& slabs, const Sharing& sharing)
    : given_(&result) {
  require_same_rows(result.mesh, slabs);
  fit(result.mesh, NodePick::of_each(result.mesh, NodePick::all), setup, slabs, sharing);
}

Start::Start(const fs::path& stored, const Case& setup, const Mesh& slabs, const Sharing& sharing) {
  const fs::path file = restart_file(stored);
  const Mesh outline = read_outline(file).mesh;
  require_same_rows(outline, slabs);
  const std::vector<NodePick> picks = nodes_needed(file, outline, sharing);
  own_ = read_picked(file, picks, row_of_node_array);
  if (own_->record.status == Status::diverged || !std::ranges::all_of(own_->flow, usable)) {
    throw InputError(fmt::format(
        "{}: this flow had diverged, so no run can start from it. Restart from an earlier result, or afresh.",
        file.string()));
  }
  notes_.push_back(fmt::format("Restarting from step {} of {}.", own_->record.steps, file.string()));
  fit(outline, picks, setup, slabs, sharing);
}

/// The solution so far has the picked nodes of a mesh with this outline.
void Start::fit(const Mesh& outline, const std::vector<NodePick>& picks, const Case& setup, const Mesh& slabs,
                const Sharing& sharing) {
  const Solution& start = solution();
  const std::vector<RowMesh> rows = sharing.rows(slabs);
  std::vector<int> firsts;
  std::map<std::size_t, Interpolation> moved;  // the rows whose mesh differs
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Block& old = outline[row];
    const Block& whole = rows[row].frame;
    const int begin = sharing.slab(whole, sharing.rank).begin;
    firsts.push_back(picks[row].place(0, begin));
    const bool same = old.shape == whole.shape && old.blade == whole.blade && old.annular == whole.annular &&
                      old.splitters == whole.splitters &&
                      same_points(start.mesh[row], firsts[row], slabs[row]);
    if (sharing.largest(same ? 0 : 1) == 0) continue;
    moved.try_emplace(row, start.mesh[row], picks[row].place(0, mid_chord(old)), rows[row], begin,
                      slabs[row]);
  }
  const bool scaled = !same_scale(start.setup, setup);
  if (moved.empty() && !scaled && sharing.alone()) return;

  const auto on_slab = [&](std::size_t row, const std::vector<double>& values) {
    if (moved.contains(row)) return moved.at(row)(values);
    std::vector<double> slab;
    slab.reserve(slabs[row].shape.nodes());
    for (auto line = values.begin(); line < values.end(); line += start.mesh[row].shape.ni) {
      slab.insert(slab.end(), line + firsts[row], line + firsts[row] + slabs[row].shape.ni);
    }
    return slab;
  };
  Solution fitted = on_other_nodes(start, slabs, on_slab);
  fitted.setup = setup;
  for (const auto& [row, interpolation] : moved)
    interpolation.turn_momentum(start.flow[row], fitted.flow[row]);

  std::vector<std::string> done;
  const std::string before = node_counts_text(outline);
  const std::string after = node_counts_text(sharing.outline(slabs));
  if (!moved.empty()) {
    done.push_back(before != after ? fmt::format("interpolated from {} to {} nodes", before, after)
                                   : "interpolated on to the case's mesh, which differs from the stored one "
                                     "in its geometry, or in the version that made it");
  }
  if (scaled) {
    for (BlockFlow& flow : fitted.flow) rescale(flow, start.setup, setup);
    done.emplace_back("scaled to the case's gas and inlet total state");
  }
  if (done.empty()) {
    for (const auto& [name, values] : start.restart) {
      const std::optional<std::size_t> row = row_of_node_array(name);
      fitted.restart[name] = row ? on_slab(*row, values) : values;
    }
  } else {
    notes_.push_back(fmt::format("The stored flow was {}.", fmt::join(done, ", and ")));
  }
  own_ = std::move(fitted);
}

std::string node_counts_text(const Mesh& mesh) {
  std::vector<std::string> rows;
  for (const Block& block : mesh) {
    rows.push_back(fmt::format("{} x {}", block.shape.ni, block.shape.nj));
    if (!block.two_dimensional()) rows.back() += fmt::format(" x {}", block.shape.nk);
  }
  return fmt::format("{}", fmt::join(rows, " + "));
}

}  // namespace bladerow
