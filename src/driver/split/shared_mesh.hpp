#pragma once

#include <functional>
#include <vector>

#include "io/node_values.hpp"
#include "io/solution.hpp"
#include "mesh/block_plan.hpp"
#include "mesh/node_pick.hpp"
#include "src/solver/levels.hpp"

namespace bladerow {

/// A mesh of which each rank holds a slab of every row. All ranks must make each call of a gather together.
class SharedMesh {
 public:
  explicit SharedMesh(std::vector<BlockPlan> plans);

  const std::vector<BlockPlan>& plans() const { return plans_; }

  /// The whole blocks, without their points.
  Mesh outline() const;

  /// This rank's planes of a row.
  const Slab& slab(std::size_t row) const;

  /// The values at some nodes of a row, on the first rank; nothing on the others. `held` gives them at the
  /// nodes of this rank's slab.
  std::vector<double> gather(std::size_t row, const NodePick& pick, const NodeValues& held) const;

  /// Some nodes of each row as a solution of their own, whose flow is on the first rank only. `part` is this
  /// rank's. Blade edges and tips go to the first node picked at or beyond them.
  Solution gather(const Solution& part, const std::vector<NodePick>& picks) const;

 private:
  std::vector<BlockPlan> plans_;
  std::vector<std::vector<Slab>> slabs_;  ///< by row, then rank
};

/// Every node of a mesh of up to a million; of a larger one, every second, fourth or so, to leave no
/// more.
std::vector<NodePick> overview_picks(const Mesh& outline);

/// The block that some nodes of another make, without its points.
Block picked_outline(const Block& whole, const NodePick& pick);

/// Gives such a block its points.
void fill_points(Block& block, const BlockPlan& plan, const NodePick& pick);

/// Has the first rank do some work while the others wait. If it throws, they all do, and so end as one.
void on_first_rank(const std::function<void()>& work);

}  // namespace bladerow
