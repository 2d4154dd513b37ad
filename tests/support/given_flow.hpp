#pragma once

#include <functional>

#include "io/solution.hpp"

// Meshes and flows given by formulas, for testing what is done with a solution without solving anything.
namespace bladerow::test {

/// A passage from x = 0 to 1, and from z = 0 to 1 or r = 1 to 2.
struct PassagePlan {
  Shape shape;
  bool annular = false;
  double pitch = 1;
  double shear = 0;  ///< how far the mesh is bent, leaned and swept
  BladeRange blade{0, 0, shape.nk};
  double thickness = 0;  ///< of the blade, as a fraction of the pitch
  double speed = 0;
  double start_x = 0;
};

inline Block passage(const PassagePlan& plan) {
  const auto [ni, nj, nk] = plan.shape;
  const auto [leading, trailing, tip, root] = plan.blade;
  Block block{plan.shape, std::vector<Vec3>(plan.shape.nodes()), plan.blade, plan.annular, plan.pitch,
              plan.speed};
  const auto hump = [](double along) { return std::sin(std::numbers::pi * along); };
  for (std::size_t node = 0; node < block.points.size(); ++node) {
    const auto [i, j, k] = plan.shape.indices(node);
    const double a = i / (ni - 1.0);
    const double b = j / (nj - 1.0);
    const double c = nk == 1 ? 0 : k / (nk - 1.0);
    const double x = a + 0.2 * plan.shear * hump(a) * (c - 0.3);
    const double height = c + 0.1 * plan.shear * hump(c);
    const double half =
        plan.blade.twin(i, k) ? 0 : plan.thickness / 2 * hump(1.0 * (i - leading) / (trailing - leading));
    const double y = plan.pitch * (std::lerp(half, 1 - half, b) + plan.shear * (x * x - 0.4 * height));
    block.points[node] = plan.annular
                             ? Vec3{plan.start_x + x, (1 + height) * std::cos(y), (1 + height) * std::sin(y)}
                             : Vec3{plan.start_x + x, y, height};
  }
  for (int k = 0; k < nk && trailing > leading; ++k) {
    const double first = block.at(leading, 0, k).x;
    const double last = block.at(trailing, 0, k).x;
    block.sections.push_back({first, last, 1.2 * (last - first), 0.4, 10 * degree, -50 * degree});
  }
  return block;
}

struct GasAtPoint {
  double pressure = 1e5;
  double temperature = 300;
  Vec3 velocity;
};

using GivenFlow = std::function<GasAtPoint(const Vec3&)>;

inline void set_node(Solution& solution, std::size_t row, std::size_t node, const GasAtPoint& at) {
  const GasInput& gas = solution.setup.gas;
  const double density = at.pressure / (gas.gas_constant * at.temperature);
  const double energy = at.pressure / (gas.gamma - 1) + density * dot(at.velocity, at.velocity) / 2;
  const std::array values = {density, density * at.velocity.x, density * at.velocity.y,
                             density * at.velocity.z, energy};
  for (std::size_t variable = 0; variable < values.size(); ++variable) {
    solution.flow[row][variable][node] = values[variable];
  }
}

inline Solution solution_of(const std::vector<PassagePlan>& plans, const GivenFlow& given) {
  Solution solution;
  solution.setup.inlet = {.total_pressure = 1.2e5, .total_temperature = 310};
  solution.setup.outlet.kind = OutletInput::Kind::mass_flow;
  for (std::size_t row = 0; row < plans.size(); ++row) {
    const Block& block = solution.mesh.emplace_back(passage(plans[row]));
    solution.setup.rows.push_back({"row"});
    for (std::vector<double>& variable : solution.flow.emplace_back()) variable.resize(block.points.size());
    for (std::size_t node = 0; node < block.points.size(); ++node) {
      set_node(solution, row, node, given(block.points[node]));
    }
  }
  return solution;
}

inline double radius_of(const Vec3& point) { return std::hypot(point.y, point.z); }

/// A vector at a point of an annulus, from its axial, tangential and radial parts.
inline Vec3 from_polar(const Vec3& point, double axial, double tangential, double radial = 0) {
  const double radius = radius_of(point);
  return turn_about_x(Vec3{axial, radial, tangential}, point.y / radius, point.z / radius);
}

}  // namespace bladerow::test
