#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "cuda/building_blocks.hpp"
#include "src/driver/bench/cpu_blocks.hpp"
#include "tests/bench/gpu_test.hpp"

namespace bladerow::bench {
namespace {

std::vector<float> noise(std::size_t count, float low, float high) {
  std::mt19937 engine(count);
  std::uniform_real_distribution<float> draw(low, high);
  std::vector<float> values(count);
  for (float& value : values) value = draw(engine);
  return values;
}

/// Fields of one sign show a wrong starting value, and an extreme at either end a missed node.
template <class Reduce>
void expect_statistics(const Reduce& reduce) {
  for (const Shape shape :
       {Shape{1, 1, 1}, {2, 1, 1}, {1, 31, 1}, {33, 17, 1}, {1, 1, 1025}, {101, 53, 59}}) {
    for (const float sign : {-1.0F, 1.0F}) {
      std::vector<float> values = noise(shape.nodes(), 3 * sign - 1, 3 * sign + 1);
      values.front() = sign;
      values.back() = 5 * sign;
      const auto sum = static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L));
      const Statistics found = reduce(values);
      EXPECT_EQ(found.minimum, std::ranges::min(values));
      EXPECT_EQ(found.maximum, std::ranges::max(values));
      EXPECT_NEAR(found.sum / sum, 1, 1e-12);
      EXPECT_NEAR(found.mean() * static_cast<double>(shape.nodes()) / sum, 1, 1e-12);
    }
  }
}

template <template <class> class March, class Stencil, class Amplitude>
double error_after(const Stencil& stencil, long steps, const Amplitude& amplitude) {
  const BoxMode mode(stencil.shape, {2, 1, 1});
  March<Stencil> march(stencil, mode.field(1), mode.field(amplitude(mode, -1)));
  march.advance(steps);
  return mode.error(march.values(), amplitude(mode, steps));
}

/// The same box and time with the spacing halved must leave a quarter of the error.
template <template <class> class March>
void expect_second_order() {
  for (const int depth : {0, 9}) {
    const auto box = [&](int scale) { return Shape{17 * scale + 1, 11 * scale + 1, depth * scale + 1}; };
    const auto heat = [&](int scale) {
      return error_after<March>(HeatStencil{{box(scale)}, 0.125F}, 24 * scale * scale,
                                [](const BoxMode& mode, long n) { return mode.heat_amplitude(0.125, n); });
    };
    const auto wave = [&](int scale) {
      return error_after<March>(WaveStencil{{box(scale)}, 0.5F}, 18 * scale,
                                [](const BoxMode& mode, long n) { return mode.wave_amplitude(0.5, n); });
    };
    // The differences have an exact solution too, which leaves only round-off.
    const auto second_difference = [](int half_waves, int cells) {
      return cells == 0 ? 0 : 2 * std::cos(std::numbers::pi * half_waves / cells) - 2;
    };
    const double decay =
        1 + 0.125 * (second_difference(2, 17) + second_difference(1, 11) + second_difference(1, depth));
    const auto discrete = [&](const BoxMode&, long n) { return std::pow(decay, n); };
    EXPECT_LT(error_after<March>(HeatStencil{{box(1)}, 0.125F}, 24, discrete), 1e-6) << depth;
    EXPECT_NEAR(std::log2(heat(2) / heat(4)), 2, 0.1) << depth;
    EXPECT_LT(wave(2), 0.003) << depth;
    EXPECT_NEAR(std::log2(wave(2) / wave(4)), 2, 0.1) << depth;
  }
}

TEST(Statistics, MatchThoseOfThePlainAlgorithms) { expect_statistics(field_statistics); }

TEST(ModelEquations, ConvergeToTheExactSolutionsAtSecondOrder) { expect_second_order<CpuBoxMarch>(); }

TEST(ModelEquations, HeatMakesNoNewExtremesAndHoldsTheWalls) {
  const Shape shape{19, 7, 5};
  const std::vector<float> start = noise(shape.nodes(), 0.5F, 1);
  CpuBoxMarch march(HeatStencil{{shape}, 0.16F}, start, start);
  march.advance(3);
  for (std::size_t node = 0; node < shape.nodes(); ++node) {
    const auto [i, j, k] = shape.indices(node);
    EXPECT_EQ(march.values()[node] > 0, i % 18 != 0 && j % 6 != 0 && k % 4 != 0);
    EXPECT_LT(march.values()[node], 1);
  }
}

TEST(BoxMode, FindsOneWrongValue) {
  const BoxMode mode({9, 5, 4}, {1, 1, 1});
  std::vector<float> values = mode.field(0.5);
  values.back() = 0.25F;
  EXPECT_NEAR(mode.error(values, 0.5), 0.25, 1e-7);
  values[7] = std::nanf("");
  EXPECT_GT(mode.error(values, 0.5), 1);
}

using GpuBlocks = GpuTest;

TEST_F(GpuBlocks, StatisticsMatchThoseOfThePlainAlgorithms) {
#ifdef BLADEROW_HAS_CUDA
  expect_statistics([](const std::vector<float>& values) { return cuda::FieldStatistics(values).reduce(2); });
#endif
}

TEST_F(GpuBlocks, EquationsConvergeToTheExactSolutionsAtSecondOrder) {
#ifdef BLADEROW_HAS_CUDA
  expect_second_order<cuda::BoxMarch>();
#endif
}

TEST_F(GpuBlocks, EquationsMatchTheCpuOnNoiseWithAnyTile) {
#ifdef BLADEROW_HAS_CUDA
  const auto compare = [](const auto& stencil) {
    const std::vector<float> now = noise(stencil.shape.nodes(), -1, 1);
    const std::vector<float> before(now.rbegin(), now.rend());
    CpuBoxMarch on_cpu(stencil, now, before);
    on_cpu.advance(5);
    for (const std::array<int, 3>& tile : {std::array{16, 10, 5}, {5, 5, 1}, {32, 8, 32}}) {
      cuda::BoxMarch<std::decay_t<decltype(stencil)>> on_gpu(stencil, now, before, tile);
      on_gpu.advance(5);
      const std::vector<float> values = on_gpu.values();
      for (std::size_t n = 0; n < now.size(); ++n) ASSERT_NEAR(values[n], on_cpu.values()[n], 1e-5) << n;
    }
  };
  for (const Shape shape : {Shape{3, 3, 3}, {43, 19, 1}, {29, 17, 11}, {61, 7, 37}}) {
    compare(HeatStencil{{shape}, 0.15F});
    compare(WaveStencil{{shape}, 0.55F});
  }
#endif
}

}  // namespace
}  // namespace bladerow::bench
