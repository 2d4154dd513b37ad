#include "src/backends/reference/stresses.hpp"

#include "src/backends/reference/loops.hpp"

namespace bladerow::reference {
namespace {

constexpr int y = 1;  // places in a velocity, and in a source
constexpr int z = 2;
constexpr int power = 3;

/// The step conducts heat as if the Prandtl number were 1, since it diffuses the stagnation enthalpy.
template <class Real>
void add_conduction(const Viscous<Real>& flow, int axis, int left, int right) {
  constexpr auto eddy_prandtl = Real(0.9F);
  const GasAt<Real> a(flow, left);
  const GasAt<Real> b(flow, right);
  const Real whole = flow.diffusion(left, axis);
  const Real molecular = flow.shape(left, axis) * (a.viscosity + b.viscosity) / 2;
  const Real conductance = molecular / flow.fluid.prandtl + (whole - molecular) / eddy_prandtl;
  const Real heat = (conductance - whole) * (b.temperature - a.temperature) / (flow.gas.gamma - 1);
  flow.source(left, power) += heat;
  flow.source(right, power) -= heat;
}

/// The step's force on an edge follows the whole difference in velocity. In an annulus the part that is a
/// solid rotation must come off it, and its two ends must feel equal and opposite torques about the axis.
template <class Real>
void add_swirl(const Viscous<Real>& flow, int axis, int left, int right) {
  const GasAt<Real> a(flow, left);
  const GasAt<Real> b(flow, right);
  const Real dy = flow.place(right, 0) - flow.place(left, 0);
  const Real dz = flow.place(right, 1) - flow.place(left, 1);
  const Real mean_y = flow.place(left, 0) + dy / 2;
  const Real mean_z = flow.place(left, 1) + dz / 2;
  const Real v = (a.velocity[y] + b.velocity[y]) / 2;
  const Real w = (a.velocity[z] + b.velocity[z]) / 2;
  const Real omega = (mean_y * w - mean_z * v) / (mean_y * mean_y + mean_z * mean_z);
  const Real diffusion = flow.diffusion(left, axis);
  const Real solid_y = -diffusion * omega * dz;
  const Real solid_z = diffusion * omega * dy;
  const Real force_y = diffusion * (b.velocity[y] - a.velocity[y]) - solid_y;
  const Real force_z = diffusion * (b.velocity[z] - a.velocity[z]) - solid_z;
  const Real missing_torque = dy * force_z - dz * force_y;
  for (const int n : {left, right}) {
    const Real sign = n == left ? 1 : -1;
    const Real radius = std::hypot(flow.place(n, 0), flow.place(n, 1));
    const Real tangential = missing_torque / (2 * radius);
    flow.source(n, y) -= sign * solid_y + tangential * flow.place(n, 1) / radius;
    flow.source(n, z) -= sign * solid_z - tangential * flow.place(n, 0) / radius;
    flow.source(n, power) -= sign * (solid_y * v + solid_z * w);
  }
}

}  // namespace

template <class Real>
void set_diffusion(const Viscous<Real>& flow) {
  for_edges(flow.grid, [&](int axis, int left, int right) {
    const GasAt<Real> a(flow, left);
    const GasAt<Real> b(flow, right);
    flow.diffusion(left, axis) = flow.shape(left, axis) * std::sqrt((a.viscosity + a.eddy_viscosity) *
                                                                    (b.viscosity + b.eddy_viscosity));
  });
}

template <class Real>
void add_stress_sources(const Viscous<Real>& flow) {
  const Layout& grid = flow.grid;
  // A wall's node, which has a drag, keeps what the wall has just given it.
  for_nodes(grid.ni, grid.nj, grid.nk, [&](int i, int j, int k) {
    const int n = grid.at(i, j, k);
    if (flow.diffusion(n, flow.drag) > 0) return;
    for (int m = 0; m < 4; ++m) flow.source(n, m) = 0;
  });
  for_edges(grid, [&](int axis, int left, int right) {
    add_conduction(flow, axis, left, right);
    if (flow.place.data != nullptr) add_swirl(flow, axis, left, right);
  });
}

template void set_diffusion(const Viscous<float>&);
template void set_diffusion(const Viscous<double>&);
template void add_stress_sources(const Viscous<float>&);
template void add_stress_sources(const Viscous<double>&);

}  // namespace bladerow::reference
