#include "tests/kernels/shim.hpp"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <deque>

// AddressSanitizer must be told whenever the stack changes. Without it these are null.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** saved, const void* bottom, std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* saved, const void** bottom, std::size_t* size);
}

namespace bladerow::cuda {
inline namespace shim {
namespace {

namespace context = boost::context;

struct Stack {
  const void* bottom = nullptr;
  std::size_t size = 0;
};

void leave_for(const Stack& stack, void** saved) {
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(saved, stack.bottom, stack.size);
}

/// Returns the stack that was left.
Stack arrive(void* saved) {
  Stack left;
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(saved, &left.bottom, &left.size);
  return left;
}

enum class Wait { shuffle, barrier, next_block };

/// A fiber that runs one thread of one block after another.
class Thread {
 public:
  Extent index;
  int lane = 0;
  int barriers = 0;
  int shuffles = 0;
  Wait wait = Wait::next_block;
  const std::function<void()>* kernel = nullptr;

  Thread()
      : other_(std::allocator_arg, context::preallocated(memory_.data() + memory_.size(), memory_.size(), {}),
               Borrowed{}, [this](context::fiber&& scheduler) { return serve(std::move(scheduler)); }) {}
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;

  ~Thread() {
    kernel = nullptr;
    resume();
  }

  void resume() { swap_to({memory_.data(), memory_.size()}); }

  void pause(Wait reason) {
    wait = reason;
    swap_to(scheduler_stack_);
    if (kernel == nullptr) throw Dismissed{};
  }

 private:
  struct Dismissed {};
  struct Borrowed {
    void deallocate(context::stack_context& /*unused*/) const {}
  };

  context::fiber serve(context::fiber&& scheduler) {
    other_ = std::move(scheduler);
    scheduler_stack_ = arrive(nullptr);
    try {
      for (; kernel != nullptr; pause(Wait::next_block)) (*kernel)();
    } catch (const Dismissed&) {  // after a fault, from the middle of a kernel
    }
    leave_for(scheduler_stack_, nullptr);
    return std::move(other_);
  }

  void swap_to(const Stack& stack) {
    void* saved = nullptr;
    leave_for(stack, &saved);
    other_ = std::move(other_).resume();
    arrive(saved);
  }

  /// Not a power of two, or the tops of all the stacks would compete for the same cache lines.
  std::vector<char> memory_ = std::vector<char>((96 << 10) + 320);
  Stack scheduler_stack_;
  context::fiber other_;  ///< whichever of the fiber and the scheduler is not running
};

struct alignas(16) Chunk {
  unsigned char bytes[16];
};

/// The block that is running.
struct Running {
  std::deque<Thread> threads;
  Thread* thread = nullptr;
  Extent index;
  Extent extent;
  int dropped_barrier = 0;
  std::vector<Chunk> shared;
  double lanes[2]
              [warp_lanes]{};  ///< shuffles take turns, since one lane writes the next before all have read
} running;

Extent place_in(const Extent& extent, unsigned n) {
  return Extent(n % extent.x, n / extent.x % extent.y, n / (extent.x * extent.y));
}

unsigned turn(Order order, unsigned n, unsigned count) {
  return order == Order::forwards ? n : count - 1 - n;
}

[[noreturn]] void fault(const char* what) {
  running.threads.clear();
  throw std::logic_error(what);
}

/// Runs a warp as far as its next barrier, or the end.
void run_warp(Order order, unsigned first, unsigned lanes) {
  unsigned shuffling = 0;
  do {
    shuffling = 0;
    for (unsigned n = 0; n < lanes; ++n) {
      running.thread = &running.threads[first + turn(order, n, lanes)];
      running.thread->resume();
      shuffling += running.thread->wait == Wait::shuffle ? 1 : 0;
    }
    if (shuffling != 0 && shuffling != warp_lanes) fault("only part of a warp reached a shuffle");
  } while (shuffling != 0);
}

void run_block(Order order, unsigned count) {
  const unsigned warps = pieces(count, warp_lanes);
  const auto at_barrier = [](const Thread& thread) { return thread.wait == Wait::barrier; };
  std::ptrdiff_t waiting = 0;
  do {
    for (unsigned n = 0; n < warps; ++n) {
      const unsigned first = turn(order, n, warps) * warp_lanes;
      run_warp(order, first, std::min<unsigned>(warp_lanes, count - first));
    }
    waiting = std::count_if(running.threads.begin(), running.threads.begin() + count, at_barrier);
    if (waiting != 0 && waiting != count) fault("only part of a block reached a barrier");
  } while (waiting != 0);
}

}  // namespace

Extent thread_index() { return running.thread->index; }
Extent block_index() { return running.index; }
Extent block_extent() { return running.extent; }
void* shared_bytes() { return running.shared.data(); }

void barrier() {
  if (++running.thread->barriers != running.dropped_barrier) running.thread->pause(Wait::barrier);
}

double shuffle(double value, int distance) {
  Thread& me = *running.thread;
  double* lanes = running.lanes[me.shuffles++ % 2];
  lanes[me.lane] = value;
  me.pause(Wait::shuffle);
  const int source = me.lane + distance;
  return source >= 0 && source < warp_lanes ? lanes[source] : value;
}

void run_blocks(const Queue& queue, Extent blocks, Extent threads, std::size_t shared,
                const std::function<void()>& kernel) {
  while (running.threads.size() < threads.count()) running.threads.emplace_back();
  running.extent = threads;
  running.dropped_barrier = queue.dropped_barrier;
  // No more than was asked for, so that AddressSanitizer sees an overrun.
  running.shared = std::vector<Chunk>((shared + sizeof(Chunk) - 1) / sizeof(Chunk));
  for (unsigned block = 0; block < blocks.count(); ++block) {
    running.index = place_in(blocks, turn(queue.order, block, blocks.count()));
    for (Chunk& chunk : running.shared) std::ranges::fill(chunk.bytes, 0xFF);
    for (unsigned n = 0; n < threads.count(); ++n) {
      Thread& thread = running.threads[n];
      thread.index = place_in(threads, n);
      thread.lane = static_cast<int>(n % warp_lanes);
      thread.barriers = thread.shuffles = 0;
      thread.kernel = &kernel;
    }
    run_block(queue.order, threads.count());
  }
}

}  // namespace shim
}  // namespace bladerow::cuda
