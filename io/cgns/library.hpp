#pragma once

#include <filesystem>
#include <mutex>
#include <string>

#include "io/descriptor.hpp"

namespace bladerow::cgns {

/// Sole use of the CGNS library, which is not thread-safe. Hold one from opening a file to closing it.
class LibraryLock {
 public:
  LibraryLock();
  ~LibraryLock();

 private:
  std::unique_lock<std::recursive_mutex> lock_;
};

/// A short name for an open file or folder, since the library aborts on an error about a long one.
/// It is `path` itself on a system with no /proc.
std::string short_name(const Descriptor& open, const std::filesystem::path& path);

}  // namespace bladerow::cgns
