#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include "bc/plane_update.hpp"
#include "physics/classic.hpp"

namespace bladerow {

/// All of an executor (see Engine) but the interior pass, in host memory. With `Threaded` its loops use
/// OpenMP.
template <bool Threaded>
class HostExecutor {
 public:
  static constexpr bool queues_work = false;

  void* allocate(std::size_t bytes) {
    std::byte* block = blocks_.emplace_back(new (alignment) std::byte[bytes + 1]).get();
    clear(block, bytes);  // threads touch the pages first, which spreads them over the machine's memory
    return block;
  }

  void clear(void* memory, std::size_t bytes) const {
    auto* block = static_cast<std::byte*>(memory);
    constexpr std::size_t piece = 1 << 20;
#pragma omp parallel for if (Threaded && bytes > 4 * piece)
    for (std::size_t done = 0; done < bytes; done += piece)
      std::memset(block + done, 0, std::min(piece, bytes - done));
  }

  void upload(void* to, const void* from, std::size_t bytes) const {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void download(void* to, const void* from, std::size_t bytes) const { upload(to, from, bytes); }
  void* message_buffer(void* message, std::size_t /*bytes*/, bool /*direct*/) const { return message; }
  int runs(Shape /*row*/, int /*ranks*/) const { return 1; }

  template <class Op>
  void each(Shape shape, const Op& op) const {
    const std::ptrdiff_t lines = static_cast<std::ptrdiff_t>(shape.nj) * shape.nk;
#pragma omp parallel for firstprivate(op) if (Threaded && lines > 1 && shape.nodes() > 2000)
    for (std::ptrdiff_t line = 0; line < lines; ++line) {
      const int j = static_cast<int>(line % shape.nj);
      const int k = static_cast<int>(line / shape.nj);
      for (int i = 0; i < shape.ni; ++i) op(i, j, k);
    }
  }

  template <class Stencil>
  void stencil(Shape shape, const Stencil& op) const {
    each(shape, Direct<Stencil>{op});
  }

  /// Adds the lines up in order, so that the total does not depend on the threads.
  template <class Op>
  void sum(Shape shape, const Op& op, typename Op::Result* total) const {
    std::vector<typename Op::Result> lines(static_cast<std::size_t>(shape.nj) * shape.nk);
#pragma omp parallel for firstprivate(op) if (Threaded && shape.nodes() > 2000)
    for (std::size_t line = 0; line < lines.size(); ++line) {
      typename Op::Result part;
      const int j = static_cast<int>(line % shape.nj);
      const int k = static_cast<int>(line / shape.nj);
      for (int i = 0; i < shape.ni; ++i) part = part + op(i, j, k);
      lines[line] = part;
    }
    *total = {};
    for (const auto& part : lines) *total = *total + part;
  }

  template <class Op>
  void lines(int begin, int end, const Op& op) const {
#pragma omp parallel for if (Threaded && end - begin > 8)
    for (int line = begin; line < end; ++line) op(SerialTeam{}, line);
  }

  template <class Work>
  void side_by_side(std::size_t count, const Work& work) const {
    for (std::size_t n = 0; n < count; ++n) work(n);
  }

  template <class Work>
  void repeat(int /*key*/, const Work& work) const {
    work();
  }

 private:
  static constexpr std::align_val_t alignment{64};
  struct Free {
    void operator()(std::byte* block) const { operator delete[](block, alignment); }
  };
  std::vector<std::unique_ptr<std::byte, Free>> blocks_;
};

}  // namespace bladerow
