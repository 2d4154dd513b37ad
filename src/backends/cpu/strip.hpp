#pragma once

#include <cstddef>

#include "physics/step.hpp"
#include "physics/stresses.hpp"
#include "physics/transfer.hpp"
#include "physics/turbulence.hpp"

namespace bladerow {

/// The rows [j_begin, j_end) of the planes [k_begin, k_end): one thread's task, sized to stay in its cache.
struct Strip {
  int j_begin = 0;
  int j_end = 0;
  int k_begin = 0;
  int k_end = 0;
};

/// Rows of scratch for each row of a strip, and besides those. Each is Layout::row + row_alignment long.
inline constexpr int scratch_per_row = 50;
inline constexpr int scratch_besides = 4 * scratch_per_row + 40;

/// The vectorised loops, as compiled for one width of register.
template <class Real>
struct VectorLoops {
  void (*interior)(const Step<Real>& step, Strip strip, Real* scratch);
  void (*restrict_row)(const Restrict<Real>& op, int j, int k, Real* scratch);
  void (*prolong_row)(const Prolong<Real>& op, int j, int k, Real* scratch);
  void (*edge_diffusion)(const EdgeDiffusion<Real>& op, int count, int j, int k);
  void (*stress_sources)(const StressSources<Real>& op, int count, int j, int k);
  void (*turbulence_rows)(const TurbulenceRows<Real>& op, int count, int j, int k);
  void (*turbulence_lines)(const TurbulenceLines<Real>& op, int count, int j, int k);
};

template <class Real, int Bytes>
VectorLoops<Real> vector_loops();

}  // namespace bladerow
