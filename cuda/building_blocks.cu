#include <thrust/iterator/transform_iterator.h>

#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>

#include "cuda/building_blocks.hpp"
#include "cuda/device_array.cuh"
#include "cuda/plane_marcher.cuh"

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

constexpr int threads = 256;

/// One block to a row, so that the matrix is read once and in order, and the sum's order is fixed.
__global__ void multiply_rows(const double* __restrict__ matrix, const double* __restrict__ vector,
                              double* __restrict__ product, int columns) {
  using Reduce = cub::BlockReduce<double, threads>;
  __shared__ Reduce::TempStorage storage;
  const double* row = matrix + static_cast<std::size_t>(blockIdx.x) * columns;
  double sum = 0;
#pragma unroll 4
  for (int column = threadIdx.x; column < columns; column += threads) sum += row[column] * vector[column];
  sum = Reduce(storage).Sum(sum);
  if (threadIdx.x == 0) product[blockIdx.x] = sum;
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

DenseProduct::DenseProduct(std::span<const double> matrix, int columns)
    : matrix_(device_copy(matrix)),
      vector_(device_array<double>(columns)),
      product_(device_array<double>(matrix.size() / columns)) {}

void DenseProduct::multiply(std::span<const double> vector, std::span<double> product, int repeats) {
  check(cudaMemcpy(vector_.get(), vector.data(), vector.size_bytes(), cudaMemcpyHostToDevice),
        "uploading a vector");
  for (int n = 0; n < repeats; ++n) {
    multiply_rows<<<product.size(), threads>>>(matrix_.get(), vector_.get(), product_.get(),
                                               static_cast<int>(vector.size()));
  }
  check(cudaGetLastError(), "starting a matrix product");
  check(cudaMemcpy(product.data(), product_.get(), product.size_bytes(), cudaMemcpyDeviceToHost),
        "multiplying by a matrix");
}

template <class Stencil>
BoxMarch<Stencil>::BoxMarch(const Stencil& stencil, std::span<const float> now, std::span<const float> before,
                            const std::array<int, 3>& tile)
    : stencil_(stencil), tile_(tile), now_(device_copy(now)), other_(device_copy(before)) {}

template <class Stencil>
void BoxMarch<Stencil>::advance(long steps) {
  for (long step = 0; step < steps; ++step) {
    stencil_.from = now_.get();
    stencil_.to = other_.get();
    launch_marcher(Queue{}, tile_, stencil_.shape, stencil_);
    now_.swap(other_);
  }
  check(cudaDeviceSynchronize(), "marching a stencil");
}

template <class Stencil>
std::vector<float> BoxMarch<Stencil>::values() const {
  return host_copy(now_.get(), stencil_.shape.nodes());
}

template class BoxMarch<HeatStencil>;
template class BoxMarch<WaveStencil>;

}  // namespace bladerow::cuda
