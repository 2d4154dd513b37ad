// Laminar flows between moving walls, which have exact solutions.
#include "src/solver/scales.hpp"
#include "tests/solver/probes.hpp"

namespace bladerow::test {
namespace {

constexpr double wall_temperature = 300;

/// Sutherland's law, over its value at the wall's temperature.
double relative_viscosity(double temperature) {
  return std::pow(temperature / wall_temperature, 1.5) * (wall_temperature + 110.4) / (temperature + 110.4);
}

/// An empty passage with a gap of 1 m, so long that its middle does not feel its ends. The walls' work must
/// leave as heat, but the solver's walls are adiabatic, so the casing is cooled from here.
class Gap {
 public:
  Gap(const std::string& keys, const PassagePlan& plan, double mach) : rig_(setup(keys), {block(plan)}) {
    rig_.settings = choose_settings(rig_.setup, {}, mach, false, 0);
    rig_.settings.mean_rate = 0;
  }

  /// Goes on from a flow until nothing changes.
  void settle(const GivenFlow& start, double cold = wall_temperature) {
    std::vector<RowState> state{{given_on(rig_.setup, mesh(), start).flow[0]}};
    for (std::size_t node = 0; node < mesh().points.size(); ++node)
      put_state(state[0].nodes, node, scales_.from_si(get_state(state[0].nodes, node)));
    backend_->load(0, state, 0);
    double first = 0;
    double change = 1;
    for (int cycle = 0; cycle < 20000 && change > 2e-6 * first; ++cycle) {
      // A cycle's first step finds the sources. It is taken back, and the others are taken with the cooling.
      state = backend_->save(true);
      backend_->advance(rig_.settings, 1);
      const RowState found = backend_->save(true)[0];
      state[0].diffusion = found.diffusion;
      state[0].source = found.source;
      cool(state[0], cold);
      backend_->load(0, state, 1);
      backend_->advance(rig_.settings, steps_per_cycle - 1);
      if (cycle % 20 != 0) continue;
      change = backend_->read(rig_.settings).change;
      if (cycle == 20) first = change;
    }
    EXPECT_LE(change, 2e-6 * first) << "it has not settled on " << cells() << " cells";
    nodes_ = backend_->save(false)[0].nodes;
    report_ = backend_->viscous_report(rig_.settings)[0];
  }

  int cells() const { return mesh().shape.nk - 1; }
  const Vec3& point(int k) const { return mesh().points[middle(k)]; }
  GasAtPoint gas(int k) const { return gas_in(nodes_, middle(k)); }

  /// Of the gas on a wall.
  Vec3 stress(int k) const {
    return scales_.density * scales_.speed * scales_.speed *
           Vec3{report_[0][middle(k)], report_[1][middle(k)], report_[2][middle(k)]};
  }

 private:
  static Case setup(const std::string& keys) {
    return parse_case(keys +
                          "\nflow: laminar\ninlet: {total_pressure: 1 bar, total_temperature: 300}\n"
                          "outlet: {static_pressure: 0.99 bar}\nsolver: {multigrid: off}\n",
                      "gap.yaml", {});
  }

  static Block block(const PassagePlan& plan) {
    Block made = passage(plan);
    for (Vec3& point : made.points) point.x *= 1e9;
    return made;
  }

  const Block& mesh() const { return rig_.mesh[0]; }
  std::size_t middle(int k) const { return mesh().shape.index(mesh().shape.ni / 2, 1, k); }

  GasAtPoint gas_in(const BlockFlow& nodes, std::size_t node) const {
    BlockFlow one = zero_flow(1);
    put_state(one, 0, scales_.to_si(get_state(nodes, node)));
    return gas_at(one, 0);
  }

  /// As if one more cell lay between the casing and a cold wall. The casing's own temperature is a result.
  void cool(RowState& state, double cold) const {
    const std::size_t plane = mesh().shape.index(0, 0, 1);
    for (std::size_t node = cells() * plane; node < mesh().points.size(); ++node) {
      const double excess = air_cp * (gas_in(state.nodes, node).temperature - cold);
      state.source[3][node] -= state.diffusion[2][node - plane] * excess / (scales_.speed * scales_.speed);
    }
  }

  Rig rig_;
  Scales scales_{rig_.setup};
  std::unique_ptr<Backend> backend_ = make_backend(rig_.problem, choose_backend(one_core_double), {});
  BlockFlow nodes_;
  BlockFlow report_;
};

/// The casing slides at Mach 2 over an adiabatic hub. The stress is uniform, so the height at which the gas
/// has a speed goes as the integral of the viscosity over speed; and h + Pr u^2 / 2 is uniform.
struct Couette {
  static constexpr double speed = 700;
  static constexpr double viscosity = 20;
  static constexpr double prandtl = 0.72;
  double casing_temperature = wall_temperature;

  double temperature(double u) const {
    return casing_temperature + prandtl * (speed * speed - u * u) / (2 * air_cp);
  }

  double integral(double u) const {
    constexpr int parts = 400;
    double sum = 0;
    for (int n = 0; n < parts; ++n) sum += viscosity * relative_viscosity(temperature(u * (n + 0.5) / parts));
    return sum * u / parts;
  }

  double velocity(double z) const {
    const double wanted = z * integral(speed);
    return root_between(-1, speed + 1, [&](double u) { return integral(u) - wanted; });
  }
};

TEST(CouetteFlow, HasItsVelocityTemperatureAndStressToSecondOrder) {
  std::vector<double> velocity, temperature, stress;
  for (const int cells : {12, 24}) {
    Gap gap(fmt::format("passage: {{span: 1}}\ngas: {{viscosity: {} Pa s}}\n"
                        "rows: [{{profile: none, pitch: 1, casing: {{speed: {}}}}}]",
                        Couette::viscosity, Couette::speed),
            {.shape = {5, 3, cells + 1}}, 2);
    // The cold wall makes up for the fall across its cell, so that every mesh has about the same flow.
    gap.settle(
        [](const Vec3& at) {
          return GasAtPoint{1e5, 500, {0, Couette::speed * at.z, 0}};
        },
        400 - 560.0 / cells);
    const Couette exact{gap.gas(cells).temperature};
    velocity.push_back(0);
    temperature.push_back(0);
    for (int k = 0; k <= cells; ++k) {
      const double u = exact.velocity(gap.point(k).z);
      velocity.back() = std::max(velocity.back(), std::abs(gap.gas(k).velocity.y - u) / Couette::speed);
      temperature.back() =
          std::max(temperature.back(), std::abs(gap.gas(k).temperature / exact.temperature(u) - 1));
    }
    stress.push_back(std::max(std::abs(gap.stress(0).y / exact.integral(Couette::speed) - 1),
                              std::abs(gap.stress(cells).y / exact.integral(Couette::speed) + 1)));
  }
  for (const auto& [name, errors] :
       {std::pair{"velocity", velocity}, {"temperature", temperature}, {"stress", stress}}) {
    expect_second_order(name, errors);
    EXPECT_LT(errors.back(), 1e-3) << name;
  }
}

/// A hub of radius 1 m turns inside a casing of 2 m that turns the other way, so slowly that the viscosity is
/// uniform. The swirl is a r + b / r, and the torque 4 pi mu b for each metre.
void expect_second_order_between_cylinders(double frame) {
  constexpr double viscosity = 0.1;
  constexpr double hub = 2;  // rad/s
  constexpr double casing = -0.5;
  constexpr double b = (hub - casing) * 4 / 3;
  constexpr double a = hub - b;
  std::vector<double> velocity, torque;
  for (const int cells : {6, 12, 24}) {
    Gap gap(fmt::format("passage: {{hub: 1, casing: 2}}\ngas: {{viscosity: {} Pa s}}\n"
                        "rows: [{{profile: none, blade_count: {}, rpm: {} rad/s, hub: {{rpm: {} rad/s}}, "
                        "casing: {{rpm: {} rad/s}}}}]",
                        viscosity, 5 * cells, frame, hub, casing),
            {.shape = {5, 3, cells + 1}, .annular = true, .pitch = 72 * degree / cells, .speed = frame},
            0.01);
    gap.settle([](const Vec3& at) {
      return GasAtPoint{1e5, 300, from_polar(at, 0, std::lerp(hub, 2 * casing, radius_of(at) - 1))};
    });
    velocity.push_back(0);
    for (int k = 0; k <= cells; ++k) {
      const double r = radius_of(gap.point(k));
      const Vec3 error = gap.gas(k).velocity - from_polar(gap.point(k), 0, a * r + b / r);
      velocity.back() = std::max(velocity.back(), norm(error) / hub);
    }
    // A wall's stress is its force over the area half a cell from it.
    const auto on_wall = [&](int k, int beside) {
      return cross(gap.point(k), gap.stress(k)).x * (radius_of(gap.point(k)) + radius_of(gap.point(beside))) /
             (4 * viscosity * b);
    };
    torque.push_back(std::max(std::abs(on_wall(0, 1) + 1), std::abs(on_wall(cells, cells - 1) - 1)));
  }
  for (const auto& [name, errors] : {std::pair{"velocity", velocity}, {"torque", torque}}) {
    expect_second_order(name, errors);
    EXPECT_LT(errors.back(), 2e-3) << name;
  }
}

TEST(TurningCylinders, AreSecondOrderInAStillFrame) { expect_second_order_between_cylinders(0); }
TEST(TurningCylinders, AreSecondOrderInTheHubsFrame) { expect_second_order_between_cylinders(2); }

}  // namespace
}  // namespace bladerow::test
