#pragma once

#include <cstddef>
#include <functional>

// Work that runs at one of the card's limits, for a caller to time. It throws MachineError if the GPU fails.
namespace bladerow::cuda {

struct Workload {
  double amount = 0;              ///< bytes moved or operations done, each time
  std::function<void(long)> run;  ///< does it so many times, and waits
};

/// From one array on the card to another. It counts the bytes read and the bytes written.
Workload copy_workload(std::size_t bytes);

/// Multiply-adds in registers, each counted as two operations.
Workload arithmetic_workload(bool double_precision);

/// Between the card and the host's memory, which is pinned or ordinary.
Workload transfer_workload(std::size_t bytes, bool upload, bool pinned);

/// What all the solvers in this process now hold on the card.
std::size_t pool_bytes_in_use();

/// After a failure that has been dealt with, so that the next kernel is not blamed for it.
void forget_last_error();

}  // namespace bladerow::cuda
