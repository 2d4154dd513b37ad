#include "cuda/dense_product.hpp"

#include <thrust/device_vector.h>

#include <cub/block/block_reduce.cuh>

#include "cuda/check.cuh"
#include "cuda/thrust_errors.cuh"

namespace bladerow::cuda {
namespace {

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

struct DenseProduct::Buffers {
  thrust::device_vector<double> matrix;
  thrust::device_vector<double> vector;
  thrust::device_vector<double> product;
};

DenseProduct::DenseProduct(std::span<const double> matrix, int columns)
    : buffers_(std::make_unique<Buffers>()) {
  with_thrust("storing a matrix", [&] {
    buffers_->matrix.assign(matrix.data(), matrix.data() + matrix.size());
    buffers_->vector.resize(columns);
    buffers_->product.resize(matrix.size() / columns);
  });
}

DenseProduct::~DenseProduct() = default;

void DenseProduct::multiply(std::span<const double> vector, std::span<double> product, int repeats) {
  double* input = buffers_->vector.data().get();
  double* output = buffers_->product.data().get();
  check(cudaMemcpy(input, vector.data(), vector.size_bytes(), cudaMemcpyHostToDevice), "uploading a vector");
  for (int n = 0; n < repeats; ++n) {
    multiply_rows<<<buffers_->product.size(), threads>>>(buffers_->matrix.data().get(), input, output,
                                                         static_cast<int>(buffers_->vector.size()));
  }
  check(cudaGetLastError(), "starting a matrix product");
  check(cudaMemcpy(product.data(), output, product.size_bytes(), cudaMemcpyDeviceToHost),
        "multiplying by a matrix");
}

}  // namespace bladerow::cuda
