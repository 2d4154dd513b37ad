#pragma once

#include "mesh/blade_stack.hpp"

namespace bladerow {

/// Sets the stack's tensions just high enough that, between any two sections, the blade's angles, thickness
/// and chord stay within theirs. A blade whose cubic loft does so already gets none.
/// Throws InputError if the sections cross each other.
void tension_loft(BladeStack& stack, const FlowPath& path);

}  // namespace bladerow
