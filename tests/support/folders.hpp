#pragma once

#include <filesystem>

namespace bladerow::test {

/// The folder that holds cases/ and tests/, from --source=DIR; the current folder by default.
const std::filesystem::path& source_folder();

/// The public blade data, from --data=DIR. Empty when not given: a test that needs it then skips.
const std::filesystem::path& data_folder();

}  // namespace bladerow::test
