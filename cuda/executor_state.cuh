#pragma once

#include <map>
#include <vector>

#include "cuda/executor.hpp"
#include "cuda/hardware.cuh"

namespace bladerow::cuda {

struct Executor::State {
  KernelChoice kernels;
  Queue queue;
  std::vector<void*> device_blocks;
  std::vector<void*> pinned_blocks;
  bool pooled = false;
  std::map<int, cudaGraphExec_t> graphs;
  cudaStream_t side_stream = nullptr;
  cudaEvent_t mark = nullptr;

  /// Where the later pieces of side_by_side() run.
  struct Branch {
    cudaStream_t stream = nullptr;
    cudaEvent_t start = nullptr;
    cudaEvent_t end = nullptr;
  };
  std::vector<Branch> branches;
  std::size_t branches_taken = 0;

  struct Scratch {
    void* memory = nullptr;
    std::size_t bytes = 0;
  };
  Scratch stages;
  Scratch sums;

  void* allocate(std::size_t bytes, cudaStream_t stream);

  /// At least this much. It may be called while a graph is being captured.
  void* grow(Scratch& scratch, std::size_t bytes);

  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State();
};

}  // namespace bladerow::cuda
