#pragma once

#include "bc/inlet.hpp"
#include "physics/viscosity.hpp"
#include "src/solver/backend.hpp"
#include "src/solver/first_guess.hpp"

// What viscous flow needs of a case and its mesh, before the first step.
namespace bladerow {

/// The case's gas. A Reynolds number is met in the first guess's flow, on the first row's chord.
Fluid<double> case_fluid(const Case& setup, const FirstGuess& guess);

/// A row's Reynolds number in the first guess's flow.
double guessed_reynolds(const Case& setup, const Fluid<double>& fluid, const FirstGuess& guess,
                        std::size_t row);

/// Whether the hub and the casing have friction.
std::array<bool, 2> endwall_friction(const Case& setup);

/// mesh.y_plus, or its default.
double aimed_y_plus(const Case& setup);

/// The height above a row's walls at which y+ is 1, as a flat plate in the first guess's flow would have it.
double viscous_length(const Case& setup, const Fluid<double>& fluid, const FirstGuess& guess,
                      std::size_t row);

/// Problem::inlet_viscosity.
double inlet_viscosity(const Case& setup, const Fluid<double>& fluid, const FirstGuess& guess);

/// The turbulence model's variable in the free stream.
double free_stream_eddy(const Problem& problem);

/// Gives it to each line of the inlet, with more in any boundary layer that the case gives there.
void add_inlet_eddies(const Problem& problem, const std::vector<double>& span_fractions,
                      std::vector<InletLine>& lines);

/// The same all over this rank's slab, to start from.
std::vector<double> starting_eddies(const Problem& problem, int level, std::size_t row);

/// Walls::endwall_speed of a slab: the hub's if `wall` is 0, else the casing's. Empty if it has no friction.
std::vector<double> endwall_speeds(const Case& setup, std::size_t row, const Block& slab, int wall);

/// Viscous::trips on a slab whose nodes are `distances` from the walls. Empty if the row fixes no transition.
std::array<std::vector<double>, 2> trip_reaches(const Problem& problem, int level, std::size_t row,
                                                const Block& slab, const std::vector<double>& distances);

/// Viscous::shape on this rank's slab.
std::array<std::vector<double>, 5> viscous_shape(const Problem& problem, int level, std::size_t row,
                                                 const Block& slab);

}  // namespace bladerow
