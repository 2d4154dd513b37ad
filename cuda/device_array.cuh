#pragma once

#include <memory>
#include <span>
#include <vector>

#include "cuda/check.cuh"
#include "cuda/device.hpp"

namespace bladerow::cuda {

/// Memory on this process's GPU, which lives until its last copy goes.
template <class T>
std::shared_ptr<T> device_array(std::size_t count) {
  use_device();
  void* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)), "allocating memory");
  return {static_cast<T*>(memory), [](T* block) { cudaFree(block); }};
}

template <class T>
std::shared_ptr<T> device_copy(std::span<const T> values) {
  std::shared_ptr<T> array = device_array<T>(values.size());
  check(cudaMemcpy(array.get(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice),
        "receiving data");
  return array;
}

/// Waits for the default stream.
template <class T>
std::vector<T> host_copy(const T* array, std::size_t count) {
  std::vector<T> values(count);
  check(cudaMemcpy(values.data(), array, count * sizeof(T), cudaMemcpyDeviceToHost), "sending data");
  return values;
}

}  // namespace bladerow::cuda
