#include <gtest/gtest.h>

#include <string_view>

#include "tests/support/folders.hpp"

namespace bladerow::test {
namespace {
std::filesystem::path given_source = ".";
std::filesystem::path given_data;
}  // namespace

const std::filesystem::path& source_folder() { return given_source; }
const std::filesystem::path& data_folder() { return given_data; }

}  // namespace bladerow::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  for (int n = 1; n < argc; ++n) {
    const std::string_view argument = argv[n];
    const std::string_view value = argument.substr(argument.find('=') + 1);
    if (value.empty()) continue;
    if (argument.starts_with("--source=")) bladerow::test::given_source = std::filesystem::absolute(value);
    if (argument.starts_with("--data=")) bladerow::test::given_data = std::filesystem::absolute(value);
  }
  return RUN_ALL_TESTS();
}
