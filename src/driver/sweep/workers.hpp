#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "src/driver/sweep/plan.hpp"
#include "src/driver/sweep/point_solver.hpp"

namespace bladerow {

/// Threads that solve one rank's points, each point as soon as the flow that it starts from is there.
class SweepWorkers {
 public:
  /// `rows` has a row for every point of the sweep; those of `plan` that are pending get solved.
  SweepWorkers(const SweepCases& cases, std::filesystem::path folder, const std::vector<PlannedPoint>& plan,
               const std::vector<SweepRow>& rows, std::function<bool()> should_stop);
  ~SweepWorkers();
  SweepWorkers(const SweepWorkers&) = delete;
  SweepWorkers& operator=(const SweepWorkers&) = delete;

  void start(int jobs, const BackendOptions& backend);

  struct News {
    std::vector<SweepRow> rows;
    bool ended = false;
    std::exception_ptr failure;  ///< what ended it early, if the machine failed
  };

  /// The rows finished since the last call, after a short wait if the threads are still at work.
  News collect();

 private:
  struct Task {
    SweepRow row;
    std::optional<std::size_t> parent;  ///< a task's number, like the children
    std::vector<std::size_t> children;  ///< only those that wait for its flow
    std::size_t children_left = 0;
  };

  void work(const BackendOptions& backend);
  void finish(std::size_t number, const PointSolver::Outcome& outcome);
  bool stopping() const { return cancelled_ || (should_stop_ && should_stop_()); }

  const SweepCases& cases_;
  std::filesystem::path folder_;
  std::function<bool()> should_stop_;
  std::atomic<bool> cancelled_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Task> tasks_;
  std::map<std::size_t, SharedStart> ready_;  // taken in the plan's order, which keeps few flows in memory
  int busy_ = 0;
  int running_ = 0;
  News news_;
  std::vector<std::thread> threads_;
};

}  // namespace bladerow
