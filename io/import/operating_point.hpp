#pragma once

#include "io/import/machine.hpp"

namespace bladerow::foreign {

/// For a file that holds only geometry: inviscid air, at a flow and any missing speeds that meet the blades
/// squarely and keep well below Mach 1. It adds notes that say so.
void assume_operating_point(Machine& machine);

}  // namespace bladerow::foreign
