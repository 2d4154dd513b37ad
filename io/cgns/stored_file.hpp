#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "io/cgns/checksum.hpp"
#include "io/cgns/library.hpp"

namespace bladerow::cgns {

/// The nodes of a CGNS file, by their paths from its root. This goes through the library's lower level, which
/// reads only what is asked for and takes files from later releases of the library.
class StoredFile {
 public:
  /// Throws InputError if the file is missing, empty, cut short, not CGNS or damaged.
  explicit StoredFile(std::filesystem::path path);
  ~StoredFile();

  std::uintmax_t bytes() const { return bytes_; }
  bool has(const std::string& path) const;

  /// From now on, a node that is named here must exist, and must match when it is read.
  void expect(Checksums checksums) { unverified_ = std::move(checksums); }

  // These throw std::runtime_error if the node is missing, holds something else or fails its checksum.
  std::vector<std::string> children(const std::string& path) const;
  bool is_array(const std::string& path) const;
  std::string text(const std::string& path) const;
  float single(const std::string& path) const;
  std::vector<double> doubles(const std::string& path) const;

  /// Calls `take(layer, values)` for some of the layers, along its slowest index, of an array of this many
  /// layers of `size` values each.
  void read_layers(const std::string& path, std::size_t size, int count, const std::vector<int>& layers,
                   const std::function<void(std::size_t, const std::vector<double>&)>& take) const;

  /// Reads every node whose checksum has not been compared yet.
  void verify_rest() const;

  /// Throws an InputError: the file's name, then these words.
  [[noreturn]] void refuse(const std::string& reason) const;

 private:
  class Node;
  void require_whole() const;
  void verify(const std::string& path, const Checksum& found) const;
  template <class Values>
  Values read(const std::string& path, const char* type) const;

  LibraryLock lock_;
  std::filesystem::path path_;
  Descriptor descriptor_;
  std::uintmax_t bytes_ = 0;
  int number_ = 0;
  double root_ = 0;
  mutable Checksums unverified_;
};

}  // namespace bladerow::cgns
