#pragma once

#include "mesh/blade_input.hpp"
#include "mesh/section.hpp"

namespace bladerow {

/// Generates a section, with its leading edge at the origin, for a cascade of this pitch.
/// Throws InputError, giving what can be had, for parameters that contradict each other.
Section generate_section(const SectionDesign& design, double pitch);

}  // namespace bladerow
