#pragma once

#include "io/figures.hpp"
#include "io/plot/html.hpp"
#include "io/solution.hpp"

namespace bladerow::report {

/// How the run ended, its warnings, and the few figures that are read first.
plot::Html verdict(const Solution& solution, const Figures& figures,
                   const std::vector<std::string>& more_warnings);

/// The inlet and outlet states, each row's figures, and the mixing planes' balances.
plot::Html figure_tables(const Solution& solution, const Figures& figures);

/// The machine, the work done and what the solver chose.
plot::Html run_table(const Solution& solution);

}  // namespace bladerow::report
