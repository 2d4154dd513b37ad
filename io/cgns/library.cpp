#include "io/cgns/library.hpp"

#include <H5Epublic.h>
#include <H5public.h>

#include <cstdlib>

namespace bladerow::cgns {
namespace {

// HDF5 gives up on a disk that has no locks, and its own guard nothing here: a file is written aside and
// renamed. The CGNS library offers no other way to turn them off. This is set on loading, because HDF5 reads
// it as it starts, and because the environment must not change under other threads.
[[maybe_unused]] const int no_locks = ::setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);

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
