// Properties of the pointwise formulas, on seeded random states.
#include <gtest/gtest.h>

#include <random>

#include "bc/mixing_plane.hpp"
#include "physics/dissipation.hpp"
#include "physics/flux.hpp"
#include "physics/wall_mixing.hpp"

namespace bladerow::test {
namespace {

using State = Conserved<double>;
using Line = std::array<Node<double>, 4>;

double gap(const State& a, const State& b) {
  return std::abs(a.mass - b.mass) + norm(a.momentum - b.momentum) + std::abs(a.energy - b.energy);
}

/// One trial's gas, and whatever else it draws.
class Draw {
 public:
  explicit Draw(unsigned seed) : random_(seed) {
    gas.gamma = between(1.1, 1.67);
    gas.slowing = seed % 2 == 0 ? 1 : between(0.01, 1);
    gas.inverse_slowing = 1 / gas.slowing;
  }

  double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  Vec3 vector(double size) { return {between(-size, size), between(-size, size), between(-size, size)}; }

  /// From a whole density and pressure.
  State state(double density, const Vec3& velocity, double pressure) const {
    return to_conserved(gas, density - 1, velocity, pressure - 1 / gas.gamma);
  }

  State state(double speed = 1.2) {
    const double density = between(0.3, 2);
    const Vec3 velocity = vector(speed);
    return state(density, velocity, density * between(0.6, 1.4) / gas.gamma);
  }

  /// Four nodes along a mesh line, as smooth or as rough as may be.
  Line line() {
    const State base = state();
    const double roughness = std::pow(10, between(-3, 0));
    Line nodes;
    for (Node<double>& node : nodes) node = to_node(gas, base + roughness * (state() - base));
    return nodes;
  }

  Edge<double> edge() { return {vector(1), between(0.1, 2), 1, 1, between(-0.5, 0.5), between(0, 0.1)}; }

  State smoothing(const Line& nodes, const Edge<double>& along) const {
    constexpr Dissipation<double> rule{.shock = 0.2,
                                       .shear = 0.3,
                                       .threshold = 0.01,
                                       .fourth = 0.02,
                                       .least_convected = 0.5,
                                       .least_acoustic = 0.2};
    return edge_flux<true, Diffusing::span>(gas, rule, nodes[0], nodes[1], nodes[2], nodes[3], along).net;
  }

  Node<double> node(double density, const Vec3& velocity, double pressure) const {
    return to_node(gas, state(density, velocity, pressure));
  }

  /// What the wall mixing passes from b to a, in a row that moves at `frame`.
  template <bool Moving = true>
  State wall_mixing(const Node<double>& a, const Node<double>& b, const Vec3& frame) const {
    Residual<double> flux{};
    add_wall_mixing<Moving>(flux, gas, 1.0, a, b, frame);
    return flux.net;
  }

  Gas<double> gas;

 private:
  std::mt19937 random_;
};

void for_random_trials(const std::function<void(Draw&)>& property) {
  for (unsigned seed = 0; seed < 500 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Draw draw(seed);
    property(draw);
  }
}

TEST(Formulas, StatesAndFluxesAreTheTextbooks) {
  for_random_trials([](Draw& draw) {
    const double g = draw.gas.gamma;
    const double density = draw.between(0.1, 3);
    const double pressure = draw.between(0.1, 3);
    const Vec3 velocity = draw.vector(2);
    const double enthalpy = g / (g - 1) * pressure / density + dot(velocity, velocity) / 2;
    const Node<double> node = to_node(draw.gas, draw.state(density, velocity, pressure));
    EXPECT_NEAR(sound_speed_squared(draw.gas, node), g * pressure / density, 1e-12);

    const Face<double> face{.area = draw.vector(1), .sweep = draw.between(-1, 1)};
    const double mass = density * (dot(velocity, face.area) - face.sweep);
    const double gauge = pressure - 1 / g;
    const State exact{mass, mass * velocity + gauge * face.area,
                      mass * (enthalpy - 1 / (g - 1)) + gauge * face.sweep};
    const Corners<double> two = corner(node) + corner(node);
    EXPECT_LT(gap(8.0 * face_flux<3, true, false>(two + two, face), exact), 1e-11);
    EXPECT_LT(gap(4.0 * face_flux<2, true, false>(two, face), exact), 1e-11);
  });
}

TEST(Formulas, PressureChangeIsTheDerivativeOfPressure) {
  for_random_trials([](Draw& draw) {
    const State state = draw.state();
    const State change = draw.state();
    const auto pressure = [&](double step) { return to_node(draw.gas, state + step * change).pressure; };
    EXPECT_NEAR(pressure_change(draw.gas, to_node(draw.gas, state), change),
                (pressure(1e-6) - pressure(-1e-6)) / 2e-6, 1e-7);
  });
}

TEST(Formulas, SmoothingIsTheSameFromEitherEndOfAnEdge) {
  for_random_trials([](Draw& draw) {
    const Line nodes = draw.line();
    Edge<double> edge = draw.edge();
    edge.inner_a = draw.between(0, 1) < 0.5 ? 0 : 1;
    const Edge<double> back{-1.0 * edge.face, edge.area,   edge.inner_b,
                            edge.inner_a,     -edge.sweep, edge.mixing};
    EXPECT_LT(gap(draw.smoothing(nodes, edge),
                  -1.0 * draw.smoothing({nodes[3], nodes[2], nodes[1], nodes[0]}, back)),
              1e-12);
  });
}

TEST(Formulas, SmoothingTurnsWithThePassage) {
  for_random_trials([](Draw& draw) {
    Line nodes = draw.line();
    Edge<double> edge = draw.edge();
    const double angle = draw.between(-3, 3);
    const State expected = turn_about_x(draw.smoothing(nodes, edge), std::cos(angle), std::sin(angle));
    for (Node<double>& node : nodes)
      node.velocity = turn_about_x(node.velocity, std::cos(angle), std::sin(angle));
    edge.face = turn_about_x(edge.face, std::cos(angle), std::sin(angle));
    EXPECT_LT(gap(draw.smoothing(nodes, edge), expected), 1e-12);
  });
}

TEST(Formulas, SmoothingLeavesALinearFieldAloneEvenAtAWall) {
  for_random_trials([](Draw& draw) {
    const Node<double> base = to_node(draw.gas, draw.state());
    const Vec3 shear = draw.vector(0.02);
    const Vec3 slopes = draw.vector(0.02);
    Line nodes;
    for (int n = 0; n < 4; ++n) {
      nodes[n] = {base.velocity + 1.0 * n * shear, base.pressure + n * slopes.x, base.enthalpy + n * slopes.y,
                  base.density + n * slopes.z};
    }
    Edge<double> edge = draw.edge();
    edge.mixing = 0;
    EXPECT_LT(gap(draw.smoothing(nodes, edge), {}), 1e-12);
    nodes[0] = to_node(draw.gas, draw.state());
    edge.inner_a = 0;
    EXPECT_LT(gap(draw.smoothing(nodes, edge), {}), 1e-12);
  });
}

// What crosses an edge from b to a must raise the total entropy, here of a weak sawtooth.
TEST(Formulas, SmoothingMakesEntropy) {
  for_random_trials([](Draw& draw) {
    const double g = draw.gas.gamma;
    const State first = draw.state(0.4);
    const State second = first + 1e-3 * (draw.state(0.4) - first);
    const Node<double> a = to_node(draw.gas, first);
    const Node<double> b = to_node(draw.gas, second);
    Edge<double> edge = draw.edge();
    edge.sweep = edge.mixing = 0;
    const State flux = draw.smoothing({b, a, b, a}, edge);
    const auto entropy = [&](const State& state) {
      const Node<double> node = to_node(draw.gas, state);
      return node.density * (std::log(node.pressure + 1 / g) - g * std::log(node.density));
    };
    EXPECT_GT(entropy(first + 0.01 * flux) + entropy(second - 0.01 * flux), entropy(first) + entropy(second));
  });
}

TEST(Formulas, WallMixingLeavesLossFreeFlowAlone) {
  for_random_trials([](Draw& draw) {
    const double g = draw.gas.gamma;
    const Vec3 frame = draw.vector(0.5);
    const Vec3 relative = draw.vector(0.5);
    const Vec3 shear = draw.vector(1);
    // At one entropy and rothalpy, the speed in the row's frame fixes the rest.
    const auto isentropic = [&](const Vec3& velocity) {
      const double temperature = 1 - (g - 1) / 2 * dot(velocity, velocity);
      const double density = std::pow(temperature, 1 / (g - 1));
      return draw.node(density, velocity + frame, density * temperature / g);
    };
    for (const double step : {1e-1, 1e-2, 1e-3}) {
      const State flux = draw.wall_mixing(isentropic(relative), isentropic(relative + step * shear), frame);
      EXPECT_LT(gap(flux, {}), 100 * step * step * step);
    }
  });
}

TEST(Formulas, WallMixingDoesNotPushOnAHotStreak) {
  for_random_trials([](Draw& draw) {
    const Vec3 velocity = draw.vector(1);
    const double pressure = draw.between(0.3, 1);
    const Node<double> cold = draw.node(draw.between(1, 2), velocity, pressure);
    const Node<double> hot = draw.node(draw.between(0.3, 1), velocity, pressure);
    const Vec3 frame = draw.vector(1);
    EXPECT_LT(gap(draw.wall_mixing(cold, hot, frame), {}) + gap(draw.wall_mixing(hot, cold, frame), {}),
              1e-12);
  });
}

TEST(Formulas, WallMixingIsTheSameInAMovingFrame) {
  int pushed = 0;
  for_random_trials([&](Draw& draw) {
    const Vec3 frame = draw.vector(1);
    Node<double> still[2];
    Node<double> moving[2];
    for (int n = 0; n < 2; ++n) {
      const double density = draw.between(0.5, 1.5);
      const double pressure = draw.between(0.5, 1);
      const Vec3 velocity = draw.vector(1);
      still[n] = draw.node(density, velocity, pressure);
      moving[n] = draw.node(density, velocity + frame, pressure);
    }
    const State fixed = draw.wall_mixing<false>(still[0], still[1], {});
    EXPECT_EQ(fixed.energy, 0);
    const State with_work{0, fixed.momentum, dot(fixed.momentum, frame)};
    EXPECT_LT(gap(draw.wall_mixing(moving[0], moving[1], frame), with_work), 1e-11);
    pushed += norm(fixed.momentum) > 0.01 ? 1 : 0;
  });
  EXPECT_GT(pushed, 200);
}

// A wake: the slow stream has the pressure and the rothalpy of the fast one.
TEST(Formulas, WallMixingMovesMomentumFromTheFastStreamToTheSlow) {
  for_random_trials([](Draw& draw) {
    const double g = draw.gas.gamma;
    const Vec3 frame = draw.vector(0.5);
    const Vec3 relative = Vec3{0.5, 0, 0} + draw.vector(0.3);
    const double pressure = draw.between(0.3, 1);
    const auto stream = [&](const Vec3& velocity) {
      return draw.node(g * pressure / (1 - (g - 1) / 2 * dot(velocity, velocity)), velocity + frame,
                       pressure);
    };
    const Node<double> fast = stream(relative);
    const Node<double> slow = stream(draw.between(0, 0.9) * relative);
    const State gain = draw.wall_mixing(slow, fast, frame);
    EXPECT_GT(dot(gain.momentum, relative), 1e-4);
    EXPECT_LT(norm(cross(gain.momentum, relative)), 1e-12);
    EXPECT_EQ(gain.mass, 0);
    EXPECT_LT(gap(draw.wall_mixing(fast, slow, frame), -1.0 * gain), 1e-12);
  });
}

TEST(Formulas, ABoundaryWithTheSameStateOnBothSidesChangesNothing) {
  for_random_trials([](Draw& draw) {
    const State state = draw.state(2);
    const Vec3 facing = draw.vector(1);
    EXPECT_LT(gap(boundary_state(draw.gas, state, state, (1 / norm(facing)) * facing), state), 1e-12);
  });
}

TEST(Formulas, TheMixedOutStateHasTheLinesFluxesAndNoLessEntropy) {
  for_random_trials([](Draw& draw) {
    const double g = draw.gas.gamma;
    LineSums sums;
    State flux;
    double entropy_flux = 0;
    for (int n = 0; n < 8; ++n) {
      const Vec3 velocity = Vec3{0.35, 0.6, 0} + draw.vector(0.1);
      const double density = draw.between(0.9, 1.1);
      const Node<double> node = to_node(draw.gas, draw.state(density, velocity, draw.between(0.9, 1.1) / g));
      const State part = normal_flux(node, {1, 0, 0});
      flux = flux + part;
      entropy_flux += part.mass * entropy_of(draw.gas, node.pressure, density);
      sums = sums + LineSums{{1, part.mass, part.momentum.x, part.momentum.y, part.momentum.z, part.energy,
                              density, velocity.x, velocity.y, velocity.z, node.pressure}};
    }
    const LineState mixed = mixed_out(draw.gas, sums);
    const State state = draw.state(density_of(draw.gas, mixed.pressure, mixed.entropy),
                                   {mixed.u, mixed.v, mixed.w}, mixed.pressure + 1 / g);
    EXPECT_LT(gap(8.0 * normal_flux(to_node(draw.gas, state), {1, 0, 0}), flux), 1e-10);
    EXPECT_GT(mixed.entropy, entropy_flux / flux.mass);
  });
}

}  // namespace
}  // namespace bladerow::test
