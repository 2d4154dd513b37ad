#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "io/node_values.hpp"
#include "io/solution.hpp"
#include "mesh/block_plan.hpp"
#include "mesh/node_pick.hpp"
#include "src/solver/levels.hpp"

namespace bladerow {

/// How a mesh is shared among ranks, each of which holds a slab of every row. All of them must make each call
/// that talks together. By default this process holds the whole mesh, copies nothing and never talks.
struct Sharing {
  int rank = 0;
  int size = 1;
  std::vector<BlockPlan> plans;  ///< of the whole rows, if they are shared

  bool alone() const { return size == 1; }

  /// The whole rows of which this rank holds these slabs, and their blocks without any points.
  std::vector<RowMesh> rows(const Mesh& held) const;
  Mesh outline(const Mesh& held) const;

  /// The planes that a rank has of a whole row.
  Slab slab(const Block& whole, int of_rank) const;

  int largest(int value) const;

  /// Has the first rank do some work while the others wait. If it throws, they all do, and so end as one.
  void on_first_rank(const std::function<void()>& work) const;

  /// The values at some nodes of a shared row, on the first rank. `held` gives them on this rank's slab.
  std::vector<double> gather(std::size_t row, const NodePick& pick, const NodeValues& held) const;

  /// A solution with at least the nodes picked from each row, whose flow is on the first rank or on all.
  /// Alone, that is `part` itself.
  enum class To { first_rank, all_ranks };
  std::shared_ptr<const Solution> gather(const Solution& part, const std::vector<NodePick>& picks,
                                         To to = To::first_rank) const;
};

/// The block that some nodes of a row make.
Block picked_block(const RowMesh& row, const NodePick& pick);

/// A solution on other nodes, without its restart data. This is the one list of the arrays that lie over a
/// row's nodes: each becomes make(row, values).
using MakeArray = std::function<std::vector<double>(std::size_t row, const std::vector<double>& values)>;
Solution on_other_nodes(const Solution& from, Mesh mesh, const MakeArray& make);

}  // namespace bladerow
