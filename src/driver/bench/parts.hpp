#pragma once

#include "src/driver/bench/harness.hpp"

// Each part of the benchmark measures one table. docs/performance.md gives the method.
namespace bladerow::bench {

inline constexpr Shape standard{151, 49, 49};
inline constexpr Shape fine{301, 97, 97};
inline constexpr Shape finest{601, 193, 193};

BenchTable converged_table(Harness& harness);
BenchTable command_table(Harness& harness);
BenchTable large_table(Harness& harness);
BenchTable huge_table(Harness& harness);
BenchTable ceilings_table(Harness& harness);
BenchTable step_table(Harness& harness);
BenchTable cpu_table(Harness& harness);
BenchTable paper_table(Harness& harness);
BenchTable rotation_table(Harness& harness);
BenchTable kernels_table(Harness& harness);
BenchTable memory_table(Harness& harness);
BenchTable blocks_table(Harness& harness);

/// Bytes read plus bytes written each second, on the GPU or on all the CPU's threads.
double copy_bandwidth(Harness& harness, BackendKind kind);

}  // namespace bladerow::bench
