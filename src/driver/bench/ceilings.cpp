#include "cuda/ceilings.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <cstdint>
#include <cstring>

#include "src/backends/backends.hpp"
#include "src/driver/bench/parts.hpp"
#include "src/driver/solve_case.hpp"

namespace bladerow::bench {
namespace {

using cuda::Workload;

constexpr int chains = 12;  // enough to hide a multiply-add's latency, and few enough for 16 registers
constexpr int rounds = 100000;

template <class Real, int Bytes>
[[gnu::always_inline]] inline Real multiply_add(Real factor) {
  using Lanes [[gnu::vector_size(Bytes)]] = Real;
  Lanes values[chains];
  for (int n = 0; n < chains; ++n) values[n] = Lanes{} + factor * static_cast<Real>(n);
  for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
    for (int n = 0; n < chains; ++n) values[n] = values[n] * factor + Real(0.37);
  }
  Real total = 0;
  for (const Lanes& value : values) {
    for (std::size_t lane = 0; lane < Bytes / sizeof(Real); ++lane) total += value[lane];
  }
  return total;
}

#if defined(__x86_64__)
template <class Real>
[[gnu::target("avx2,fma")]] Real multiply_add_avx2(Real factor) {
  return multiply_add<Real, 32>(factor);
}
template <class Real>
[[gnu::target("avx512f")]] Real multiply_add_avx512(Real factor) {
  return multiply_add<Real, 64>(factor);
}
#endif

template <class Real>
Workload cpu_arithmetic() {
  Real (*loop)(Real) = [](Real factor) { return multiply_add<Real, 16>(factor); };
  double bytes = 16;
#if defined(__x86_64__)
  if (cpu_vectors() != "baseline") {
    bytes = cpu_vectors() == "AVX2" ? 32 : 64;
    loop = bytes == 32 ? multiply_add_avx2<Real> : multiply_add_avx512<Real>;
  }
#endif
  const int threads = omp_get_max_threads();
  return {2.0 * chains * rounds * threads * bytes / sizeof(Real), [=](long repeats) {
#pragma omp parallel for
            for (int thread = 0; thread < threads; ++thread) {
              volatile Real unknown = Real(-0.9999);
              for (long n = 0; n < repeats; ++n) {
                [[maybe_unused]] const volatile Real used = loop(unknown);
              }
            }
          }};
}

/// Each thread copies the part that it touched first, which lies in the memory nearest to it.
Workload cpu_copy(std::size_t bytes) {
  const int threads = omp_get_max_threads();
  const std::size_t each = bytes / sizeof(std::uint32_t) / threads;
  const std::shared_ptr<std::uint32_t[]> words(new std::uint32_t[2 * each * threads]);
#pragma omp parallel for
  for (int thread = 0; thread < threads; ++thread) {
    std::uint32_t* const mine = words.get() + 2 * each * thread;
    for (std::size_t n = 0; n < each; ++n) mine[n] = static_cast<std::uint32_t>(n + 1) * 2654435761U;
  }
  return {2.0 * static_cast<double>(each * sizeof(std::uint32_t)) * threads, [=](long repeats) {
            for (long n = 0; n < repeats; ++n) {
#pragma omp parallel for
              for (int thread = 0; thread < threads; ++thread) {
                std::uint32_t* const mine = words.get() + 2 * each * thread;
                std::memcpy(mine + each, mine, each * sizeof(std::uint32_t));
              }
            }
          }};
}

double rate(const Harness& harness, const Workload& workload) {
  return workload.amount / harness.seconds_each(workload.run);
}

/// Far larger than any cache.
std::size_t array_bytes(const Harness& harness) { return harness.quick() ? 8 << 20 : 1 << 30; }

}  // namespace

double copy_bandwidth(Harness& harness, [[maybe_unused]] BackendKind kind) {
#ifdef BLADEROW_HAS_CUDA
  if (kind == BackendKind::cuda) {
    return harness.remembered("the GPU's copy bandwidth",
                              [&] { return rate(harness, cuda::copy_workload(array_bytes(harness))); });
  }
#endif
  return harness.remembered("the CPU's copy bandwidth",
                            [&] { return rate(harness, cpu_copy(array_bytes(harness) / 2)); });
}

BenchTable ceilings_table(Harness& harness) {
  BenchTable table{
      "The machine's ceilings",
      {{"backend", "backend"}, {"ceiling", "ceiling"}, {"unit", "unit"}, {"rate", "rate"}},
      {},
      {"A copy counts the bytes read and the bytes written, and a multiply-add counts as two operations."}};
  for (const BackendKind kind : harness.fast_backends()) {
    const auto add = [&](const std::string& ceiling, const char* unit, double each_second) {
      table.rows.push_back({std::string(backend_name(kind)), ceiling, unit, each_second / 1e9});
    };
    const auto measure = [&](const std::string& ceiling, const char* unit,
                             const std::function<Workload()>& make) {
      harness.attempt(fmt::format("{} on {}", ceiling, backend_name(kind)),
                      [&] { add(ceiling, unit, rate(harness, make())); });
    };
    add("copy", "GB/s", copy_bandwidth(harness, kind));
    if (kind == BackendKind::cpu) {
      measure("arithmetic, single", "GFLOP/s", cpu_arithmetic<float>);
      measure("arithmetic, double", "GFLOP/s", cpu_arithmetic<double>);
      continue;
    }
#ifdef BLADEROW_HAS_CUDA
    measure("arithmetic, single", "GFLOP/s", [] { return cuda::arithmetic_workload(false); });
    measure("arithmetic, double", "GFLOP/s", [] { return cuda::arithmetic_workload(true); });
    for (const bool pinned : {true, false}) {
      for (const bool upload : {true, false}) {
        measure(std::string(upload ? "upload" : "download") + (pinned ? ", pinned" : ", pageable"), "GB/s",
                [&] { return cuda::transfer_workload(array_bytes(harness) / 8, upload, pinned); });
      }
    }
#endif
  }
  return table;
}

}  // namespace bladerow::bench
