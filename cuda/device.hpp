#pragma once

#include <cstddef>
#include <string>

namespace bladerow::cuda {

struct DeviceInfo {
  bool usable = false;
  std::string name;  ///< the card's, or why there is none
  int multiprocessors = 0;
};

/// The current device. The first call starts the CUDA runtime, which takes a moment.
const DeviceInfo& device_info();

std::size_t free_device_bytes();

}  // namespace bladerow::cuda
