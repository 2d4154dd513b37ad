#pragma once

#include <cstddef>

// What the readers refuse to go beyond. docs/input-files.md states each of these.
namespace bladerow::input::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;
inline constexpr std::size_t file_bytes = 32 * mebibyte;
inline constexpr std::size_t case_bytes = 128 * mebibyte;  ///< a case with all its tables
inline constexpr std::size_t table_lines = 1'000'000;
inline constexpr std::size_t table_cells = 8'000'000;
inline constexpr std::size_t table_columns = 256;
inline constexpr std::size_t case_values = 1'000'000;
inline constexpr std::size_t nesting = 16;
inline constexpr std::size_t rows = 64;
inline constexpr double nodes_along_axis = 100'000;
inline constexpr double nodes = 400'000'000;  ///< five variables at each still fit a 32-bit index

}  // namespace bladerow::input::limits
