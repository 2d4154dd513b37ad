#pragma once

#include <array>
#include <span>
#include <vector>

#include "mesh/block.hpp"

namespace bladerow::bench {

/// A product of sines that is zero on a box's walls. Under the heat equation it keeps its shape and decays,
/// and under the wave equation it stands and swings, so it gives an exact solution of each.
class BoxMode {
 public:
  /// With so many half waves along each axis. A box with one plane does not vary along k.
  BoxMode(Shape shape, const std::array<int, 3>& half_waves);

  /// The exact amplitudes after so many steps, from 1 and at rest.
  double heat_amplitude(double fourier, long steps) const;
  double wave_amplitude(double courant, long steps) const;

  std::vector<float> field(double amplitude) const;

  /// The largest difference from field(amplitude). A value that is not a number makes it infinite.
  double error(std::span<const float> values, double amplitude) const;

 private:
  Shape shape_;
  std::array<std::vector<double>, 3> sines_;
  double wavenumber_squared_ = 0;  ///< with the spacing as the unit of length
};

}  // namespace bladerow::bench
