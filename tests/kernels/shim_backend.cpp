#include "tests/kernels/shim_backend.hpp"

#include <map>

#include "cuda/interior.cuh"
#include "src/backends/host_executor.hpp"
#include "src/solver/engine.hpp"

namespace bladerow::test {
namespace {

class ShimExecutor : public HostExecutor<false> {
 public:
  explicit ShimExecutor(const ShimOptions& options) : options_(options) {}

  int runs(Shape /*row*/, int /*ranks*/) const { return options_.runs; }

  template <class Real>
  void interior(const Step<Real>& step, PlaneRun run) {
    const cuda::KernelChoice& kernels = options_.kernels;
    if (kernels.set == cuda::KernelChoice::Set::fused)
      return cuda::launch_fused(options_.queue, kernels, step, run);
    const std::size_t bytes = cuda::split_scratch_reals * sizeof(Real) * step.grid.entries();
    void*& scratch = scratch_[bytes];
    if (scratch == nullptr) scratch = allocate(bytes);
    options_.queue.submit([=, memory = scratch] { std::memset(memory, 0xFF, bytes); });
    cuda::launch_split(options_.queue, kernels, step, static_cast<Real*>(scratch));
  }

  template <class Op>
  void each(Shape shape, const Op& op) {
    cuda::launch_each(options_.queue, shape, op);
  }

  template <class Stencil>
  void stencil(Shape shape, const Stencil& op) {
    cuda::launch_stencil(options_.queue, options_.kernels, shape, op);
  }

  template <class Op>
  void sum(Shape shape, const Op& op, typename Op::Result* total) {
    options_.queue.submit([=, this] { HostExecutor::sum(shape, op, total); });
  }

  template <class Op>
  void lines(int begin, int end, const Op& op) {
    cuda::Queue queue = options_.queue;
    queue.dropped_barrier = options_.dropped_line_barrier;
    cuda::launch_lines(queue, begin, end, op);
  }

  /// Like a CUDA graph, this replays the launches with the arguments that they first had.
  void repeat(int key, const std::function<void()>& work) {
    cuda::Graph& graph = graphs_[key];
    if (graph.empty()) {
      options_.queue.capture = &graph;
      work();
      options_.queue.capture = nullptr;
    }
    for (const auto& launch : graph) launch();
  }

 private:
  ShimOptions options_;
  std::map<std::size_t, void*> scratch_;
  std::map<int, cuda::Graph> graphs_;
};

}  // namespace

std::unique_ptr<Backend> make_shim_backend(const Problem& problem, const ShimOptions& options) {
  if (options.single) return std::make_unique<Engine<ShimExecutor, float>>(problem, options);
  return std::make_unique<Engine<ShimExecutor, double>>(problem, options);
}

}  // namespace bladerow::test
