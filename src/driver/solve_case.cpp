#include "src/driver/solve_case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>
#include <unistd.h>

#include <fstream>

#include "cuda/device.hpp"
#include "mesh/errors.hpp"
#include "physics/grid.hpp"
#include "src/backends/backends.hpp"
#include "src/driver/backend_names.hpp"
#include "src/driver/run_case.hpp"
#include "src/solver/march.hpp"
#include "src/solver/ranks.hpp"

namespace bladerow {
namespace {

cuda::DeviceInfo gpu() {
#ifdef BLADEROW_HAS_CUDA
  cuda::set_local_rank(ranks::local_rank());
  return cuda::device_info();
#else
  return {false, "this build has no CUDA backend"};
#endif
}

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name") && line.find(": ") != std::string::npos)
      return line.substr(line.find(": ") + 2);
  }
  return "CPU";
}

/// The machine's memory, or its control group's share if that is less.
double host_bytes() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(getpagesize());
  for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (double limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

}  // namespace

BackendChoice choose_backend(const BackendOptions& options) {
  if (options.tile && !cuda::usable_tile(*options.tile)) {
    throw InputError(
        fmt::format("--tile {}: the first two sizes must each be at least 5, with a product of at most 256.",
                    fmt::join(*options.tile, "x")));
  }
  BackendChoice choice{options.kind, Precision::single, "", "as asked"};
  if (options.kind == BackendKind::cuda && !gpu().usable) {
    throw InputError(
        fmt::format("The backend cuda needs a usable GPU: {}. Ask for cpu or auto instead.", gpu().name));
  }
  if (options.kind == BackendKind::automatic) {
    choice.kind = gpu().usable ? BackendKind::cuda : BackendKind::cpu;
    choice.reason = gpu().usable ? "a usable GPU is present" : "no usable GPU: " + gpu().name;
  }
  choice.precision = options.precision.value_or(choice.kind == BackendKind::reference ? Precision::double_
                                                                                      : Precision::single);
  static const std::string processor = processor_name();
  const int threads = options.threads.value_or(omp_get_max_threads());
  choice.device = choice.kind == BackendKind::cuda  ? gpu().name
                  : choice.kind == BackendKind::cpu ? fmt::format("{}, {} thread{}, {}", processor, threads,
                                                                  threads == 1 ? "" : "s", cpu_vectors())
                                                    : processor + ", 1 thread";
  return choice;
}

MemoryNeed memory_needed(const Case& setup, const BackendChoice& choice, const BackendOptions& options) {
  const bool classic = setup.solver.scheme == Scheme::classic;
  const bool staged = choice.kind == BackendKind::reference ||
                      (choice.kind == BackendKind::cuda &&
                       options.kernels.value_or(classic ? Kernels::split : Kernels::fused) == Kernels::split);
  double solver = 0;
  double points = 0;
  for (const RowInput& row : setup.rows) {
    // Two states, the history, a weight, three faces and three edges; coarse levels add a forcing and a
    // start.
    const double coarse = classic || setup.solver.levels == 1 ? 0 : (row.nodes.nk > 1 ? 0.22 : 0.7);
    const double reals = 28 + (row.speed != 0 ? 1 : 0) + 39 * coarse + (classic ? 5 : 0) + (staged ? 26 : 0);
    solver += reals * static_cast<double>(Layout(row.nodes).entries()) *
              (choice.precision == Precision::single ? 4 : 8);
    points += static_cast<double>(row.nodes.nodes());
  }
  // At the end the host holds the mesh, the flow, and the state and history for a restart, in double
  // precision.
  const double host = points * 8 * (3 + 5 + (classic || setup.solver.levels == 1 ? 15 : 5) + 1);
  if (choice.kind == BackendKind::cuda)
    return {static_cast<std::size_t>(host), static_cast<std::size_t>(solver)};
  return {static_cast<std::size_t>(host + solver), 0};
}

void require_memory(const Case& setup, const BackendChoice& choice, const BackendOptions& options,
                    int shared_by) {
  const MemoryNeed need = memory_needed(setup, choice, options);
  const auto require = [&](std::size_t bytes, double available, const char* kind) {
    const double needed = static_cast<double>(bytes) / shared_by;
    if (needed <= available) return;
    throw InputError(
        fmt::format("{}: {} nodes need {:.1f} GB of {} memory, and {:.1f} GB is there. Use fewer nodes, or "
                    "share the mesh among "
                    "more machines with mpirun.",
                    setup.where("mesh.nodes"), node_count(setup), needed / 1e9, kind, available / 1e9));
  };
  require(need.host, host_bytes() / (shared_by > 1 ? ranks::local_size() : 1), "host");
#ifdef BLADEROW_HAS_CUDA
  if (need.device > 0) require(need.device, static_cast<double>(cuda::free_device_bytes()), "GPU");
#endif
}

std::unique_ptr<Backend> make_backend(const Problem& problem, const BackendChoice& choice,
                                      [[maybe_unused]] const BackendOptions& options) {
  const bool double_precision = choice.precision == Precision::double_;
#ifdef BLADEROW_HAS_CUDA
  if (choice.kind == BackendKind::cuda) {
    const bool split_by_default = problem.setup->solver.scheme == Scheme::classic || options.tile;
    cuda::KernelChoice kernels;
    if (options.kernels ? options.kernels == Kernels::split : split_by_default)
      kernels.set = cuda::KernelChoice::Set::split;
    kernels.tile = options.tile.value_or(kernels.tile);
    return make_cuda_backend(problem, double_precision, kernels);
  }
#endif
  return choice.kind == BackendKind::reference ? make_reference_backend(problem, double_precision)
                                               : make_cpu_backend(problem, double_precision);
}

namespace {

void solve(Solution& solution, const std::vector<RowMesh>& rows, const BackendOptions& options,
           const SolveControl& control, int rank, int ranks) {
  const ThreadLimit limit(options.threads);
  const BackendChoice choice = choose_backend(options);
  solution.record.backend = backend_name(choice.kind);
  solution.record.device = choice.device;
  solution.record.precision = precision_name(choice.precision);
  const FirstGuess guess(solution.setup, rows);
  const Problem problem = make_problem(solution.setup, rows, guess, rank, ranks);
  march(problem, guess, *make_backend(problem, choice, options), control, solution);
}

}  // namespace

Solution solve_case(const Case& setup, Mesh mesh, const BackendOptions& options,
                    const SolveControl& control) {
  Solution solution{setup, std::move(mesh)};
  std::vector<RowMesh> rows;
  for (const Block& block : solution.mesh) rows.push_back(row_mesh(block));
  solve(solution, rows, options, control, 0, 1);
  return solution;
}

Slab rank_slab(const BlockPlan& plan, int rank, int ranks) {
  const std::vector<RowMesh> rows{{plan.frame, {}}};
  return make_levels(rows, 1)[0][0].slab(rank, ranks);
}

void require_planes_for_ranks(const Case& setup) {
  int fewest = std::numeric_limits<int>::max();
  for (const RowInput& row : setup.rows) fewest = std::min(fewest, row.nodes.ni);
  if (fewest >= 2 * ranks::size()) return;
  throw InputError(fmt::format("{}: {} axial nodes are too few for {} ranks. Use at most {} ranks.",
                               setup.where("mesh.nodes"), fewest, ranks::size(), fewest / 2));
}

Solution solve_slabs(const Case& setup, const std::vector<BlockPlan>& plans, const BackendOptions& options,
                     const SolveControl& control) {
  require_planes_for_ranks(setup);
  Solution solution{setup};
  std::vector<RowMesh> rows;
  for (const BlockPlan& plan : plans) {
    rows.push_back({plan.frame, [&plan](int i, int j, int k) { return plan.point(i, j, k); }});
    const Slab slab = rank_slab(plan, ranks::rank(), ranks::size());
    solution.mesh.push_back(fill_block(plan, slab.begin, slab.held()));
  }
  solve(solution, rows, options, control, ranks::rank(), ranks::size());
  return solution;
}

}  // namespace bladerow
