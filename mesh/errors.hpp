#pragma once

#include <stdexcept>

namespace bladerow {

/// The user's input is wrong (exit code 2). The message gives the place, the cause and a remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The machine failed: disk, memory or GPU (exit code 5).
class MachineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace bladerow
