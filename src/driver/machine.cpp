#include "src/driver/machine.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "src/solver/ranks.hpp"

namespace bladerow {
namespace {

namespace fs = std::filesystem;

/// The least limit that this process's control groups, of either version, or any above them set.
double least_limit(const std::string& controller, double (*limit_of)(const fs::path& folder)) {
  double least = HUGE_VAL;
  std::ifstream groups("/proc/self/cgroup");
  std::string number;
  std::string names;
  for (std::string path; getline(getline(getline(groups, number, ':'), names, ':'), path);) {
    if (!names.empty() && (',' + names + ',').find(',' + controller + ',') == std::string::npos) continue;
    // Version 2 has no names. Version 1 mounts a controller under its own, or under the whole list.
    for (const std::string& mount : {names, names.empty() ? names : controller}) {
      fs::path folder = "/sys/fs/cgroup/" + mount;
      least = std::min(least, limit_of(folder));
      for (const fs::path& part : fs::path(path).relative_path())
        least = std::min(least, limit_of(folder /= part));
    }
  }
  return least;
}

double memory_limit(const fs::path& folder) {
  double bytes = 0;  // no limit is "max"
  return std::ifstream(folder / "memory.max") >> bytes ||
                 std::ifstream(folder / "memory.limit_in_bytes") >> bytes
             ? bytes
             : HUGE_VAL;
}

/// In cores. No limit is "max" or -1.
double cpu_quota(const fs::path& folder) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : HUGE_VAL;
}

}  // namespace

double allowed_memory() {
  static const double limit = least_limit("memory", memory_limit);
  return std::min(limit, static_cast<double>(sysconf(_SC_PHYS_PAGES)) * getpagesize());
}

int default_threads(bool shared) {
  static const double quota = least_limit("cpu", cpu_quota);
  double cores = std::getenv("OMP_NUM_THREADS") != nullptr ? HUGE_VAL : std::ceil(quota);
  if (shared && ranks::local_size() > 1) {
    cores = std::min(quota / ranks::local_size(), 1.0 * omp_get_num_procs() / ranks::on_same_cores());
  }
  return static_cast<int>(std::clamp<double>(cores, 1, omp_get_max_threads()));
}

const std::string& processor_name() {
  static const std::string name = []() -> std::string {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
      if (line.starts_with("model name") && line.find(": ") != std::string::npos)
        return line.substr(line.find(": ") + 2);
    }
    return "CPU";
  }();
  return name;
}

ThreadLimit::ThreadLimit(std::optional<int> threads) : before_(omp_get_max_threads()) {
  if (threads) omp_set_num_threads(*threads);
}

ThreadLimit::~ThreadLimit() { omp_set_num_threads(before_); }

}  // namespace bladerow
