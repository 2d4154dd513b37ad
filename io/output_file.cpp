#include "io/output_file.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <atomic>
#include <cerrno>
#include <climits>

#include "mesh/errors.hpp"

namespace bladerow {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view aside_name = ".bladerow-partial";

/// Where a file that is being written aside is meant to end up.
fs::path final_place(const fs::path& file) {
  const fs::path folder = file.parent_path();
  return folder.filename() == aside_name ? folder.parent_path() / file.filename() : file;
}

[[noreturn]] void fail(const fs::path& path, std::error_code cause = {errno, std::generic_category()}) {
  fail_to_write(path, cause.message());
}

const fs::path& made(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail(folder, error);
  return folder;
}

/// `shown` names the file in a message.
void write_pieces(const fs::path& file, const fs::path& shown,
                  std::initializer_list<std::string_view> pieces) {
  Descriptor out(file, O_WRONLY | O_CREAT | O_TRUNC);
  if (!out.is_open()) fail(shown);
  for (std::string_view piece : pieces) {
    while (!piece.empty()) {
      const ssize_t written = ::write(out.number(), piece.data(), piece.size());
      if (written < 0 && errno != EINTR) fail(shown);
      if (written > 0) piece.remove_prefix(written);
    }
  }
  if (!out.close()) fail(shown);
}

void flush_file(const fs::path& file, const fs::path& shown) {
  const Descriptor in(file, O_RDONLY);
  // EINVAL is a file system that cannot be asked to flush.
  if (!in.is_open() || (::fsync(in.number()) != 0 && errno != EINVAL)) fail(shown);
}

void rename_file(const fs::path& from, const fs::path& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) fail(to);
}

/// A file with a name that no other thread or process uses, removed when this goes.
struct Temporary {
  explicit Temporary(const fs::path& folder) {
    static std::atomic<unsigned> count;
    path = folder / fmt::format("{}-{}-{}", aside_name, ::getpid(), count++);
  }
  ~Temporary() { ::unlink(path.c_str()); }
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;

  fs::path path;
};

}  // namespace

void fail_to_write(const fs::path& file, std::string_view cause) {
  throw MachineError(fmt::format("cannot write {}: {}; make room or choose another place with --out",
                                 final_place(file).string(), cause));
}

void write_file(const fs::path& file, std::initializer_list<std::string_view> pieces) {
  write_pieces(file, file, pieces);
}

void replace_file(const fs::path& file, std::string_view contents) {
  std::error_code error;
  if (fs::is_other(file, error)) return write_file(file, {contents});  // a pipe or a terminal
  const Temporary aside(made(file.has_parent_path() ? file.parent_path() : "."));
  write_pieces(aside.path, file, {contents});
  flush_file(aside.path, file);
  rename_file(aside.path, file);
}

void require_writable(const fs::path& folder) {
  std::error_code error;
  fs::path nearest = fs::absolute(folder, error);
  while (!error && nearest.has_relative_path() && !fs::exists(nearest, error)) {
    if (fs::is_symlink(fs::symlink_status(nearest, error)))
      fail(folder, make_error_code(std::errc::no_such_file_or_directory));
    error.clear();
    if (nearest.filename().native().size() > NAME_MAX)
      fail(folder, make_error_code(std::errc::filename_too_long));
    nearest = nearest.parent_path();
  }
  if (error) fail(folder, error);
  const Temporary probe(nearest);
  write_pieces(probe.path, folder, {"\n"});
}

StagedFiles::StagedFiles(fs::path folder)
    : folder_(std::move(folder)), aside_(folder_ / aside_name), lock_(made(folder_), O_RDONLY | O_DIRECTORY) {
  // Some network disks have no locks, and there one writer at a time is the user's to arrange.
  while (::flock(lock_.number(), LOCK_EX) != 0 && errno == EINTR) continue;
  std::error_code error;
  fs::remove_all(aside_, error);  // left by a run that was killed
  was_empty_ = fs::is_empty(folder_, error);
  fs::create_directory(aside_, error);
  if (error) fail(folder_, error);
}

StagedFiles::~StagedFiles() {
  std::error_code ignored;
  fs::remove_all(aside_, ignored);
}

fs::path StagedFiles::add(const std::string& name) {
  std::error_code ignored;
  if (fs::is_directory(fs::symlink_status(folder_ / name, ignored))) {
    fail(folder_ / name, make_error_code(std::errc::is_a_directory));
  }
  names_.push_back(name);
  return aside_ / name;
}

void StagedFiles::flush() {
  if (was_empty_) return;
  for (; flushed_ < names_.size(); ++flushed_)
    flush_file(aside_ / names_[flushed_], folder_ / names_[flushed_]);
}

void StagedFiles::commit() {
  flush();
  for (const std::string& name : names_) rename_file(aside_ / name, folder_ / name);
}

}  // namespace bladerow
