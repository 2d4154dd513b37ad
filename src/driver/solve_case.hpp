#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "io/solution.hpp"
#include "mesh/block_plan.hpp"
#include "src/solver/backend.hpp"
#include "src/solver/control.hpp"

namespace bladerow {

enum class BackendKind { automatic, cuda, cpu, reference };
enum class Precision { single, double_ };
enum class Kernels { fused, split };

/// What is left out takes the backend's or the scheme's default.
struct BackendOptions {
  BackendKind kind = BackendKind::automatic;
  std::optional<Precision> precision;
  std::optional<int> threads;
  std::optional<Kernels> kernels;
  std::optional<std::array<int, 3>> tile;
};

struct BackendChoice {
  BackendKind kind = BackendKind::cpu;  ///< never automatic
  Precision precision = Precision::single;
  std::string device;
  std::string reason;
};

/// Settles `automatic`. Throws InputError if CUDA is asked for and there is no usable GPU.
BackendChoice choose_backend(const BackendOptions& options);

/// Bytes that a run needs on the host and on the device, from the case's node counts alone.
struct MemoryNeed {
  std::size_t host = 0;
  std::size_t device = 0;
};
MemoryNeed memory_needed(const Case& setup, const BackendChoice& choice, const BackendOptions& options = {});

/// Throws InputError, giving the size needed, if the run would not fit. Call it before meshing.
void require_memory(const Case& setup, const BackendChoice& choice, const BackendOptions& options = {},
                    int shared_by = 1);

/// For callers that step a problem themselves.
std::unique_ptr<Backend> make_backend(const Problem& problem, const BackendChoice& choice,
                                      const BackendOptions& options);

/// Solves the case on its mesh, and writes nothing. Divergence is a status, not an exception; an impossible
/// operating point is an InputError. Several threads may each run a solve at once.
Solution solve_case(const Case& setup, Mesh mesh, const BackendOptions& options,
                    const SolveControl& control = {});

/// Throws InputError unless each rank can own two planes of every row.
void require_planes_for_ranks(const Case& setup);

/// The planes of a row that a rank owns and holds.
Slab rank_slab(const BlockPlan& plan, int rank, int ranks);

/// The same with the mesh shared among all the ranks, which must all call it. The mesh, the flow and the
/// restart arrays over the nodes are those of the slabs that this rank holds, in the result and in
/// control.start.
Solution solve_slabs(const Case& setup, const std::vector<BlockPlan>& plans, const BackendOptions& options,
                     const SolveControl& control = {});

}  // namespace bladerow
