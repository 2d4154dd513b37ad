#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

// The points of a sweep, as asked for. Every fault is an InputError.
namespace bladerow {

inline constexpr std::size_t most_sweep_points = 100'000;

struct SweepPoints {
  std::vector<std::string> keys;                 ///< dotted, as for --set
  std::vector<std::vector<std::string>> values;  ///< for each point, a YAML value for each key
  std::vector<std::string> warnings;

  /// "key=value" for each key.
  std::vector<std::string> settings(std::size_t point) const;
};

/// "KEY=FIRST:LAST:COUNT" or "KEY=A,B,C". Commas inside brackets or quotes do not separate.
SweepPoints parse_variation(const std::string& text);

/// A table with a key at the head of each column, and a point on each line.
SweepPoints read_points(const std::filesystem::path& file);

/// Every point of `outer` with every point of `inner`, which changes faster.
SweepPoints product(const SweepPoints& outer, const SweepPoints& inner);

/// Cuts at each separator that is outside brackets and quotes, and trims the parts.
std::vector<std::string> outer_parts(std::string_view text, char separator);

void require_few_enough(double count, const std::string& place);
void require_distinct(const std::vector<std::string>& keys);

}  // namespace bladerow
