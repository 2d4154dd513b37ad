#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "src/driver/split/shared_mesh.hpp"

namespace bladerow {

/// This rank's slabs of a stored result, fitted to the case as fit_start does. All ranks must call it
/// together. It adds what it did to `notes`, and throws as read_restart does.
Solution read_shared_start(const std::filesystem::path& file, const Case& setup, const SharedMesh& mesh,
                           std::vector<std::string>& notes);

}  // namespace bladerow
