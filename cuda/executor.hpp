#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "cuda/kernel_choice.hpp"
#include "physics/step.hpp"

namespace bladerow::cuda {

/// The solver's executor (see Engine) on the current GPU. It has a stream of its own, so several can run side
/// by side. Only download(), wait() and wait_for_mark() wait for the card. The templates exist for the rules
/// that the solver uses.
class Executor {
 public:
  static constexpr bool queues_work = true;

  /// Memory from the card's pool is quicker to get, but cannot be handed to MPI. Some cards have no pool.
  explicit Executor(const KernelChoice& kernels = {}, bool pooled = true);
  ~Executor();
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  void* allocate(std::size_t bytes);
  void clear(void* memory, std::size_t bytes);
  void upload(void* to, const void* from, std::size_t bytes);
  void download(void* to, const void* from, std::size_t bytes);
  void wait();

  /// Where MPI can reach a message on the card: in place if `direct`, or else in a pinned buffer on the host.
  void* message_buffer(void* message, std::size_t bytes, bool direct);

  /// Queues a copy to such a pinned buffer.
  void stage(void* to, const void* from, std::size_t bytes);

  /// Marks the present end of the queue, and waits until the card has passed the last mark.
  void mark();
  void wait_for_mark();

  int runs(Shape row, int ranks) const;

  template <class Real>
  void interior(const Step<Real>& step, PlaneRun run);
  template <class Op>
  void each(Shape shape, const Op& op);
  template <class Stencil>
  void stencil(Shape shape, const Stencil& op);
  template <class Op>
  void sum(Shape shape, const Op& op, typename Op::Result* total);
  template <class Op>
  void lines(int begin, int end, const Op& op);

  /// Gives each piece of work a stream of its own, so that rows and their channels fill the card together.
  void side_by_side(std::size_t count, const std::function<void(std::size_t)>& work);

  /// Captures the work as a graph the first time, and replays that.
  void repeat(int key, const std::function<void()>& work);

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace bladerow::cuda
