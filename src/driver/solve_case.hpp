#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "cuda/kernel_choice.hpp"
#include "src/driver/sharing.hpp"
#include "src/solver/backend.hpp"
#include "src/solver/control.hpp"

namespace bladerow {

enum class BackendKind { automatic, cuda, cpu, reference };
enum class Precision { single, double_ };
using Kernels = cuda::KernelChoice::Set;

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

/// Settles `automatic`, for one of so many ranks. Throws InputError if CUDA is asked for and there is no
/// usable GPU.
BackendChoice choose_backend(const BackendOptions& options, int sharers = 1);

/// The kernels that a GPU would run.
cuda::KernelChoice choose_kernels(const Case& setup, const BackendOptions& options);

/// For callers that step a problem themselves.
std::unique_ptr<Backend> make_backend(const Problem& problem, const BackendChoice& choice,
                                      const BackendOptions& options);

/// Solves the case on its mesh, and writes nothing. Divergence is a status, not an exception; an impossible
/// operating point is an InputError. Several threads may each run a solve at once.
/// With a shared mesh, all that lies over the nodes is this rank's slabs: here, in control.start and in the
/// result.
Solution solve_case(const Case& setup, Mesh mesh, const BackendOptions& options,
                    const SolveControl& control = {}, const Sharing& sharing = {});

std::size_t node_count(const Case& setup);

}  // namespace bladerow
