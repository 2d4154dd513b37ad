#pragma once

#include <limits>
#include <string>
#include <variant>
#include <vector>

// What `bladerow bench` found, as tables that describe themselves.
namespace bladerow {

inline constexpr double not_measured = std::numeric_limits<double>::quiet_NaN();

struct BenchColumn {
  std::string key;  ///< in the JSON
  std::string heading;
};

using BenchCell = std::variant<std::string, long, double>;

struct BenchTable {
  std::string title;
  std::vector<BenchColumn> columns;  ///< those of text come first
  std::vector<std::vector<BenchCell>> rows;
  std::vector<std::string> notes;
  std::string part;
  double seconds = 0;  ///< that the part took
};

struct BenchHardware {
  std::string cpu;
  int threads = 0;
  std::string vectors;
  std::string gpu;  ///< empty if none was used
};

struct BenchReport {
  BenchHardware hardware;
  bool quick = false;
  double seconds = 0;
  std::vector<BenchTable> tables;
  std::vector<std::string> faults;    ///< the checks that failed
  std::vector<std::string> failures;  ///< the measurements that could not be made
};

std::string bench_json(const BenchReport& report);

}  // namespace bladerow
