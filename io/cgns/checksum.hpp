#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

namespace bladerow::cgns {

/// The CRC-32 of a node's data, taken piece by piece in the order in which it is stored.
struct Checksum {
  std::uint32_t crc = 0;
  std::size_t bytes = 0;

  void add(std::span<const std::byte> piece);
  friend bool operator==(const Checksum&, const Checksum&) = default;
};

/// By each node's path from the root of the file.
using Checksums = std::map<std::string, Checksum>;

/// As JSON. The parser throws std::exception for text that is not its own.
std::string checksums_text(const Checksums& checksums);
Checksums parse_checksums(const std::string& text);

}  // namespace bladerow::cgns
