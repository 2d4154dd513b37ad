#pragma once

#include "physics/turbulence.hpp"

// The reference's update of the turbulence. Of the shared passes it takes only the arrays.
namespace bladerow::reference {

template <class Real>
void set_turbulence_rows(const TurbulenceRows<Real>& pass);

template <class Real>
void solve_turbulence_lines(const TurbulenceLines<Real>& pass);

}  // namespace bladerow::reference
