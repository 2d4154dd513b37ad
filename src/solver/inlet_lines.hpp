#pragma once

#include <vector>

#include "bc/inlet.hpp"
#include "io/case.hpp"
#include "mesh/spline.hpp"

// The case's inlet, in the solver's variables.
namespace bladerow {

/// The mean of the inlet's profile between two fractions of the span.
InletLine inlet_line(const Case& setup, double low, double high);

/// One for each node of the span, averaged over its share.
std::vector<InletLine> inlet_lines(const Case& setup, const std::vector<double>& span_fractions);

/// The peak speed times the larger wall's displacement thickness, as a fraction of the span, when the static
/// pressure is this part of the total. It is 0 for a uniform inflow.
double displacement_flow(const Case& setup, double pressure_ratio);

/// The profile's speed against the span, at this ratio of static to total pressure; empty if it is uniform.
Polyline inlet_speeds(const Case& setup, double pressure_ratio);

}  // namespace bladerow
