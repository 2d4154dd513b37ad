#include "io/cgns/library.hpp"

#include <H5Epublic.h>
#include <H5public.h>

namespace bladerow::cgns {
namespace {

std::recursive_mutex& library_mutex() {
  // HDF5's own clean-up at exit crashes on a file that cannot be closed, as on a full disk.
  [[maybe_unused]] static const herr_t once = H5dont_atexit();
  static std::recursive_mutex mutex;
  return mutex;
}

}  // namespace

LibraryLock::LibraryLock() : lock_(library_mutex()) {}

// HDF5 does not free the error messages of a thread that ends.
LibraryLock::~LibraryLock() { H5Eclear2(H5E_DEFAULT); }

std::string short_name(const Descriptor& open, const std::filesystem::path& path) {
  std::string name = "/proc/self/fd/" + std::to_string(open.number());
  return ::access(name.c_str(), F_OK) == 0 ? name : path.string();
}

}  // namespace bladerow::cgns
