#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

#include "io/solution.hpp"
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
MemoryNeed memory_needed(const Case& setup, const BackendChoice& choice);

/// Throws InputError, giving the size needed, if the run would not fit. Call it before meshing.
void require_memory(const Case& setup, const BackendChoice& choice);

/// Solves the case on its mesh, and writes nothing. Divergence is a status, not an exception; an impossible
/// operating point is an InputError. Several threads may each run a solve at once.
Solution solve_case(const Case& setup, Mesh mesh, const BackendOptions& options,
                    const SolveControl& control = {});

}  // namespace bladerow
