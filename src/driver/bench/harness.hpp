#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "src/driver/bench/bench.hpp"
#include "src/driver/bench/flow.hpp"
#include "src/driver/solve_case.hpp"

namespace bladerow::bench {

/// A step to time.
struct Trial {
  Case setup;
  BackendKind backend = BackendKind::cpu;
  Precision precision = Precision::single;
  Kernels kernels = Kernels::fused;
};

/// The reference backend is too slow to time on more nodes than this.
inline constexpr std::size_t most_reference_nodes = 400000;

/// "harrison at 151x49x49 on cpu in single precision".
std::string describe(const Case& setup, BackendKind kind, Precision precision);

/// What the parts of one benchmark share, so that each mesh is built, and each figure measured, only once.
class Harness {
 public:
  /// What goes wrong is recorded in the report.
  Harness(const BenchOptions& options, BenchReport& report);

  bool quick() const { return options_.quick; }
  const std::filesystem::path& program() const { return options_.program; }
  const std::optional<Case>& cpu_case() const { return options_.cpu_case; }
  bool has(BackendKind kind) const;
  /// Those of cuda and cpu that are in use.
  std::vector<BackendKind> fast_backends() const;
  std::optional<BackendKind> fastest() const;

  /// This mesh, or in a quick benchmark a small one that stands for it.
  Shape sized(Shape nodes) const;
  Case sized(Case setup) const;

  /// The median time of one repeat, after a warm-up. work(n) must do n repeats and wait for them.
  double seconds_each(const std::function<void(long)>& work, long most_repeats = 1000) const;

  /// Of a complete step on one level, with the present threads and vectors. It is not_measured if the backend
  /// is not in use or the mesh is too large for it.
  double step_seconds(const Trial& trial);

  /// Measures only the first time. A failure is recorded, and gives not_measured.
  double remembered(const std::string& key, const std::function<double()>& measure);

  /// Leaves a note if there is too little memory.
  bool fits(const Case& setup, BackendKind kind, Precision precision, std::optional<Kernels> kernels = {});

  /// Records a check that failed.
  void fault(const std::string& text) { report_.faults.push_back(text); }
  /// Records what the work throws, so that the rest of the benchmark can go on.
  void attempt(const std::string& what, const std::function<void()>& work);
  std::vector<std::string> take_notes() { return std::exchange(notes_, {}); }

 private:
  double time_steps(const Flow& flow, const Trial& trial);

  const BenchOptions& options_;
  BenchReport& report_;
  std::vector<BackendKind> backends_;
  std::map<std::string, std::unique_ptr<Flow>> flows_;
  std::map<std::string, double> figures_;
  std::vector<std::string> notes_;
};

}  // namespace bladerow::bench
