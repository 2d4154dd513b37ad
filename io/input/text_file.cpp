#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>

#include "io/input/limits.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"

namespace bladerow::input {

std::string read_text_file(const std::filesystem::path& file) {
  const std::string name = as_utf8(file.string());
  std::error_code failure;
  if (std::filesystem::is_directory(file, failure))
    throw InputError(name + " is a folder; name a file in it.");
  const auto too_big = [&](const std::string& size) {
    return InputError(fmt::format("{} holds {}the limit of {} MiB for an input file.", name, size,
                                  limits::file_bytes / limits::mebibyte));
  };
  if (const auto size = std::filesystem::file_size(file, failure); !failure && size > limits::file_bytes) {
    throw too_big(fmt::format("{:.1f} MiB, over ", static_cast<double>(size) / limits::mebibyte));
  }

  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    const std::string cause = std::generic_category().message(errno);
    std::vector<std::string> neighbours;
    std::filesystem::directory_iterator entry(file.has_parent_path() ? file.parent_path() : ".", failure);
    for (; !failure && entry != end(entry) && neighbours.size() < 1000; entry.increment(failure)) {
      if (entry->path().filename() != file.filename())
        neighbours.push_back(entry->path().filename().string());
    }
    throw InputError(
        fmt::format("cannot open {}: {}.{}", name, cause, suggestion(file.filename().string(), neighbours)));
  }
  // A pipe has no size to ask for beforehand.
  std::string bytes;
  std::array<char, 16384> piece{};
  while (stream.read(piece.data(), piece.size()) || stream.gcount() > 0) {
    bytes.append(piece.data(), stream.gcount());
    if (bytes.size() > limits::file_bytes) throw too_big("more than ");
  }
  if (stream.bad()) throw InputError(fmt::format("cannot read {} to its end.", name));
  return decode_text(bytes, name);
}

}  // namespace bladerow::input
