#include <algorithm>
#include <optional>

#include "src/post/averages.hpp"
#include "src/post/viscous_figures.hpp"
#include "src/solver/scales.hpp"
#include "src/solver/viscous_setup.hpp"

namespace bladerow {
namespace {

/// The force of the gas on some wall of one passage.
struct Load {
  Vec3 force;         ///< in local components
  double moment = 0;  ///< about the axis; the pitchwise force in a linear cascade

  void add(const Block& block, std::size_t node, const Vec3& pull) {
    const Vec3& point = block.points[node];
    const Vec3 local = local_components(block, point, pull);
    force = force + local;
    moment += (block.annular ? std::hypot(point.y, point.z) : 1) * local.y;
  }
};

Load blade_friction(const Solution& walls, std::size_t row) {
  const Block& block = walls.mesh[row];
  const int layers = block.two_dimensional() ? 1 : 2;
  const std::vector<BladeWall> sides = block.sides();
  Load load;
  for (int k = 0; k + layers <= block.shape.nk; ++k) {
    for (int i = block.blade.leading; i < block.blade.trailing; ++i) {
      for (const auto& [j, upper, blade] : sides) {
        if (!blade.wall_face(i, k)) continue;
        const double share = norm(face_area(block, Axis::j, i, j, k)) / (2 * layers);
        for (int corner = 0; corner < 2 * layers; ++corner) {
          const std::size_t node = block.shape.index(i + corner % 2, j, k + corner / 2);
          load.add(block, node, share * wall_stress(walls, row, node));
        }
      }
    }
  }
  return load;
}

/// On one pitchwise line of an endwall. A node in the corner holds the blade's stress, so it takes its
/// neighbour's.
Load endwall_friction(const Solution& layers, std::size_t row, int i, int k) {
  const Block& block = layers.mesh[row];
  Load load;
  for (int j = 0; j < block.shape.nj; ++j) {
    const Channel channel = block.channel(block.splitters.channel_of(j));
    const std::size_t node = block.shape.index(i, std::clamp(j, channel.first + 1, channel.last - 1), k);
    load.add(block, node, norm(node_area(block, Axis::k, i, j, k)) * wall_stress(layers, row, node));
  }
  return load;
}

}  // namespace

void add_friction(const Skin& skin, std::size_t row, RowFigures& figures) {
  const Block& block = skin.layers.mesh[row];
  const double passages = quoted_passages(block);
  ViscousFigures& viscous = figures.viscous;
  if (block.blade.trailing > block.blade.leading) {
    const Load load = blade_friction(skin.walls, row);
    figures.axial_force += viscous.axial_friction = load.force.x;
    figures.tangential_force += viscous.tangential_friction = load.force.y;
    figures.torque += passages * load.moment;
    figures.power -= block.speed * passages * load.moment;
  }

  const Case& setup = skin.layers.setup;
  std::optional<double> power;
  for (int wall = 0; wall < 2; ++wall) {
    const std::vector<double> speeds = endwall_speeds(setup, row, block, wall);
    const bool with_row = setup.rows[row].endwalls[wall].speed.value_or(block.speed) == block.speed;
    for (int i = 0; i < std::ssize(speeds); ++i) {
      if (speeds[i] == 0) continue;
      const double moment =
          passages * endwall_friction(skin.layers, row, i, wall * (block.shape.nk - 1)).moment;
      power = power.value_or(0) - Scales(setup).speed * speeds[i] * moment;
      if (with_row) figures.torque += moment;
    }
  }
  if (!power) return;
  viscous.endwall_power = *power;
  figures.power = *power + (figures.moving ? figures.power : 0);
}

}  // namespace bladerow
