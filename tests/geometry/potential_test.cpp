#include "src/driver/potential.hpp"

#include <gtest/gtest.h>

#include <complex>
#include <fstream>
#include <random>

#include "cuda/building_blocks.hpp"
#include "cuda/device.hpp"
#include "io/summary.hpp"
#include "mesh/errors.hpp"
#include "src/solver/dense_system.hpp"

namespace bladerow {
namespace {

using Complex = std::complex<double>;
using std::numbers::pi;

/// A cascade of unit pitch that is the conformal image of a circle through one critical point of the
/// flat-plate map. Far upstream maps to -a and far downstream to +a, so the flow is four spiral vortices.
struct ExactCascade {
  double a;
  Complex twist;
  Complex tail;
  Complex centre;

  /// `offset` gives thickness by its real part and camber by its imaginary part.
  ExactCascade(double spacing, double stagger, Complex offset)
      : a(spacing),
        twist(std::polar(1.0, 2 * stagger)),
        tail(std::sqrt((1.0 + twist * a * a) / (a * a + twist))),
        centre(offset * tail) {}

  Complex on_circle(double turn) const { return centre + (tail - centre) * std::polar(1.0, 2 * pi * turn); }
  Vec2 point(Complex zeta) const {
    const Complex z =
        (std::log((a + zeta) / (a - zeta)) + twist * std::log((zeta + 1 / a) / (zeta - 1 / a))) / (2 * pi);
    return {z.real(), z.imag()};
  }
  Complex velocity_in_circle(Complex zeta, double inlet_slope, double exit_slope) const {
    Complex sum;
    for (const auto& [at, strength] :
         {std::pair{-a, Complex(1, -inlet_slope)}, {a, Complex(-1, exit_slope)}}) {
      const Complex image = centre + std::norm(tail - centre) / std::conj(at - centre);
      sum += strength / (zeta - at) + std::conj(strength) / (zeta - image);
    }
    return sum;
  }
  double exit_slope(double inlet_slope) const {
    const Complex level = velocity_in_circle(tail, inlet_slope, 0);
    return (level / (level - velocity_in_circle(tail, inlet_slope, 1))).real();
  }
  double speed(Complex zeta, double inlet_slope) const {
    const Complex stretch = 2 * a / (a * a - zeta * zeta) - 2.0 * twist / (a * zeta * zeta - 1 / a);
    return std::abs(velocity_in_circle(zeta, inlet_slope, exit_slope(inlet_slope)) / stretch);
  }

  Case setup(double inlet_angle) const {
    Outline outline;
    for (int n = 0; n < 600; ++n) outline.points.push_back(point(on_circle(n / 600.0)));
    return {.name = "exact",
            .rows = {{.name = "blade", .blade = outline, .pitch = 1, .nodes = {33, 9, 1}}},
            .inlet = {1e5, 300, inlet_angle},
            .outlet = {OutletInput::Kind::isentropic_mach, 0.05}};
  }
};

const ExactCascade compressor(1.25, 35 * degree, {-0.07, -0.06});
const ExactCascade turbine(1.4, -30 * degree, {-0.1, 0.25});

TEST(Potential, MatchesConformalCascades) {
  for (const auto& [cascade, angle] : {std::pair{compressor, 45.0}, {turbine, 10.0}, {turbine, -10.0}}) {
    const double slope = std::tan(angle * degree);
    const double exit_angle = std::atan(cascade.exit_slope(slope));
    const PotentialResult result = solve_potential(cascade.setup(angle * degree));
    EXPECT_TRUE(result.converged);
    EXPECT_NEAR(result.outlet.flow_angle, exit_angle / degree, 0.005);
    RecordProperty("exit_angle_error_" + std::to_string(static_cast<int>(angle)),
                   std::to_string(result.outlet.flow_angle - exit_angle / degree));
    double peak = 0;
    for (int n = 1; n < 4000; ++n) peak = std::max(peak, cascade.speed(cascade.on_circle(n / 4000.0), slope));
    EXPECT_NEAR(result.peak_speed_ratio / (peak * std::cos(exit_angle)), 1, 0.005);
  }
}

TEST(Potential, SurfacePressureGivesTheForceThatTurnsTheFlow) {
  const PotentialResult result = solve_potential(turbine.setup(10 * degree));
  double force = 0;
  for (const auto& [sign, side] : {std::pair{-1, &result.surface.upper}, {1, &result.surface.lower}}) {
    for (std::size_t n = 1; n < side->size(); ++n) {
      force += sign * ((*side)[n].x - (*side)[n - 1].x) * ((*side)[n].pressure + (*side)[n - 1].pressure) / 2;
    }
  }
  const auto swirl = [](const FarField& far) { return far.speed * std::sin(far.flow_angle * degree); };
  EXPECT_NEAR(force / (result.mass_flow * (swirl(result.inlet) - swirl(result.outlet))), 1, 1e-3);
  EXPECT_NEAR(result.outlet.mach, 0.05, 1e-9);
}

TEST(Potential, RandomBladesSettleAsPanelsAreAdded) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> share(0, 1);
  for (int trial = 0; trial < 20; ++trial) {
    Case setup = turbine.setup(65 * degree * share(random));
    setup.rows[0].blade = SectionDesign{
        1, setup.inlet.flow_angle, -70 * degree * share(random), {}, 0.05 + 0.3 * share(random)};
    const PotentialResult coarse = solve_potential(setup, {.panels = 300});
    const PotentialResult fine = solve_potential(setup);
    EXPECT_NEAR(coarse.outlet.flow_angle, fine.outlet.flow_angle, 0.05) << trial;
    EXPECT_NEAR(coarse.peak_speed_ratio / fine.peak_speed_ratio, 1, 0.01) << trial;
  }
}

TEST(Potential, RefusesWhatItCannotSolve) {
  Case setup = turbine.setup(0);
  setup.rows[0].speed = 10;
  EXPECT_THROW(solve_potential(setup), InputError);
  setup = turbine.setup(0);
  setup.rows.push_back(setup.rows[0]);
  EXPECT_THROW(solve_potential(setup), InputError);
}

TEST(Potential, NeverDisplacesAConvergedRunOrACheckpoint) {
  const std::filesystem::path folder =
      testing::TempDir() + "potential-" + std::to_string(std::random_device{}());
  std::filesystem::create_directories(folder);
  std::ofstream(folder / "summary.json") << R"({"status": "converged"})";
  std::ofstream(folder / "history.csv") << "step\n";
  std::ofstream(folder / "checkpoint.cgns") << "x";
  const Case setup = turbine.setup(0);
  const PotentialResult result = solve_potential(setup, {.panels = 40});
  for (int twice = 0; twice < 2; ++twice) write_potential(setup, result, folder);
  EXPECT_EQ(read_summary_status(folder / "previous/summary.json"), Status::converged);
  for (const char* name : {"previous/history.csv", "checkpoint.cgns", "summary.json", "surface.csv"}) {
    EXPECT_TRUE(std::filesystem::exists(folder / name)) << name;
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "history.csv"));
  std::filesystem::remove_all(folder);
}

TEST(GpuPotential, AgreesWithTheCpu) {
#ifdef BLADEROW_HAS_CUDA
  if (!cuda::device_info().usable) GTEST_SKIP() << cuda::device_info().name;
  constexpr int rows = 37;
  constexpr int columns = 1013;
  std::vector<double> matrix(rows * columns);
  for (std::size_t n = 0; n < matrix.size(); ++n) matrix[n] = std::sin(0.37 * static_cast<double>(n));
  const std::vector<double> vector(matrix.begin() + 5, matrix.begin() + 5 + columns);
  std::vector<double> on_cpu(rows);
  std::vector<double> on_gpu(rows);
  dense_product(matrix, vector, on_cpu);
  cuda::DenseProduct(matrix, columns).multiply(vector, on_gpu);
  for (int row = 0; row < rows; ++row) EXPECT_NEAR(on_gpu[row], on_cpu[row], 1e-10);
  const Case setup = turbine.setup(0);
  EXPECT_NEAR(solve_potential(setup, {.on_gpu = true}).outlet.flow_angle,
              solve_potential(setup).outlet.flow_angle, 1e-5);
#else
  GTEST_SKIP() << "built without CUDA";
#endif
}

}  // namespace
}  // namespace bladerow
