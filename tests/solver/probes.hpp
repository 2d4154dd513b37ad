#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/given_flow.hpp"
#include "tests/support/small_cases.hpp"

// Reads a solution with formulas of the tests' own, in SI, so that a fault in the solver's is not repeated.
namespace bladerow::test {

inline constexpr double air_gamma = GasInput{}.gamma;
inline constexpr double air_constant = GasInput{}.gas_constant;
inline constexpr double air_cp = air_gamma * air_constant / (air_gamma - 1);

inline const BackendOptions one_core{BackendKind::cpu, {}, 1};
inline const BackendOptions one_core_double{BackendKind::cpu, Precision::double_, 1};

inline double sound_speed(double temperature) { return std::sqrt(air_gamma * air_constant * temperature); }

/// Static over total temperature.
inline double cooling(double mach) { return 1 / (1 + (air_gamma - 1) / 2 * mach * mach); }

/// The pressure ratio that goes with a temperature ratio at constant entropy.
inline double isentropic(double temperature_ratio) {
  return std::pow(temperature_ratio, air_gamma / (air_gamma - 1));
}

inline GasAtPoint expanded(const InletInput& inlet, const Vec3& velocity) {
  const double temperature = inlet.total_temperature - dot(velocity, velocity) / (2 * air_cp);
  return {inlet.total_pressure * isentropic(temperature / inlet.total_temperature), temperature, velocity};
}

inline double density(const GasAtPoint& at) { return at.pressure / (air_constant * at.temperature); }
inline double mach(const GasAtPoint& at) { return norm(at.velocity) / sound_speed(at.temperature); }
inline double total_pressure(const GasAtPoint& at) { return at.pressure / isentropic(cooling(mach(at))); }
inline double total_enthalpy(const GasAtPoint& at) { return air_cp * at.temperature / cooling(mach(at)); }

/// Mass flow per unit area of the inlet's gas, expanded to a Mach number.
inline double mass_flux_at(const InletInput& inlet, double mach) {
  const double speed = mach * sound_speed(inlet.total_temperature * cooling(mach));
  return speed * density(expanded(inlet, {speed, 0, 0}));
}

/// Where a function that changes sign once between two bounds is zero.
inline double root_between(double low, double high, const std::function<double(double)>& function) {
  const bool rises = function(low) < 0;
  for (int n = 0; n < 50; ++n) ((function((low + high) / 2) < 0) == rises ? low : high) = (low + high) / 2;
  return low;
}

inline GasAtPoint gas_at(const BlockFlow& flow, std::size_t node) {
  const double mass = flow[0][node];
  const Vec3 velocity = (1 / mass) * Vec3{flow[1][node], flow[2][node], flow[3][node]};
  const double pressure = (air_gamma - 1) * (flow[4][node] - mass * dot(velocity, velocity) / 2);
  return {pressure, pressure / (air_constant * mass), velocity};
}

inline GasAtPoint gas_at(const Solution& solution, int i, int j, int k, std::size_t row = 0) {
  return gas_at(solution.flow[row], solution.mesh[row].shape.index(i, j, k));
}

/// A flow given by a formula, to start a run from.
inline Solution given_on(const Case& setup, const Block& block, const GivenFlow& given) {
  Solution solution{setup, {block}, {BlockFlow{}}};
  for (std::vector<double>& variable : solution.flow[0]) variable.resize(block.points.size());
  for (std::size_t node = 0; node < block.points.size(); ++node) {
    set_node(solution, 0, node, given(block.points[node]));
  }
  return solution;
}

/// Solves a case that must converge.
inline Solution converged(const Case& setup, const BackendOptions& options = one_core) {
  Solution solution = solve(setup, options);
  EXPECT_EQ(solution.record.status, Status::converged) << solution.record.message;
  return solution;
}

inline const HistorySample& last(const Solution& solution) { return solution.record.history.back(); }

/// Puts a figure in the test's report, and passes it on.
inline double recorded(const std::string& name, double value) {
  testing::Test::RecordProperty(name, fmt::format("{:.5g}", value));
  return value;
}

/// Records the errors on meshes each twice as fine as the last, and holds the order between each pair.
inline void expect_second_order(const std::string& name, const std::vector<double>& errors) {
  for (std::size_t n = 0; n < errors.size(); ++n) {
    recorded(fmt::format("{}_error_{}", name, n + 1), errors[n]);
    if (n == 0) continue;
    EXPECT_GE(recorded(fmt::format("{}_order_{}{}", name, n, n + 1), std::log2(errors[n - 1] / errors[n])),
              1.8)
        << name << ": the error falls from " << errors[n - 1] << " to " << errors[n];
  }
}

/// What crosses a surface. `swirl` is angular momentum about x in an annulus, and y momentum otherwise.
struct Fluxes {
  double mass = 0;
  Vec3 momentum;
  double swirl = 0;
  double energy = 0;
};

/// One face by the trapezium rule. In 2D its last two corners repeat the first two, a metre away.
inline void add_face(Fluxes& sum, const Solution& solution, std::size_t row,
                     const std::array<std::array<int, 3>, 4>& corners, double sign, bool wall) {
  const Block& block = solution.mesh[row];
  const bool flat = block.two_dimensional();
  const auto point = [&](int n) {
    const auto [i, j, k] = corners[n];
    return flat ? block.at(i, j, 0) + Vec3{0, 0, 1.0 * k} : block.at(i, j, k);
  };
  const Vec3 share = (block.annular ? -sign : sign) / 8 * cross(point(2) - point(0), point(3) - point(1));
  for (int n = 0; n < 4; ++n) {
    const GasAtPoint at = gas_at(solution, corners[n][0], corners[n][1], flat ? 0 : corners[n][2], row);
    const double mass = wall ? 0 : density(at) * dot(at.velocity, share);
    const Vec3 momentum = mass * at.velocity + at.pressure * share;
    sum.mass += mass;
    sum.momentum = sum.momentum + momentum;
    sum.swirl += block.annular ? cross(point(n), momentum).x : momentum.y;
    sum.energy += mass * total_enthalpy(at);
  }
}

/// Through one passage's inlet (end 0) or outlet (end 1), towards +x.
inline Fluxes end_fluxes(const Solution& solution, int end, std::size_t row = 0) {
  const auto [ni, nj, nk] = solution.mesh[row].shape;
  const int i = end * (ni - 1);
  Fluxes sum;
  for (int k = 0; k < std::max(nk - 1, 1); ++k) {
    for (int j = 0; j < nj - 1; ++j) {
      add_face(sum, solution, row, {{{i, j, k}, {i, j + 1, k}, {i, j + 1, k + 1}, {i, j, k + 1}}}, 1, false);
    }
  }
  return sum;
}

/// The push of one blade on the gas.
inline Fluxes blade_push(const Solution& solution, std::size_t row = 0) {
  const Block& block = solution.mesh[row];
  Fluxes sum;
  for (int k = 0; k < std::min(std::max(block.shape.nk - 1, 1), block.blade.tip); ++k) {
    for (int i = block.blade.leading; i < block.blade.trailing; ++i) {
      for (const int j : {0, block.shape.nj - 1}) {
        add_face(sum, solution, row, {{{i, j, k}, {i, j, k + 1}, {i + 1, j, k + 1}, {i + 1, j, k}}},
                 j == 0 ? 1 : -1, true);
      }
    }
  }
  return sum;
}

}  // namespace bladerow::test
