#pragma once

#include <array>

#include "mesh/differences.hpp"
#include "physics/vortex_criteria.hpp"

// The fields that come from gradients, at one node. They take two passes over a block, since the pressure
// Laplacian is the divergence of the first pass's pressure gradient.
namespace bladerow {

/// Of the absolute velocity. Worked out in double precision, and kept in single.
struct VortexValues {
  Vector3<float> vorticity;
  float q_criterion = 0;
  float lambda2 = 0;
  float pressure_laplacian = 0;
  float density_gradient = 0;  ///< its size
};

/// The arrays of the two passes, on the host or on the device.
struct VortexArrays {
  BlockView block;
  std::array<const double*, 5> conserved{};
  double gamma = 0;
  Vec3* pressure_gradient = nullptr;
  VortexValues* values = nullptr;
};

BLADEROW_INLINE void vortex_first_pass(const VortexArrays& arrays, std::size_t node) {
  const NodeDifferences differences = differences_at(arrays.block, node);
  VelocityGradient<double> gradient;
  Vec3 density_gradient;
  Vec3 pressure_gradient;
  for (int axis = 0; axis < 3; ++axis) {
    const Difference& along = differences.along[axis];
    Vec3 velocity_change;
    double density_change = 0;
    double pressure_change = 0;
    for (int n = 0; n < along.count; ++n) {
      const std::size_t at = along.node[n];
      const double density = arrays.conserved[0][at];
      const Vec3 momentum{arrays.conserved[1][at], arrays.conserved[2][at], arrays.conserved[3][at]};
      const Vec3 velocity = (1 / density) * momentum;
      velocity_change =
          velocity_change + along.weight[n] * arrays.block.vector_in(along.passage[n], velocity);
      density_change += along.weight[n] * density;
      pressure_change +=
          along.weight[n] * (arrays.gamma - 1) * (arrays.conserved[4][at] - dot(momentum, velocity) / 2);
    }
    const Vec3& direction = differences.index_gradient[axis];
    gradient = {gradient.u + velocity_change.x * direction, gradient.v + velocity_change.y * direction,
                gradient.w + velocity_change.z * direction};
    density_gradient = density_gradient + density_change * direction;
    pressure_gradient = pressure_gradient + pressure_change * direction;
  }
  const Vec3 curl = vorticity(gradient);
  arrays.pressure_gradient[node] = pressure_gradient;
  arrays.values[node] = {{static_cast<float>(curl.x), static_cast<float>(curl.y), static_cast<float>(curl.z)},
                         static_cast<float>(q_criterion(gradient)),
                         static_cast<float>(lambda2(gradient)),
                         0,
                         static_cast<float>(norm(density_gradient))};
}

BLADEROW_INLINE void vortex_second_pass(const VortexArrays& arrays, std::size_t node) {
  const NodeDifferences differences = differences_at(arrays.block, node);
  double divergence = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const Difference& along = differences.along[axis];
    for (int n = 0; n < along.count; ++n) {
      const Vec3 gradient = arrays.block.vector_in(along.passage[n], arrays.pressure_gradient[along.node[n]]);
      divergence += along.weight[n] * dot(differences.index_gradient[axis], gradient);
    }
  }
  arrays.values[node].pressure_laplacian = static_cast<float>(divergence);
}

}  // namespace bladerow
