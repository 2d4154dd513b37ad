#pragma once

#include "src/solver/backend.hpp"
#include "src/solver/first_guess.hpp"

namespace bladerow {

/// Chooses the levels and the eddy viscosity. The case and the rows must outlive the result.
Problem make_problem(const Case& setup, const std::vector<RowMesh>& rows, const FirstGuess& guess,
                     int rank = 0, int ranks = 1);

/// The first guess on this rank's slabs of a level.
std::vector<RowState> guessed_state(const Problem& problem, const FirstGuess& guess, int level);

/// Work units in one cycle whose finest mesh is this level.
double cycle_work(const Problem& problem, const Settings& settings, int level);

}  // namespace bladerow
