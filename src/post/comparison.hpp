#pragma once

#include <array>
#include <string>
#include <vector>

#include "io/solution.hpp"

namespace bladerow {

/// Differences in one conserved variable, over its largest magnitude (momenta over the largest momentum).
struct VariableDifference {
  std::string name;
  double largest = 0;  ///< infinite if either side has a value that is not finite
  double rms = 0;
  std::size_t row = 0;  ///< where the largest is
  std::array<int, 3> node{};
  Vec3 position;
};

/// One integral figure of both solutions.
struct FigurePair {
  std::string name;  ///< its dotted path in summary.json
  double first = 0;
  double second = 0;
};

struct Comparison {
  std::array<VariableDifference, 5> variables;
  std::vector<FigurePair> figures;  ///< those that apply
  double largest = 0;               ///< over all the variables
  double default_tolerance = 0;     ///< 1e-4 if either side is single precision, else 1e-10
  double speed_up = 0;              ///< the second's solve time over the first's; NaN if either is zero
  std::vector<std::string> notes;   ///< such as that the meshes' points differ
};

/// Throws InputError if the two have different rows or node counts.
Comparison compare_solutions(const Solution& first, const Solution& second);

}  // namespace bladerow
