#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "io/sweep/points.hpp"
#include "src/driver/sweep/point_solver.hpp"

namespace bladerow {

struct PlannedPoint {
  std::size_t point = 0;
  std::optional<std::size_t> parent;  ///< the point that it starts from; none for a cold start
  int rank = 0;
};

/// Decides beforehand who starts from whom, so that no answer depends on which thread was quicker.
/// The points fall into compact groups, each on one rank. A group starts cold in its middle and grows
/// outwards: each point starts from the nearest of those before it. Parents come before their children.
std::vector<PlannedPoint> plan_sweep(const SweepPoints& points, int ranks);

/// Threads that solve one rank's points, each point as soon as the flow that it starts from is there.
class SweepWorkers {
 public:
  /// `rows` has a row for every point of the sweep; those of `plan` that are pending get solved. In a map,
  /// `plan` has the first point of each line, which stands for the line.
  SweepWorkers(const SweepCases& cases, std::filesystem::path folder, const std::vector<PlannedPoint>& plan,
               const std::vector<SweepRow>& rows, std::function<bool()> should_stop);
  ~SweepWorkers();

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
