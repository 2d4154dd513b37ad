#include "src/driver/sweep/workers.hpp"

#include <chrono>
#include <utility>

#include "src/driver/sweep/speed_line.hpp"

namespace bladerow {

SweepWorkers::SweepWorkers(const SweepCases& cases, std::filesystem::path folder,
                           const std::vector<PlannedPoint>& plan, const std::vector<SweepRow>& rows,
                           std::function<bool()> should_stop)
    : cases_(cases), folder_(std::move(folder)), should_stop_(std::move(should_stop)), tasks_(plan.size()) {
  std::map<std::size_t, std::size_t> task_of_point;
  for (std::size_t n = 0; n < plan.size(); ++n) task_of_point[plan[n].point] = n;
  // Children first: a finished point is a task only if an unfinished one needs its flow.
  for (std::size_t n = plan.size(); n-- > 0;) {
    Task& task = tasks_[n];
    task.row = rows[plan[n].point];
    task.children_left = task.children.size();
    if (!task.row.pending() && task.children.empty()) continue;
    const std::optional<std::size_t> parent = plan[n].parent;
    if (!parent || (task.row.succeeded() && !task.row.flow_file.empty())) {
      ready_[n] = nullptr;
    } else {
      task.parent = task_of_point.at(*parent);
      tasks_[task_of_point.at(*parent)].children.push_back(n);
    }
  }
}

SweepWorkers::~SweepWorkers() {
  cancelled_ = true;
  for (std::thread& thread : threads_) thread.join();
}

void SweepWorkers::start(int jobs, const BackendOptions& backend) {
  const std::lock_guard lock(mutex_);
  for (; running_ < jobs; ++running_) threads_.emplace_back([this, backend] { work(backend); });
}

void SweepWorkers::work(const BackendOptions& backend) {
  const ThreadLimit limit(backend.threads);
  PointSolver solver(cases_, folder_, backend, [this] { return stopping(); });
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return !ready_.empty() || busy_ == 0; });
    if (ready_.empty() || stopping()) break;
    const auto taken = ready_.extract(ready_.begin());
    const Task& task = tasks_[taken.key()];
    ++busy_;
    lock.unlock();
    try {
      if (cases_.request().line_points > 0) {
        trace_speed_line(cases_, solver, task.row.point, [this](const SweepRow& row) {
          const std::lock_guard news_lock(mutex_);
          news_.rows.push_back(row);
        });
      } else {
        finish(taken.key(), task.row.pending()
                                ? solver.solve(task.row.point, taken.mapped(), !task.children.empty())
                                : PointSolver::Outcome{task.row, solver.recover(task.row, taken.mapped())});
      }
      lock.lock();
    } catch (...) {
      lock.lock();
      if (!cancelled_.exchange(true)) news_.failure = std::current_exception();
    }
    --busy_;
    changed_.notify_all();
  }
  --running_;
  changed_.notify_all();
}

void SweepWorkers::finish(std::size_t number, const PointSolver::Outcome& outcome) {
  if (outcome.row.pending()) return;
  const std::lock_guard lock(mutex_);
  Task& task = tasks_[number];
  if (task.row.pending()) news_.rows.push_back(outcome.row);
  task.row = outcome.row;
  for (const std::size_t child : task.children) ready_[child] = outcome.next;
  if (!task.parent) return;
  Task& parent = tasks_[*task.parent];
  if (--parent.children_left == 0 && parent.row.flow_file == "checkpoint.cgns") {
    std::error_code error;
    std::filesystem::remove(folder_ / parent.row.folder / parent.row.flow_file, error);
  }
}

SweepWorkers::News SweepWorkers::collect() {
  std::unique_lock lock(mutex_);
  const bool ended = changed_.wait_for(lock, std::chrono::milliseconds(50), [&] { return running_ == 0; });
  return {std::exchange(news_.rows, {}), ended, ended ? news_.failure : nullptr};
}

}  // namespace bladerow
