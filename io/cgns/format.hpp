#pragma once

#include <array>
#include <string>
#include <vector>

#include "io/solution.hpp"

// What the writer and the reader of the stored format agree on. docs/outputs.md describes it.
namespace bladerow::cgns {

inline constexpr int format_version = 2;

/// The first that can hold this mesh. Format 2 adds splitters, hub gaps and bent passages.
int format_of(const Mesh& mesh);

inline constexpr int base = 1;  ///< the library's number for the only one
inline constexpr const char* base_name = "Base";
inline constexpr const char* flow_name = "FlowSolution";
inline constexpr const char* own_name = "Bladerow";  ///< the user data under the base
inline constexpr const char* restart_name = "Restart";
inline constexpr const char* checksums_name = "Checksums";
inline constexpr const char* viscosity_model = "FlowEquationSet/ViscosityModel";

inline constexpr std::array<const char*, 3> coordinate_names = {"CoordinateX", "CoordinateY", "CoordinateZ"};
inline constexpr std::array<const char*, 5> conserved_names = {"Density", "MomentumX", "MomentumY",
                                                               "MomentumZ", "EnergyStagnationDensity"};

/// "Row01" for the first row.
std::string row_name(std::size_t row);

/// What a zone's name gains for each channel but the first: "Channel2".
std::string channel_name(int channel);

/// A zone must be right-handed, so a left-handed block is stored in the order i, k, j.
template <class Value>
std::array<Value, 3> in_zone_order(const Block& block, Value i, Value j, Value k) {
  return block.left_handed() ? std::array{i, k, j} : std::array{i, j, k};
}

/// Calls `visit(stored, node)` with the place in the zone and in the block of each node of `shape`, from
/// several threads.
template <class Visit>
void for_each_stored_node(const Block& block, const Shape& shape, const Visit& visit) {
  const Shape stored = block.left_handed() ? Shape{shape.ni, shape.nk, shape.nj} : shape;
#pragma omp parallel for collapse(2) if (shape.nodes() > 20000)
  for (int k = 0; k < shape.nk; ++k) {
    for (int j = 0; j < shape.nj; ++j) {
      const std::size_t to = block.left_handed() ? stored.index(0, k, j) : stored.index(0, j, k);
      const std::size_t from = shape.index(0, j, k);
      for (int i = 0; i < shape.ni; ++i) visit(to + i, from + i);
    }
  }
}

/// JSON for all of a mesh but its points, and for all of a run but its history. Numbers come back exactly.
/// The parsers throw std::exception for text that is not theirs.
std::string blocks_text(const Mesh& mesh);
Mesh parse_blocks(const std::string& text);
std::string record_text(const RunRecord& record);
RunRecord parse_record(const std::string& text);

/// Whether the file that holds this record was written with checksums.
bool promises_checksums(const std::string& record);

/// The history as one array: the columns of history.csv, sample after sample.
inline constexpr std::size_t history_columns = 9;
std::vector<double> history_table(const std::vector<HistorySample>& history);
std::vector<HistorySample> parse_history(const std::vector<double>& table);

}  // namespace bladerow::cgns
