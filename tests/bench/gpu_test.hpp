#pragma once

#include <gtest/gtest.h>

#include "src/driver/solve_case.hpp"

namespace bladerow::bench {

/// Skips its tests where there is no usable GPU.
class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    const BackendChoice choice = choose_backend({});
    if (choice.kind != BackendKind::cuda) GTEST_SKIP() << choice.reason;
  }
};

}  // namespace bladerow::bench
