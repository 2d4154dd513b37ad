#pragma once

#include <cstddef>
#include <limits>

#include "physics/real.hpp"

namespace bladerow {

/// Of a field's values. The sum is kept in double precision, so that a large field does not swamp its last
/// terms.
struct Statistics {
  float minimum = std::numeric_limits<float>::infinity();
  float maximum = -std::numeric_limits<float>::infinity();
  double sum = 0;
  std::size_t count = 0;

  double mean() const { return sum / static_cast<double>(count); }

  friend BLADEROW_INLINE Statistics operator+(const Statistics& a, const Statistics& b) {
    return {smaller(a.minimum, b.minimum), larger(a.maximum, b.maximum), a.sum + b.sum, a.count + b.count};
  }
};

}  // namespace bladerow
