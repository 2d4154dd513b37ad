#include "io/cgns/checksum.hpp"

#include <zlib.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

namespace bladerow::cgns {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checksum, crc, bytes)

void Checksum::add(std::span<const std::byte> piece) {
  constexpr std::size_t part = 1U << 18U;
  const auto length = [&](std::size_t n) { return std::min(part, piece.size() - n * part); };
  std::vector<uLong> parts((piece.size() + part - 1) / part);
#pragma omp parallel for if (parts.size() > 2)
  for (std::size_t n = 0; n < parts.size(); ++n)
    parts[n] = crc32_z(0, reinterpret_cast<const Bytef*>(&piece[n * part]), length(n));
  for (std::size_t n = 0; n < parts.size(); ++n)
    crc = static_cast<std::uint32_t>(crc32_combine(crc, parts[n], static_cast<z_off_t>(length(n))));
  bytes += piece.size();
}

std::string checksums_text(const Checksums& checksums) { return nlohmann::json(checksums).dump(); }

Checksums parse_checksums(const std::string& text) { return nlohmann::json::parse(text).get<Checksums>(); }

}  // namespace bladerow::cgns
