// The wall law and the flat plate, against what is published.
#include "bc/wall_law.hpp"
#include "tests/solver/probes.hpp"

namespace bladerow::test {
namespace {

/// The Spalart-Allmaras model's law of the wall, by Allmaras, Johnson and Spalart (ICCFD7-1902, 2012).
double u_plus(double y) {
  constexpr double a1 = 8.148221580024245, b1 = 7.4600876082527945;
  constexpr double a2 = -6.9287093849022945, b2 = 7.468145790401841;
  return 5.0333908790505579 + 2.5496773539754747 * std::log((y + a1) * (y + a1) + b1 * b1) -
         1.3301651588535228 * std::log((y + a2) * (y + a2) + b2 * b2) -
         3.599459109332379 * std::atan2(b1, y + a1) - 3.6397531868684494 * std::atan2(b2, y + a2);
}

template <class Real>
void expect_closed_form() {
  const std::vector<WallGap<Real>> table = WallLaw<Real>::make_table();
  const WallLaw<Real> law{table.data()};
  for (int n = 0; n <= 100; ++n) {
    const double y = 0.01 * std::pow(1e8, n / 100.0);
    constexpr int parts = 2000;
    double mean = 0;
    for (int part = 0; part < parts; ++part) {
      const double root = (part + 0.5) / parts;
      mean += 2 * root * u_plus(y * root * root) / parts;
    }
    const WallGap<Real> gap = law(static_cast<Real>(y * u_plus(y)));
    EXPECT_NEAR(gap.resistance * u_plus(y) / y, 1, 3e-4) << "at y+ " << y;
    // The straight line from the slipping node to the first carries the law's mass flow.
    EXPECT_NEAR((1 + gap.slip) / 2, mean / u_plus(y), 1e-4) << "at y+ " << y;
  }
  EXPECT_EQ(law(0).resistance, 1);
  EXPECT_EQ(law(0).slip, 0);
}

TEST(WallLaw, IsTheModelsOwnClosedForm) {
  expect_closed_form<double>();
  expect_closed_form<float>();
}

/// A plate 2 m long and 0.4 mm thick at Mach 0.2, with its neighbours 1 m away.
class Plate {
 public:
  explicit Plate(const Changes& changes) : solution_(converged(parse_case(text, "plate.yaml", changes))) {}

  struct Station {
    double reynolds = 0;  ///< on x
    double friction = 0;
    double y_plus = 0;
    double recovery = 0;  ///< the wall's share of the free stream's dynamic temperature
  };

  /// On the upper side, or the lower.
  Station at(double x, bool upper = true) const {
    const Block& block = solution_.mesh[0];
    const int j = upper ? 0 : block.shape.nj - 1;
    int i = block.blade.leading;
    while (block.at(i + 1, j, 0).x < x) ++i;
    const double part = (x - block.at(i, j, 0).x) / (block.at(i + 1, j, 0).x - block.at(i, j, 0).x);
    const auto on_wall = [&](const char* name) {
      const std::vector<double>& values = solution_.extra[0].at(name);
      return std::lerp(values[block.shape.index(i, j, 0)], values[block.shape.index(i + 1, j, 0)], part);
    };
    const GasAtPoint free = gas_at(solution_, i, block.shape.nj / 2, 0);
    const double speed = norm(free.velocity);
    return {density(free) * speed * x / viscosity(free.temperature),
            on_wall(viscous_array::wall_stress[0]) / (density(free) * speed * speed / 2),
            on_wall(viscous_array::y_plus),
            (gas_at(solution_, i, j, 0).temperature - free.temperature) / (speed * speed / (2 * air_cp))};
  }

 private:
  static constexpr const char* text = R"(
rows:
  - pitch: 1 m
    profile:
      fit: linear
      points: [[0, 0], [0.1, 2e-4], [1.9, 2e-4], [2, 0], [1.9, -2e-4], [0.1, -2e-4], [0, 0]]
inlet: {total_pressure: 1 bar, total_temperature: 300}
outlet: {isentropic_mach: 0.2}
mesh: {nodes: [129, 105], upstream: 0.3, downstream: 0.3}
)";

  double viscosity(double temperature) const {
    return solution_.record.settings.at("viscosity") * air_viscosity(temperature) / air_viscosity(300);
  }

  Solution solution_;
};

double blasius(const Plate::Station& station) { return 0.664 / std::sqrt(station.reynolds); }

/// White's fit for a layer that is turbulent from its start.
double white(const Plate::Station& station) { return 0.455 / std::pow(std::log(0.06 * station.reynolds), 2); }

TEST(FlatPlate, LaminarFrictionIsBlasiussAndRecoveryPohlhausens) {
  const Plate plate({"flow=laminar", "reynolds=1e6"});
  for (const double x : {0.5, 1.0, 1.5}) {
    const Plate::Station station = plate.at(x);
    EXPECT_NEAR(station.reynolds / (5e5 * x), 1, 0.01);
    EXPECT_NEAR(recorded(fmt::format("friction_{}", x), station.friction / blasius(station)), 1, 0.03);
    EXPECT_NEAR(recorded(fmt::format("recovery_{}", x), station.recovery), std::sqrt(0.72), 0.02);
  }
}

// NASA's Turbulence Modeling Resource has this friction for the model, at 5e6 a metre.
TEST(FlatPlate, TurbulentFrictionIsTheModelsWithOrWithoutTheSublayer) {
  for (const auto& [y_plus, tolerance] : {std::pair{1, 0.02}, {30, 0.06}}) {
    const Plate plate({"flow=turbulent", "reynolds=1e7", fmt::format("mesh.y_plus={}", y_plus)});
    const Plate::Station station = plate.at(0.97);
    EXPECT_NEAR(recorded(fmt::format("friction_{}", y_plus), station.friction / 0.002705), 1, tolerance);
    EXPECT_NEAR(recorded(fmt::format("y_plus_{}", y_plus), station.y_plus) / y_plus, 1, 0.3);
    EXPECT_NEAR(recorded(fmt::format("recovery_{}", y_plus), station.recovery), std::cbrt(0.72), 0.03);
  }
}

TEST(FlatPlate, EachSideIsLaminarUpToItsTrip) {
  const Plate plate({"flow=turbulent", "reynolds=2e6", "rows.0.transition={upper: 0.2, lower: 0.6}"});
  for (const Plate::Station& station : {plate.at(0.3), plate.at(1, false)})
    EXPECT_NEAR(station.friction / blasius(station), 1, 0.1);
  for (const Plate::Station& station : {plate.at(1), plate.at(1.8, false)})
    EXPECT_NEAR(station.friction / white(station), 1.1, 0.15);
}

// Schubauer and Klebanoff's plate, in a quiet stream, began transition near a Reynolds number of 2.8e6.
TEST(FlatPlate, TransitionComesSoonerInAMoreTurbulentStream) {
  const auto onset = [](const char* intensity) {
    const Plate plate(
        {"flow=transitional", "reynolds=6e6", fmt::format("inlet.turbulence_intensity={}", intensity)});
    int centimetres = 3;
    while (centimetres < 190 &&
           plate.at(0.01 * centimetres).friction < 2 * blasius(plate.at(0.01 * centimetres)))
      ++centimetres;
    return plate.at(0.01 * centimetres).reynolds;
  };
  EXPECT_NEAR(recorded("quiet", onset("0.18 %")), 2.8e6, 0.7e6);
  EXPECT_LT(recorded("disturbed", onset("3 %")), 4e5);
}

}  // namespace
}  // namespace bladerow::test
