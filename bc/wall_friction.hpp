#pragma once

#include "bc/wall_law.hpp"

// Adiabatic walls with friction. A wall node stands for the fluid in half a cell, and slips as the wall law
// says; the wall's force and the first edge's diffusion both carry the law's stress.
namespace bladerow {

template <class Real>
struct Walls {
  Viscous<Real> flow;
  WallLaw<Real> law;
  bool may_be_laminar = false;
  const Real* endwall_speed[2] =
      {};  ///< of the hub and the casing at each i, as Viscous::speed; none for slip

  /// What one wall does at one of its nodes.
  struct Friction {
    Real area = 0;  ///< 0 if there is no such wall
    int edge = 0;   ///< the node from which the first edge leaves
    Real diffusion = 0;
    Real drag = 0;
    Vector3<Real> force;  ///< on the gas
    Real power = 0;
    Real y_plus = 0;
  };

  /// Of the blade if `axis` is 1, or of an endwall if it is 2.
  BLADEROW_INLINE Friction friction(int axis, int i, int j, int k) const {
    const Grid<Real>& grid = flow.grid;
    const int index = axis == 1 ? j : k;
    const int last = (axis == 1 ? grid.nj : grid.nk) - 1;
    const Real* const speeds = index == 0 ? endwall_speed[0] : endwall_speed[1];
    if ((index > 0 && index < last) || (axis == 2 && speeds == nullptr)) return {};
    const int at = grid.at(i, j, k);
    const int first = at + (index == 0 ? 1 : -1) * (axis == 1 ? grid.row : grid.plane());
    Friction result{.edge = index == 0 ? at : first};
    Real share = 1;
    result.area = grid.edge(axis, result.edge);
    if (axis == 1) share = blade_share(i, j, k);
    if (share == 0) return {};
    const Real conductance = flow.shape(result.edge, axis);
    const Real height = result.area / conductance;
    result.area *= share;

    const Real speed = axis == 1 ? flow.speed : speeds[i];
    const Node<Real> node = to_node(flow.gas, flow.state.load(at));
    const Node<Real> above = to_node(flow.gas, flow.state.load(first));
    const Vector3<Real> wall = flow.template carried<Real>(at, speed);
    const Vector3<Real> passing = above.velocity - flow.template carried<Real>(first, speed);
    const Real viscosity =
        (flow.fluid.viscosity_at(flow.gas, node) + flow.fluid.viscosity_at(flow.gas, above)) / 2;
    const Real per_viscosity = (node.density + above.density) / (2 * viscosity);
    const Real reynolds = norm(passing) * height * per_viscosity;
    WallGap<Real> gap = law(reynolds);
    if (may_be_laminar) {
      // The law holds once the first node has half the model's variable that a turbulent layer would give it.
      const Real turbulent = karman * root(reynolds * gap.resistance) + Real(1e-20);
      const Real part = smaller(2 * flow.eddy(first, 0) * per_viscosity / turbulent, Real(1));
      gap = {1 + part * (gap.resistance - 1), part * gap.slip};
    }
    result.y_plus = root(reynolds * gap.resistance);

    // The force is -resistance x passing once the node slips as it should. The part that follows the node's
    // own speed damps it, and is all of the force unless the node hardly slips.
    const Real resistance = share * conductance * viscosity * gap.resistance;
    result.diffusion = (1 - share) * flow.diffusion(result.edge, axis) + resistance / (1 - gap.slip);
    result.drag = resistance / larger(gap.slip, Real(0.4));
    result.force = (result.drag * gap.slip - resistance) * passing - result.drag * (node.velocity - wall);
    result.power = dot(result.force, wall);
    return result;
  }

 private:
  /// The part of a node's pitchwise faces that is blade.
  BLADEROW_INLINE Real blade_share(int i, int j, int k) const {
    const Grid<Real>& grid = flow.grid;
    const BladeRange side = grid.side(j);
    if (!side.twin(i, k)) return 1;
    if (!side.touches(i, k)) return 0;
    Real all = 0;
    Real blade = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const int a = i - corner % 2;
      const int c = k - corner / 2;
      if (a < 0 || a > grid.ni - 2 || c < 0 || (c > 0 && c > grid.nk - 2)) continue;
      const Real area = norm(grid.area(1, grid.at(a, j, c)));
      all += area;
      if (side.wall_face(a, c)) blade += area;
    }
    return blade / all;
  }
};

/// Puts the walls' friction into Viscous::diffusion and Viscous::source, after EdgeDiffusion.
template <class Real>
struct WallFriction {
  Walls<Real> walls;

  /// The lines along i on the passage's two sides, then the rest of those on its endwalls.
  Shape work() const {
    const Layout& layout = walls.flow.grid;
    return {layout.ni, 2 * layout.nk + (layout.nk > 1 ? 2 * (layout.nj - 2) : 0), 1};
  }

  BLADEROW_INLINE void operator()(int i, int line, int /*unused*/) const {
    const Viscous<Real>& flow = walls.flow;
    const Layout& layout = flow.grid;
    const bool side = line < 2 * layout.nk;
    const int j = side ? line % 2 * (layout.nj - 1) : line / 2 - layout.nk + 1;
    const int k = side ? line / 2 : line % 2 * (layout.nk - 1);
    Real drag = 0;
    Real power = 0;
    Vector3<Real> force;
    for (int axis = 1; axis < 3; ++axis) {
      const auto friction = walls.friction(axis, i, j, k);
      if (friction.area == 0) continue;
      flow.diffusion(friction.edge, axis) = friction.diffusion;
      drag += friction.drag;
      force = force + friction.force;
      power += friction.power;
    }
    // The step takes the drag off again, at the velocity that the node then has.
    const int at = layout.at(i, j, k);
    const Vector3<Real> velocity = to_node(flow.gas, flow.state.load(at)).velocity;
    force = force + drag * velocity;
    flow.diffusion(at, flow.drag) = drag;
    flow.source(at, 0) = force.x;
    flow.source(at, 1) = force.y;
    flow.source(at, 2) = force.z;
    flow.source(at, 3) = power + drag * dot(velocity, velocity) / 2;
  }
};

/// What a result shows of viscous flow: the stress on a wall, which in a corner is the blade's; y+ there; and
/// the eddy viscosity.
template <class Real>
struct ViscousReport {
  enum : int { y_plus = 3, eddy_viscosity = 4 };
  Walls<Real> walls;
  Field<Real> report;

  BLADEROW_INLINE void operator()(int i, int j, int k) const {
    const Viscous<Real>& flow = walls.flow;
    const int at = flow.grid.at(i, j, k);
    auto friction = walls.friction(1, i, j, k);
    if (friction.area == 0) friction = walls.friction(2, i, j, k);
    const Vector3<Real> stress = (friction.area > 0 ? -1 / friction.area : 0) * friction.force;
    const Node<Real> node = to_node(flow.gas, flow.state.load(at));
    const Real variable = flow.eddy.data == nullptr ? 0 : flow.eddy(at, 0);
    report(at, 0) = stress.x;
    report(at, 1) = stress.y;
    report(at, 2) = stress.z;
    report(at, y_plus) = friction.y_plus;
    report(at, eddy_viscosity) = flow.eddy_viscosity(node, flow.fluid.viscosity_at(flow.gas, node), variable);
  }
};

}  // namespace bladerow
