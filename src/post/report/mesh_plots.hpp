#pragma once

#include "io/case.hpp"
#include "io/plot/plot.hpp"

namespace bladerow::report {

/// Rows of plots: the blade-to-blade mesh at mid-span with, in 3D, the meridional one; then both edges of
/// each blade. Where lines would merge, only some are drawn and the title says so.
std::vector<std::vector<plot::Plot>> mesh_plots(const Case& setup, const Mesh& mesh);

}  // namespace bladerow::report
