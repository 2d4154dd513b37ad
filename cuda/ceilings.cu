#include <cstdint>

#include "cuda/ceilings.hpp"
#include "cuda/device_array.cuh"

namespace bladerow::cuda {
namespace {

using Word = std::uint32_t;

constexpr int threads = 256;
constexpr int chains = 8;
constexpr int rounds = 8192;

/// Zeros can move faster than real data.
__global__ void fill_with_noise(Word* words, std::size_t count) {
  const std::size_t n = static_cast<std::size_t>(blockIdx.x) * threads + threadIdx.x;
  if (n < count) words[n] = static_cast<Word>(n + 1) * 2654435761U;
}

template <class Real>
__global__ void multiply_add(Real factor, Real term, Real* totals) {
  Real values[chains];
#pragma unroll
  for (int n = 0; n < chains; ++n) values[n] = static_cast<Real>(threadIdx.x + n);
#pragma unroll 32
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int n = 0; n < chains; ++n) values[n] = values[n] * factor + term;
  }
  Real total = 0;
#pragma unroll
  for (int n = 0; n < chains; ++n) total += values[n];
  totals[blockIdx.x * threads + threadIdx.x] = total;
}

void finish() {
  check(cudaGetLastError(), "starting a kernel");
  check(cudaDeviceSynchronize(), "measuring its limits");
}

std::shared_ptr<Word> noise(std::size_t count) {
  std::shared_ptr<Word> words = device_array<Word>(count);
  fill_with_noise<<<static_cast<unsigned>(count / threads + 1), threads>>>(words.get(), count);
  finish();
  return words;
}

std::shared_ptr<Word> host_array(std::size_t count, bool pinned) {
  if (!pinned) return {new Word[count], std::default_delete<Word[]>()};
  void* memory = nullptr;
  check(cudaMallocHost(&memory, count * sizeof(Word)), "pinning host memory");
  return {static_cast<Word*>(memory), [](Word* block) { cudaFreeHost(block); }};
}

std::function<void(long)> copier(const std::shared_ptr<Word>& to, const std::shared_ptr<Word>& from,
                                 std::size_t count) {
  return [=](long repeats) {
    for (long n = 0; n < repeats; ++n) {
      check(cudaMemcpyAsync(to.get(), from.get(), count * sizeof(Word), cudaMemcpyDefault), "copying");
    }
    finish();
  };
}

template <class Real>
Workload arithmetic() {
  const int blocks = 32 * device_info().multiprocessors;
  const std::shared_ptr<Real> totals = device_array<Real>(static_cast<std::size_t>(blocks) * threads);
  return {2.0 * chains * rounds * threads * blocks, [=](long repeats) {
            for (long n = 0; n < repeats; ++n) {
              multiply_add<Real><<<blocks, threads>>>(Real(-0.9999), Real(0.37), totals.get());
            }
            finish();
          }};
}

}  // namespace

Workload copy_workload(std::size_t bytes) {
  const std::size_t count = bytes / sizeof(Word);
  return {2.0 * static_cast<double>(count * sizeof(Word)), copier(noise(count), noise(count), count)};
}

Workload arithmetic_workload(bool double_precision) {
  return double_precision ? arithmetic<double>() : arithmetic<float>();
}

Workload transfer_workload(std::size_t bytes, bool upload, bool pinned) {
  const std::size_t count = bytes / sizeof(Word);
  const std::shared_ptr<Word> card = noise(count);
  const std::shared_ptr<Word> host = host_array(count, pinned);
  const std::function<void(long)> download = copier(host, card, count);
  download(1);
  return {static_cast<double>(count * sizeof(Word)), upload ? copier(card, host, count) : download};
}

std::size_t pool_bytes_in_use() {
  cudaMemPool_t pool = nullptr;
  std::uint64_t bytes = 0;
  check(cudaDeviceGetDefaultMemPool(&pool, use_device()), "finding its memory pool");
  check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes), "reporting its memory");
  return bytes;
}

void forget_last_error() { cudaGetLastError(); }

}  // namespace bladerow::cuda
