#pragma once

#include <optional>
#include <string>

// What this process may use of its machine, within the limits of a batch job or a container.
namespace bladerow {

/// Bytes, for all the ranks on this machine together.
double allowed_memory();

/// OpenMP's default, but no more than the CPU quota. With `shared`, it is this rank's share of the cores.
int default_threads(bool shared = false);

const std::string& processor_name();

/// Makes this many threads the calling thread's OpenMP default while it lives.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::optional<int> threads);
  ~ThreadLimit();
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;

 private:
  int before_;
};

}  // namespace bladerow
