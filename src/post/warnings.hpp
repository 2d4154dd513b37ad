#pragma once

#include "io/figures.hpp"
#include "io/solution.hpp"

namespace bladerow {

/// The case's warnings, the run's, and any reasons that the figures give to doubt the result, each once.
std::vector<std::string> result_warnings(const Solution& solution, const Figures& figures);

}  // namespace bladerow
