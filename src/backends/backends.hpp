#pragma once

#include <array>
#include <memory>
#include <string>

#include "cuda/kernel_choice.hpp"
#include "src/solver/backend.hpp"

// The problem must outlive its backend.
namespace bladerow {

/// With fewer nodes of a row on each rank, the cpu backend takes a step in one piece.
inline constexpr std::size_t cpu_nodes_to_overlap = 50'000;

std::unique_ptr<Backend> make_reference_backend(const Problem& problem, bool double_precision);

/// Uses as many threads as OpenMP offers the calling thread.
std::unique_ptr<Backend> make_cpu_backend(const Problem& problem, bool double_precision);

/// "AVX-512", "AVX2" or "baseline": the widest that this processor has and BLADEROW_VECTORS allows.
std::string cpu_vectors();

/// Only in a build with CUDA.
std::unique_ptr<Backend> make_cuda_backend(const Problem& problem, bool double_precision,
                                           const cuda::KernelChoice& kernels);

}  // namespace bladerow
