#pragma once

#include "src/post/figures.hpp"

namespace bladerow {

/// Fills in the figures of a row that come from its blade: forces, throat, incidence, peak Mach number and
/// diffusion. Those of its inlet and outlet must be there already. Does nothing to a row with no blade.
void add_blade_figures(const Skin& skin, std::size_t row, RowFigures& figures);

}  // namespace bladerow
