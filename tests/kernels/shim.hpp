#pragma once

// The names of cuda/hardware.cuh on the CPU, so that the real kernels run there. Include it before any
// kernel.
//
// A block's threads are fibers. One warp runs until all its lanes wait at a barrier before the next warp
// starts, which is as far out of step as a card may let them get. Shared memory starts as NaN.
#define BLADEROW_KERNEL_SHIM
#define BLADEROW_DEVICE inline

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <vector>

#include "cuda/hardware.cuh"

// The inner namespace keeps these launchers apart from the real ones, which the same program may hold.
namespace bladerow::cuda {
inline namespace shim {

struct Extent {
  unsigned x, y, z;
  explicit Extent(unsigned along_x = 1, unsigned along_y = 1, unsigned along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}
  unsigned count() const { return x * y * z; }
};

/// In which lanes, warps and blocks take their turns.
enum class Order { forwards, backwards };

using Graph = std::vector<std::function<void()>>;

struct Queue {
  int multiprocessors = 132;
  std::size_t shared_bytes = 227 << 10;
  Order order = Order::forwards;
  int dropped_barrier = 0;   ///< a planted fault: each thread runs through its barrier of this number, from 1
  Graph* capture = nullptr;  ///< if there is one, work goes here and is not done

  void submit(const std::function<void()>& work) const {
    capture != nullptr ? capture->push_back(work) : work();
  }
};

Extent thread_index();
Extent block_index();
Extent block_extent();
void barrier();
inline void ask_for(const void* /*first*/, unsigned /*bytes*/) {}
void* shared_bytes();
double shuffle(double value, int distance);

template <class T>
T* shared_memory() {
  return static_cast<T*>(shared_bytes());
}
template <class T>
T from_lane_before(T value) {
  return static_cast<T>(shuffle(value, -1));
}
template <class T>
T from_lane_after(T value, int distance = 1) {
  return static_cast<T>(shuffle(value, distance));
}

/// Throws std::logic_error if only some of a warp reaches a shuffle, or only some of a block a barrier.
void run_blocks(const Queue& queue, Extent blocks, Extent threads, std::size_t shared,
                const std::function<void()>& kernel);

template <class Kernel>
void launch(const Queue& queue, Extent blocks, Extent threads, std::size_t shared, const Kernel& kernel) {
  if (threads.count() > Kernel::most_threads || shared > queue.shared_bytes || blocks.count() == 0) {
    throw std::logic_error("a card would refuse this launch");
  }
  queue.submit([=] { run_blocks(queue, blocks, threads, shared, kernel); });
}

}  // namespace shim
}  // namespace bladerow::cuda
