#pragma once

#include <string>
#include <vector>

#include "io/figures.hpp"
#include "io/solution.hpp"

// The text of a result's CSV files.
namespace bladerow {

std::string surface_csv(const std::vector<SurfaceDistribution>& surfaces);
std::string span_csv(const std::vector<SpanPoint>& points);
std::string history_csv(const std::vector<HistorySample>& history);

}  // namespace bladerow
