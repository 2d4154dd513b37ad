#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cuda/kernel_choice.hpp"
#include "mesh/errors.hpp"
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

// Backends and precisions as users spell them. The readers throw InputError for any other word.

/// In the order of BackendKind.
inline constexpr std::array<std::string_view, 4> backend_names = {"auto", "cuda", "cpu", "reference"};

inline std::string_view backend_name(BackendKind kind) {
  return backend_names.at(static_cast<std::size_t>(kind));
}

inline std::string_view precision_name(Precision precision) {
  return precision == Precision::single ? "single" : "double";
}

inline BackendKind backend_named(const std::string& name) {
  for (std::size_t n = 0; n < backend_names.size(); ++n) {
    if (backend_names[n] == name) return static_cast<BackendKind>(n);
  }
  throw InputError("There is no backend '" + name + "'. Choose one of: auto, cuda, cpu, reference.");
}

inline Precision precision_named(const std::string& name) {
  if (name == "single") return Precision::single;
  if (name == "double") return Precision::double_;
  throw InputError("There is no precision '" + name + "'. Choose single or double.");
}

}  // namespace bladerow
