#pragma once

#include <array>
#include <vector>

#include "src/post/row_reference.hpp"

// A blade's boundary layers on one spanwise mesh surface of a viscous solution.
namespace bladerow {

/// For the upper and then the lower side, a value at each node from the leading edge to the trailing edge.
template <class Value>
using OnBothSides = std::array<std::vector<Value>, 2>;

/// The wall's stress along the section, positive in the direction in which the outer flow leaves the
/// stagnation point. It reads only the first and last j.
OnBothSides<double> streamwise_shear(const Solution& solution, std::size_t row, const RowReference& reference,
                                     int k);

struct LayerIntegrals {
  double displacement_thickness = 0;
  double momentum_thickness = 0;
  double eddy_ratio = 0;  ///< the highest in the layer
};

/// Along the wall's normal in the mesh surface k, against the flow that the local static pressure would give
/// to the gas at the layer's edge. That leaves out the outer flow's own curvature, and any shock's loss.
/// `free_pressure` is the rotary total pressure that comes into the row on this surface.
OnBothSides<LayerIntegrals> layer_integrals(const Solution& solution, std::size_t row, int k,
                                            double free_pressure);

}  // namespace bladerow
