#pragma once

#include "io/import/blocks.hpp"

namespace bladerow::foreign {

/// Sets the hub and the casing, in the file's unit, from a CHANNEL block or the older HUB and SHROUD lists.
/// They stay empty if the file has neither.
void read_channel(const Block& file, Machine& machine);

}  // namespace bladerow::foreign
