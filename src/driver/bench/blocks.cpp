#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "cuda/building_blocks.hpp"
#include "src/driver/bench/cpu_blocks.hpp"
#include "src/driver/bench/parts.hpp"
#include "src/solver/dense_system.hpp"

namespace bladerow::bench {
namespace {

/// The rows of one building block. The CPU's comes first, and the others are compared with it.
struct Rows {
  Harness& harness;
  BenchTable& table;
  std::string block;
  std::string size;
  double bytes;  ///< the least that it can move
  double tolerance;
  double cpu_seconds = not_measured;

  /// work(n) does it n times, and error() then judges the answer.
  void add(const std::string& backend, const std::function<void(long)>& work,
           const std::function<double()>& error) {
    const double seconds = harness.seconds_each(work, 100);
    if (backend == "cpu") cpu_seconds = seconds;
    const double found = error();
    const bool right = found <= tolerance;
    if (!right) {
      harness.fault(fmt::format("The answer of {} on {} is out by {:.2g}, and {:.2g} is allowed.", block,
                                backend, found, tolerance));
    }
    table.rows.push_back({block, size, backend, right ? "right" : "wrong", 1e6 * seconds,
                          bytes / seconds / 1e9, cpu_seconds / seconds, found});
  }
};

/// The field is a shuffle of evenly spaced numbers, so its statistics are known.
void add_statistics(Harness& harness, BenchTable& table) {
  const Shape shape = harness.quick() ? Shape{67, 31, 13} : Shape{601, 193, 193};
  const std::size_t count = shape.nodes();
  constexpr std::size_t prime = 1000003;
  const double spacing = 4.0 / static_cast<double>(count - 1);
  std::vector<float> values(count);
#pragma omp parallel for
  for (std::size_t n = 0; n < count; ++n) {
    values[n] = static_cast<float>(spacing * static_cast<double>((n + count / 3) * prime % count) - 1);
  }
  Statistics found;
  const auto error = [&] {
    return std::abs(found.minimum + 1) + std::abs(found.maximum - 3) + std::abs(found.mean() - 1) +
           std::abs(found.sum / static_cast<double>(count) - 1);
  };
  Rows rows{harness, table, "min, max, sum, mean", shape_text(shape), 4.0 * static_cast<double>(count), 1e-8};
  if (harness.has(BackendKind::cpu)) {
    rows.add(
        "cpu",
        [&](long repeats) {
          while (repeats-- > 0) found = field_statistics(values);
        },
        error);
  }
#ifdef BLADEROW_HAS_CUDA
  if (harness.has(BackendKind::cuda)) {
    const cuda::FieldStatistics field(values);
    rows.add(
        "cuda", [&](long repeats) { found = field.reduce(repeats); }, error);
  }
#endif
}

/// The matrix is the sum of two outer products, so its product with a vector follows from two inner ones.
void add_product(Harness& harness, BenchTable& table) {
  const int size = harness.quick() ? 301 : 6000;
  const auto wavy = [&](double rate) {
    std::vector<double> values(size);
    for (int n = 0; n < size; ++n) values[n] = 0.5 + std::sin(rate * n);
    return values;
  };
  const std::vector<double> left[2] = {wavy(0.37), wavy(0.91)};
  const std::vector<double> right[2] = {wavy(1.3), wavy(2.1)};
  const std::vector<double> vector = wavy(1.3001);
  std::vector<double> matrix(static_cast<std::size_t>(size) * size);
#pragma omp parallel for
  for (int row = 0; row < size; ++row) {
    for (int n = 0; n < size; ++n)
      matrix[row * size + n] = left[0][row] * right[0][n] + left[1][row] * right[1][n];
  }
  const auto along = [&](int n) {
    return std::inner_product(vector.begin(), vector.end(), right[n].begin(), 0.0);
  };
  std::vector<double> product(size);
  const auto error = [&, first = along(0), second = along(1)] {
    double squared = 0;
    for (int n = 0; n < size; ++n) {
      squared += std::pow(std::exchange(product[n], 0) - first * left[0][n] - second * left[1][n], 2);
    }
    return std::sqrt(squared / size) / std::hypot(first, second);
  };
  Rows rows{harness, table, "dense product", shape_text({size, size, 1}), 8.0 * size * size, 1e-12};
  if (harness.has(BackendKind::cpu)) {
    rows.add(
        "cpu",
        [&](long repeats) {
          while (repeats-- > 0) dense_product(matrix, vector, product);
        },
        error);
  }
#ifdef BLADEROW_HAS_CUDA
  if (harness.has(BackendKind::cuda)) {
    cuda::DenseProduct on_gpu(matrix, size);
    rows.add(
        "cuda", [&](long repeats) { on_gpu.multiply(vector, product, static_cast<int>(repeats)); }, error);
  }
#endif
}

/// amplitude(n) is the mode's exact one after n steps. The answer is judged before the timing moves it on.
template <class Stencil>
void add_equation(Rows rows, const Stencil& stencil, const BoxMode& mode,
                  const std::function<double(long)>& amplitude) {
  constexpr long steps = 40;
  const std::vector<float> now = mode.field(1);
  const std::vector<float> before = mode.field(amplitude(-1));
  const auto add = [&](const std::string& backend, auto march) {
    march.advance(steps);
    const double error = mode.error(march.values(), amplitude(steps));
    rows.add(
        backend, [&](long repeats) { march.advance(repeats); }, [&] { return error; });
  };
  if (rows.harness.has(BackendKind::cpu)) add("cpu", CpuBoxMarch(stencil, now, before));
#ifdef BLADEROW_HAS_CUDA
  if (!rows.harness.has(BackendKind::cuda)) return;
  for (const std::array<int, 3>& tile : {cuda::KernelChoice{}.tile, std::array{32, 8, 32}}) {
    add(fmt::format("cuda, tile {}", fmt::join(tile, "x")),
        cuda::BoxMarch<Stencil>(stencil, now, before, tile));
  }
#endif
}

void add_equations(Harness& harness, BenchTable& table) {
  const Shape shape = harness.quick() ? Shape{49, 33, 17} : Shape{385, 257, 257};
  // With 16 cells to a half wave, the truncation error after 40 steps is 0.0014 or less.
  const BoxMode mode(shape, {shape.ni / 16, shape.nj / 16, shape.nk / 16});
  constexpr double tolerance = 0.002;
  const auto nodes = static_cast<double>(shape.nodes());
  const HeatStencil heat{{shape}, 0.125F};
  add_equation({harness, table, "heat", shape_text(shape), 8 * nodes, tolerance}, heat, mode,
               [&](long steps) { return mode.heat_amplitude(heat.fourier, steps); });
  const WaveStencil wave{{shape}, 0.5F};
  add_equation({harness, table, "wave", shape_text(shape), 12 * nodes, tolerance}, wave, mode,
               [&](long steps) { return mode.wave_amplitude(wave.courant, steps); });
}

}  // namespace

BenchTable blocks_table(Harness& harness) {
  BenchTable table{
      "The building blocks",
      {{"block", "block"},
       {"size", "size"},
       {"backend", "backend"},
       {"answer", "answer"},
       {"microseconds", "us"},
       {"gigabytes_per_second", "GB/s"},
       {"over_cpu", "over cpu"},
       {"error", "error"}},
      {},
      {"The product is in double precision and the rest in single. The error is from the exact answer; "
       "for heat and wave it is the scheme's truncation error."}};
  if (harness.fast_backends().empty()) return table;
  harness.attempt("the statistics", [&] { add_statistics(harness, table); });
  harness.attempt("the dense product", [&] { add_product(harness, table); });
  harness.attempt("the heat and wave equations", [&] { add_equations(harness, table); });
  return table;
}

}  // namespace bladerow::bench
