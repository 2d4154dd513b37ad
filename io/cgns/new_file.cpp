#include "io/cgns/new_file.hpp"

#include <cgns_io.h>
#include <cgnslib.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>

#include "io/cgns/format.hpp"
#include "io/output_file.hpp"

namespace bladerow::cgns {
namespace {

std::filesystem::path folder_of(const std::filesystem::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

/// HDF5 leaves a dangling file in its tables if it fails to close one, and no later file in the process can
/// be written. So a file is closed only after this has worked, when closing needs no more room.
bool flushed(int file) {
  int lower = 0;
  return cg_get_cgio(file, &lower) == CG_OK && cgio_flush_to_disk(lower) == CGIO_ERR_NONE;
}

std::string from_root(const std::string& path) {
  return '/' + (base_name + (path.empty() ? "" : '/' + path));
}

}  // namespace

NewFile::NewFile(std::filesystem::path path)
    : path_(std::move(path)), folder_(folder_of(path_), O_PATH | O_DIRECTORY) {
  if (!folder_.is_open()) fail_to_write(path_, std::generic_category().message(errno));
  const std::string name = short_name(folder_, folder_of(path_)) + '/' + path_.filename().string();
  check(cg_set_file_type(CG_FILE_HDF5));
  int number = 0;
  check(cg_open(name.c_str(), CG_MODE_WRITE, &number));
  number_ = number;
}

NewFile::~NewFile() {
  if (number_ == 0) return;
  // An unfinished file is of no use, and gives its room back even if it has to stay open.
  const auto empty = [&] {
    std::error_code ignored;
    std::filesystem::resize_file(path_, 0, ignored);
  };
  if (!flushed(number_)) empty();
  if (flushed(number_)) cg_close(number_);
  empty();
}

void NewFile::check(int status) const {
  const int cause = std::exchange(errno, 0);
  if (status == CG_OK) return;
  // The library's own message names only the HDF5 call that failed.
  constexpr std::array disk_faults = {ENOSPC, EDQUOT, EFBIG, EIO, EACCES, EROFS, ENOMEM};
  const bool known = std::ranges::find(disk_faults, cause) != disk_faults.end();
  fail_to_write(path_, known ? std::generic_category().message(cause) : cg_get_error());
}

void NewFile::go(const std::string& path) const { check(cg_gopath(number_, from_root(path).c_str())); }

void NewFile::tag(const std::string& path, const Exponents& exponents) const {
  go(path);
  check(exponents == units::none ? cg_dataclass_write(CGNS_ENUMV(NondimensionalParameter))
                                 : cg_exponents_write(CGNS_ENUMV(RealSingle), exponents.data()));
}

void NewFile::vouch_for(const std::string& path, std::span<const std::byte> piece, std::size_t offset) const {
  Checksum& checksum = checksums_[from_root(path)];
  if (offset != checksum.bytes) throw std::logic_error(path + " is written out of order");
  checksum.add(piece);
}

void NewFile::write_text(const std::string& parent, const char* name, const std::string& text) const {
  if (text.c_str()[0] == '\0') return;  // an empty descriptor would make the whole file unreadable
  go(parent);
  check(cg_descriptor_write(name, text.c_str()));
  vouch_for(parent.empty() ? name : parent + '/' + name,
            std::as_bytes(std::span(text).first(std::min(text.find('\0'), text.size()))));
}

void NewFile::write_scalar(const std::string& parent, const char* name, double value,
                           const Exponents& exponents) const {
  const cgsize_t one = 1;
  go(parent);
  check(cg_array_write(name, CGNS_ENUMV(RealDouble), 1, &one, &value));
  tag(parent + '/' + name, exponents);
}

void NewFile::close() {
  write_text(own_name, checksums_name, checksums_text(checksums_));
  check(flushed(number_) ? CG_OK : CG_ERROR);
  check(cg_close(std::exchange(number_, 0)));
}

}  // namespace bladerow::cgns
