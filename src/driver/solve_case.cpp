#include "src/driver/solve_case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>

#include "cuda/device.hpp"
#include "mesh/errors.hpp"
#include "src/backends/backends.hpp"
#include "src/driver/machine.hpp"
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

}  // namespace

BackendChoice choose_backend(const BackendOptions& options, int sharers) {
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
  const std::string& processor = processor_name();
  const int threads = options.threads.value_or(omp_get_max_threads());
  choice.device = choice.kind == BackendKind::cuda  ? gpu().name
                  : choice.kind == BackendKind::cpu ? fmt::format("{}, {} thread{}, {}", processor, threads,
                                                                  threads == 1 ? "" : "s", cpu_vectors())
                                                    : processor + ", 1 thread";
  if (sharers > 1) choice.device += fmt::format(", on each of {} ranks", sharers);
  return choice;
}

cuda::KernelChoice choose_kernels(const Case& setup, const BackendOptions& options) {
  const bool split_by_default = setup.solver.scheme == Scheme::classic || options.tile;
  if (setup.viscous() &&
      options.kernels.value_or(split_by_default ? Kernels::split : Kernels::fused) == Kernels::split) {
    throw InputError(
        fmt::format("{}: the split kernels are the paper's inviscid method. Leave out --kernels split and "
                    "--tile, or set `flow: euler`.",
                    setup.where("flow")));
  }
  cuda::KernelChoice kernels{options.kernels.value_or(split_by_default ? Kernels::split : Kernels::fused)};
  kernels.tile = options.tile.value_or(kernels.tile);
  return kernels;
}

std::unique_ptr<Backend> make_backend(const Problem& problem, const BackendChoice& choice,
                                      [[maybe_unused]] const BackendOptions& options) {
  const bool double_precision = choice.precision == Precision::double_;
#ifdef BLADEROW_HAS_CUDA
  if (choice.kind == BackendKind::cuda) {
    return make_cuda_backend(problem, double_precision, choose_kernels(*problem.setup, options));
  }
#endif
  return choice.kind == BackendKind::reference ? make_reference_backend(problem, double_precision)
                                               : make_cpu_backend(problem, double_precision);
}

Solution solve_case(const Case& setup, Mesh mesh, const BackendOptions& options, const SolveControl& control,
                    const Sharing& sharing) {
  const ThreadLimit limit(options.threads);
  const BackendChoice choice = choose_backend(options, sharing.size);
  Solution solution{setup, std::move(mesh)};
  solution.record.backend = backend_name(choice.kind);
  solution.record.device = choice.device;
  solution.record.precision = precision_name(choice.precision);
  const std::vector<RowMesh> rows = sharing.rows(solution.mesh);
  const FirstGuess guess(solution.setup, rows);
  const Problem problem = make_problem(solution.setup, rows, guess, sharing.rank, sharing.size);
  march(problem, guess, *make_backend(problem, choice, options), control, solution);
  if (!sharing.alone()) solution.record.settings["ranks"] = sharing.size;
  return solution;
}

std::size_t node_count(const Case& setup) {
  std::size_t nodes = 0;
  for (const RowInput& row : setup.rows) nodes += row.nodes.nodes();
  return nodes;
}

}  // namespace bladerow
