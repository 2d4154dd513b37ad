#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "cuda/device_array.cuh"
#include "cuda/field_statistics.hpp"

namespace bladerow::cuda {
namespace {

struct OfOne {
  __host__ __device__ Statistics operator()(float value) const { return {value, value, value, 1}; }
};

struct Merge {
  __host__ __device__ Statistics operator()(const Statistics& a, const Statistics& b) const { return a + b; }
};

/// With no scratch it only finds how many bytes of it are needed.
void start_reduction(void* scratch, std::size_t& bytes, const float* values, std::size_t count,
                     Statistics* total) {
  check(cub::DeviceReduce::Reduce(scratch, bytes, thrust::make_transform_iterator(values, OfOne{}), total,
                                  count, Merge{}, Statistics{}),
        "reducing a field");
}

}  // namespace

FieldStatistics::FieldStatistics(std::span<const float> values)
    : count_(values.size()), values_(device_copy(values)), total_(device_array<Statistics>(1)) {
  start_reduction(nullptr, scratch_bytes_, values_.get(), count_, total_.get());
  scratch_ = device_array<char>(scratch_bytes_);
}

Statistics FieldStatistics::reduce(long repeats) const {
  std::size_t bytes = scratch_bytes_;
  for (long n = 0; n < repeats; ++n)
    start_reduction(scratch_.get(), bytes, values_.get(), count_, total_.get());
  return host_copy(total_.get(), 1).front();
}

}  // namespace bladerow::cuda
