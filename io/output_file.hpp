#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "io/descriptor.hpp"

// Everything here throws MachineError, naming the file and the cause, if the disk fails it.
namespace bladerow {

/// Throws that error. A file that is being written aside is called by its final name.
[[noreturn]] void fail_to_write(const std::filesystem::path& file, std::string_view cause);

/// Writes the pieces one after another, straight to `file`. Give it a path from StagedFiles.
void write_file(const std::filesystem::path& file, std::initializer_list<std::string_view> pieces);

/// Writes a file aside and renames it, so that a reader sees the old one or the new one. Makes missing
/// folders.
void replace_file(const std::filesystem::path& file, std::string_view contents);

/// Throws unless files can be made in this folder. Leaves nothing behind, not even the folder.
void require_writable(const std::filesystem::path& folder);

/// Files that are written aside, and take their names in a folder only once all are whole and on the disk.
/// Without a commit the folder stays as it was. A second one for the same folder waits for the first to go.
class StagedFiles {
 public:
  explicit StagedFiles(std::filesystem::path folder);
  ~StagedFiles();

  /// Where to write the file that will get this name.
  std::filesystem::path add(const std::string& name);

  const std::filesystem::path& folder() const { return folder_; }
  const std::vector<std::string>& names() const { return names_; }

  /// Waits until all are on the disk, so that a power cut cannot take both them and what they replace.
  /// In a folder that was empty there is nothing to lose, and no wait.
  void flush();

  /// Flushes, then renames the files in the order in which they were added.
  void commit();

 private:
  std::filesystem::path folder_;
  std::filesystem::path aside_;
  Descriptor lock_;
  std::vector<std::string> names_;
  std::size_t flushed_ = 0;
  bool was_empty_ = false;
};

}  // namespace bladerow
