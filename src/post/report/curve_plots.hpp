#pragma once

#include "io/figures.hpp"
#include "io/plot/plot.hpp"
#include "io/solution.hpp"

namespace bladerow::report {

/// A row's isentropic Mach number and pressure coefficient along the blade, with any measured points. None
/// with no blade.
std::vector<plot::Plot> surface_plots(const Solution& solution, std::size_t row, bool suction_is_upper);

/// Pitchwise averages at a row's inlet and outlet against span.
std::vector<plot::Plot> span_plots(const Solution& solution, std::size_t row);

/// None with no history.
std::vector<plot::Plot> convergence_plots(const Solution& solution);

/// What a mass flow is quoted in, and for how much of the machine.
std::string mass_flow_unit(const Mesh& mesh);

}  // namespace bladerow::report
