#include "src/driver/sharing.hpp"

#include <algorithm>

#include "mesh/errors.hpp"
#include "src/solver/ranks.hpp"

namespace bladerow {

std::vector<RowMesh> Sharing::rows(const Mesh& held) const {
  if (alone()) return row_meshes(held);
  std::vector<RowMesh> whole;
  for (const BlockPlan& plan : plans)
    whole.push_back({plan.frame, std::bind_front(&BlockPlan::point, &plan)});
  return whole;
}

Mesh Sharing::outline(const Mesh& held) const {
  Mesh mesh;
  for (const RowMesh& row : rows(held)) mesh.push_back(row.frame);
  return mesh;
}

Slab Sharing::slab(const Block& whole, int of_rank) const {
  const RowMesh row{{whole.shape}};
  return LevelRow{&row, NodePick::all(whole.shape).along}.slab(of_rank, size);
}

int Sharing::largest(int value) const { return alone() ? value : ranks::largest(value); }

void Sharing::on_first_rank(const std::function<void()>& work) const {
  enum Outcome { fine, bad_input, other_fault };
  try {
    if (rank == 0) work();
  } catch (const InputError&) {
    largest(bad_input);
    throw;
  } catch (...) {
    largest(other_fault);
    throw;
  }
  // Only the first rank's message is shown.
  const int outcome = largest(fine);
  if (outcome == bad_input) throw InputError("the first rank refused the input");
  if (outcome == other_fault) throw MachineError("the first rank failed");
}

std::vector<double> Sharing::gather(std::size_t row, const NodePick& pick, const NodeValues& held) const {
  const Block& whole = plans[row].frame;
  const Shape shape = pick.shape();
  const int lines = shape.nj * shape.nk;
  const Slab own = slab(whole, rank);
  const Shape held_shape{own.held(), whole.shape.nj, whole.shape.nk};
  std::vector<double> values(rank == 0 ? shape.nodes() : 0);
  for (int owner = rank; owner < (rank == 0 ? size : rank + 1); ++owner) {
    const Slab owned = slab(whole, owner);
    const int first = pick.place(0, owned.own_begin);
    const int count = pick.place(0, owned.own_end) - first;
    std::vector<double> share(static_cast<std::size_t>(count) * lines);
    if (owner == rank) {
#pragma omp parallel for if (share.size() > 20000)
      for (std::size_t node = 0; node < share.size(); ++node) {
        const auto [i, j, k] = Shape{count, shape.nj, shape.nk}.indices(node);
        share[node] =
            held(held_shape.index(pick.along[0][first + i] - own.begin, pick.along[1][j], pick.along[2][k]));
      }
    }
    if (owner != 0) {
      ranks::wait(ranks::post({{owner - rank, rank != 0, share.data(), share.size() * sizeof(double)}}));
    }
    for (std::ptrdiff_t line = 0; rank == 0 && line < lines; ++line) {
      std::copy_n(share.begin() + line * count, count, values.begin() + line * shape.ni + first);
    }
  }
  return values;
}

std::shared_ptr<const Solution> Sharing::gather(const Solution& part, const std::vector<NodePick>& picks,
                                                To to) const {
  if (alone()) return {&part, [](const Solution*) {}};
  Mesh mesh;
  for (const RowMesh& row : rows(part.mesh)) {
    mesh.push_back(rank == 0 || to == To::all_ranks ? picked_block(row, picks[mesh.size()]) : Block());
  }
  return std::make_shared<Solution>(
      on_other_nodes(part, std::move(mesh), [&](std::size_t row, const auto& held) {
        std::vector<double> values = gather(row, picks[row], [&](std::size_t node) { return held[node]; });
        if (to == To::first_rank) return values;
        values.resize(picks[row].shape().nodes());  // with zeros, on the other ranks
        ranks::sum(values.data(), static_cast<int>(values.size()));
        return values;
      }));
}

Block picked_block(const RowMesh& row, const NodePick& pick) {
  Block block = LevelRow{&row, pick.along, pick.blade(row.frame.blade)}.block(0, pick.shape().ni);
  if (row.frame.sections.empty()) return block;
  for (const int k : pick.along[2]) block.sections.push_back(row.frame.sections[k]);
  return block;
}

Solution on_other_nodes(const Solution& from, Mesh mesh, const MakeArray& make) {
  Solution to{from.setup, std::move(mesh), std::vector<BlockFlow>(from.flow.size()), from.record};
  for (std::size_t row = 0; row < from.flow.size(); ++row) {
    for (std::size_t n = 0; n < from.flow[row].size(); ++n) to.flow[row][n] = make(row, from.flow[row][n]);
  }
  for (const NodeArrays& arrays : from.extra) {
    const std::size_t row = to.extra.size();
    NodeArrays& made = to.extra.emplace_back();
    for (const auto& [name, values] : arrays) made[name] = make(row, values);
  }
  return to;
}

}  // namespace bladerow
