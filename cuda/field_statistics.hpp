#pragma once

#include <memory>
#include <span>

#include "physics/statistics.hpp"

namespace bladerow::cuda {

/// A field of any shape, kept on the GPU to be reduced in one pass. Throws MachineError if the GPU fails.
class FieldStatistics {
 public:
  explicit FieldStatistics(std::span<const float> values);

  /// Reduces the field and downloads the answer. A benchmark can repeat the first step.
  Statistics reduce(long repeats = 1) const;

 private:
  std::size_t count_;
  std::size_t scratch_bytes_ = 0;
  std::shared_ptr<float> values_;
  std::shared_ptr<Statistics> total_;
  std::shared_ptr<char> scratch_;
};

}  // namespace bladerow::cuda
