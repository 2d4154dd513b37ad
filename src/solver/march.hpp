#pragma once

#include "src/solver/control.hpp"
#include "src/solver/problem.hpp"

namespace bladerow {

/// Steps a problem until it converges or must stop, and fills the solution's flow, record and restart data.
/// The solution comes with its case, its mesh and the names in its record.
void march(const Problem& problem, const FirstGuess& guess, Backend& backend, const SolveControl& control,
           Solution& solution);

}  // namespace bladerow
