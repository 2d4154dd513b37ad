#include "src/driver/bench/cpu_blocks.hpp"

#include <algorithm>
#include <limits>

namespace bladerow::bench {

BoxMode::BoxMode(Shape shape, const std::array<int, 3>& half_waves) : shape_(shape) {
  const int counts[3] = {shape.ni, shape.nj, shape.nk};
  for (int axis = 0; axis < 3; ++axis) {
    if (counts[axis] == 1) {
      sines_[axis] = {1};
      continue;
    }
    const double wavenumber = std::numbers::pi * half_waves[axis] / (counts[axis] - 1);
    wavenumber_squared_ += wavenumber * wavenumber;
    for (int n = 0; n < counts[axis]; ++n) sines_[axis].push_back(std::sin(wavenumber * n));
  }
}

double BoxMode::heat_amplitude(double fourier, long steps) const {
  return std::exp(-fourier * wavenumber_squared_ * static_cast<double>(steps));
}

double BoxMode::wave_amplitude(double courant, long steps) const {
  return std::cos(courant * std::sqrt(wavenumber_squared_) * static_cast<double>(steps));
}

std::vector<float> BoxMode::field(double amplitude) const {
  std::vector<float> values(shape_.nodes());
#pragma omp parallel for
  for (int line = 0; line < shape_.nj * shape_.nk; ++line) {
    const double height = amplitude * sines_[1][line % shape_.nj] * sines_[2][line / shape_.nj];
    for (int i = 0; i < shape_.ni; ++i)
      values[shape_.index(i, line, 0)] = static_cast<float>(height * sines_[0][i]);
  }
  return values;
}

double BoxMode::error(std::span<const float> values, double amplitude) const {
  const std::vector<float> exact = field(amplitude);
  double largest = 0;
  for (std::size_t n = 0; n < exact.size(); ++n) {
    if (std::isnan(values[n])) return std::numeric_limits<double>::infinity();
    largest = std::max<double>(largest, std::abs(values[n] - exact[n]));
  }
  return largest;
}

}  // namespace bladerow::bench
