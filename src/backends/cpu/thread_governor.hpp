#pragma once

#include <omp.h>
#include <sys/resource.h>

#include <algorithm>

namespace bladerow {

/// Takes fewer threads while other jobs hold the cores. Every loop waits for its last thread, and one that
/// has lost its core is away for longer than many loops take. The answer does not depend on the threads.
class ThreadGovernor {
 public:
  ThreadGovernor() = default;
  ThreadGovernor(const ThreadGovernor&) = delete;
  ThreadGovernor& operator=(const ThreadGovernor&) = delete;
  ~ThreadGovernor() {
    if (most_ > 0) omp_set_num_threads(most_);
  }

  /// To be called often. Now and then it changes the calling thread's OpenMP default.
  void check() {
    constexpr double trial_seconds = 0.02;
    constexpr double crowded_switches_a_second = 50;
    if (omp_get_wtime() - last_.time < trial_seconds) return;
    const Usage now;
    const double seconds = now.time - last_.time;
    const double cores = (now.processor_time - last_.processor_time) / seconds;
    const bool crowded =
        static_cast<double>(now.switches - last_.switches) > crowded_switches_a_second * seconds;
    last_ = now;
    const int threads = omp_get_max_threads();
    if (threads > 1 && crowded && cores < threads - 0.35) {
      most_ = std::max(most_, threads);
      omp_set_num_threads(std::max(static_cast<int>(0.8 * cores), 1));
      retry_ = now.time + patience_;
    } else if (threads < most_ && now.time > retry_) {
      omp_set_num_threads(std::min(2 * threads, most_));
      patience_ = std::min(2 * patience_, 10.0);
    }
  }

 private:
  struct Usage {
    double time = omp_get_wtime();
    double processor_time = 0;
    long switches = 0;  ///< that threads did not ask for

    Usage() {
      rusage used{};
      getrusage(RUSAGE_SELF, &used);
      for (const timeval part : {used.ru_utime, used.ru_stime})
        processor_time += static_cast<double>(part.tv_sec) + 1e-6 * static_cast<double>(part.tv_usec);
      switches = used.ru_nivcsw;
    }
  };

  Usage last_;
  int most_ = 0;           ///< the threads that there were, once it has taken fewer
  double retry_ = 0;       ///< when to try more again
  double patience_ = 0.5;  ///< seconds
};

}  // namespace bladerow
