#pragma once

#include <string>

#include "io/case.hpp"
#include "io/cgns/new_file.hpp"

// All of a file that does not depend on the nodes' values: the base, its families, and the zones with their
// patches and connections. None of this reads a block's points.
namespace bladerow::cgns {

/// One channel of one passage of the `count` that a file holds of a row.
struct Zone {
  std::size_t row = 0;
  int passage = 0;
  int count = 1;
  int channel = 0;

  /// "Row01", or "Row01Passage002" where there are several; then any channel_name().
  std::string name() const;
};

void write_base(const NewFile& file, const Case& setup, const Mesh& mesh);

/// Returns the library's number for the zone.
int write_zone(const NewFile& file, const Case& setup, const Mesh& mesh, const Zone& zone);

}  // namespace bladerow::cgns
