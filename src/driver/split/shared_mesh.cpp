#include "src/driver/split/shared_mesh.hpp"

#include <algorithm>

#include "mesh/errors.hpp"
#include "src/driver/solve_case.hpp"
#include "src/solver/ranks.hpp"

namespace bladerow {
namespace {

constexpr std::size_t most_overview_nodes = 1'000'000;

int place_among(const std::vector<int>& indices, int index) {
  return static_cast<int>(std::ranges::lower_bound(indices, index) - indices.begin());
}

/// What one rank gives to a gather.
struct Share {
  int first = 0;  ///< among the i that were picked
  Shape shape;
  std::vector<double> values;

  Share(const NodePick& pick, const Slab& slab)
      : first(place_among(pick.along[0], slab.own_begin)), shape(pick.shape()) {
    shape.ni = place_among(pick.along[0], slab.own_end) - first;
    values.resize(shape.nodes());
  }
  ranks::Parcel parcel(int other, bool send) {
    return {other, send, values.data(), values.size() * sizeof(double)};
  }
};

}  // namespace

SharedMesh::SharedMesh(std::vector<BlockPlan> plans) : plans_(std::move(plans)), slabs_(plans_.size()) {
  for (std::size_t row = 0; row < plans_.size(); ++row) {
    for (int rank = 0; rank < ranks::size(); ++rank) {
      slabs_[row].push_back(rank_slab(plans_[row], rank, ranks::size()));
    }
  }
}

Mesh SharedMesh::outline() const {
  Mesh mesh;
  for (const BlockPlan& plan : plans_) mesh.push_back(plan.frame);
  return mesh;
}

const Slab& SharedMesh::slab(std::size_t row) const { return slabs_[row][ranks::rank()]; }

std::vector<double> SharedMesh::gather(std::size_t row, const NodePick& pick, const NodeValues& held) const {
  const Slab& own = slab(row);
  const Shape held_shape{own.held(), plans_[row].frame.shape.nj, plans_[row].frame.shape.nk};
  std::vector<Share> shares{Share(pick, own)};
  Share& mine = shares.front();
#pragma omp parallel for collapse(2) if (mine.values.size() > 20000)
  for (int k = 0; k < mine.shape.nk; ++k) {
    for (int j = 0; j < mine.shape.nj; ++j) {
      for (int i = 0; i < mine.shape.ni; ++i) {
        mine.values[mine.shape.index(i, j, k)] = held(
            held_shape.index(pick.along[0][mine.first + i] - own.begin, pick.along[1][j], pick.along[2][k]));
      }
    }
  }
  if (ranks::rank() != 0) {
    ranks::wait(ranks::post({mine.parcel(0, true)}));
    return {};
  }

  std::vector<ranks::Parcel> parcels;
  shares.reserve(ranks::size());
  for (int rank = 1; rank < ranks::size(); ++rank) {
    parcels.push_back(shares.emplace_back(pick, slabs_[row][rank]).parcel(rank, false));
  }
  ranks::wait(ranks::post(parcels));
  const Shape shape = pick.shape();
  std::vector<double> values(shape.nodes());
  for (const Share& share : shares) {
    for (std::size_t line = 0; line < shape.nodes() / shape.ni; ++line) {
      std::copy_n(share.values.data() + line * share.shape.ni, share.shape.ni,
                  values.data() + line * shape.ni + share.first);
    }
  }
  return values;
}

Solution SharedMesh::gather(const Solution& part, const std::vector<NodePick>& picks) const {
  Solution picked{part.setup, {}, std::vector<BlockFlow>(plans_.size()), part.record};
  for (std::size_t row = 0; row < plans_.size(); ++row) {
    picked.mesh.push_back(picked_outline(plans_[row].frame, picks[row]));
    for (std::size_t variable = 0; variable < picked.flow[row].size(); ++variable) {
      picked.flow[row][variable] =
          gather(row, picks[row], [&](std::size_t node) { return part.flow[row][variable][node]; });
    }
    if (ranks::rank() == 0) fill_points(picked.mesh[row], plans_[row], picks[row]);
  }
  return picked;
}

void fill_points(Block& block, const BlockPlan& plan, const NodePick& pick) {
  block.points.clear();
  block.points.reserve(block.shape.nodes());
  for (const int k : pick.along[2]) {
    for (const int j : pick.along[1]) {
      for (const int i : pick.along[0]) block.points.push_back(plan.point(i, j, k));
    }
  }
}

std::vector<NodePick> overview_picks(const Mesh& outline) {
  constexpr int most_levels = 16;
  std::vector<RowMesh> rows;
  // An outline has no points. As a lattice of cubes it is thinned evenly.
  const auto lattice = [](int i, int j, int k) { return Vec3{1.0 * i, 1.0 * j, 1.0 * k}; };
  for (const Block& block : outline) rows.push_back({block, lattice});
  const std::vector<Level> levels = make_levels(rows, most_levels);
  const auto level = std::find_if(levels.begin(), levels.end() - 1,
                                  [](const Level& one) { return node_count(one) <= most_overview_nodes; });
  std::vector<NodePick> picks;
  for (const LevelRow& row : *level) picks.push_back({row.nodes});
  return picks;
}

Block picked_outline(const Block& whole, const NodePick& pick) {
  Block block{pick.shape(), {}, {}, whole.annular, whole.pitch, whole.speed};
  block.blade = {place_among(pick.along[0], whole.blade.leading),
                 place_among(pick.along[0], whole.blade.trailing),
                 place_among(pick.along[2], whole.blade.tip)};
  if (whole.sections.empty()) return block;
  for (const int k : pick.along[2]) block.sections.push_back(whole.sections[k]);
  return block;
}

void on_first_rank(const std::function<void()>& work) {
  enum Outcome { fine, bad_input, other_fault };
  try {
    if (ranks::rank() == 0) work();
  } catch (const InputError&) {
    ranks::largest(bad_input);
    throw;
  } catch (...) {
    ranks::largest(other_fault);
    throw;
  }
  // Only the first rank's message is shown.
  const int outcome = ranks::largest(fine);
  if (outcome == bad_input) throw InputError("the first rank refused the input");
  if (outcome == other_fault) throw MachineError("the first rank failed");
}

}  // namespace bladerow
