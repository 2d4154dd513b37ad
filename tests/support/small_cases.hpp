#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "io/case_reader.hpp"
#include "src/driver/build_mesh.hpp"
#include "src/driver/solve_case.hpp"
#include "src/solver/problem.hpp"

// One small case of each kind that the solver treats differently, and the means to step and compare them.
namespace bladerow::test {

using Changes = std::vector<std::string>;

inline Changes operator+(Changes first, const Changes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Case cascade(const Changes& changes = {}) {
  return parse_case(R"(
rows: [{name: vane, pitch: 50 mm, profile: {axial_chord: 56 mm, inlet_angle: 30, exit_angle: -60}}]
inlet: {total_pressure: 1 bar, total_temperature: 300, flow_angle: 30}
outlet: {isentropic_mach: 0.8}
mesh: {nodes: [67, 31]}
)",
                    "cascade.yaml", changes);
}

/// With a leaning blade and a boundary layer at the inlet.
inline Case cascade_3d(const Changes& changes = {}) {
  return cascade(Changes{"passage.span=60 mm", "rows.0.lean=10", "mesh.nodes=[37,11,7]",
                         R"(inlet.profile.table="span velocity_ratio\n0 0.6\n0.3 1\n1 1")"} +
                 changes);
}

/// A thin compressor blade in 2D. It slows the flow, so unlike the turbines it gets the wall mixing.
inline Case compressor(const Changes& changes = {}) {
  return parse_case(R"(
rows:
  - pitch: 40 mm
    profile: {axial_chord: 50 mm, inlet_angle: 47, exit_angle: 12, max_thickness: 2.5 mm}
inlet: {total_pressure: 1 bar, total_temperature: 288, flow_angle: 47}
outlet: {static_pressure: 0.94 bar}
mesh: {nodes: [49, 37]}
)",
                    "compressor.yaml", changes);
}

/// The same blade as a rotor.
inline Case moving_compressor(const Changes& changes = {}) {
  return compressor(
      Changes{"rows.0.blade_speed=-100", "inlet.flow_angle=0", "outlet.static_pressure=0.99 bar"} + changes);
}

/// A compressor rotor with a tip gap, in an annulus that narrows.
inline Case rotor(const Changes& changes = {}) {
  return parse_case(R"(
passage: {hub: [[-0.2, 0.2], [0, 0.2], [0.05, 0.203], [0.3, 0.203]], casing: 0.26}
rows:
  - name: rotor
    blade_count: 36
    rpm: 7500
    tip_gap: 2 mm
    sections:
      - {span: 0, axial_chord: 45 mm, inlet_angle: -48, exit_angle: -22, max_thickness: 4 mm}
      - {span: 1, axial_chord: 40 mm, inlet_angle: -55, exit_angle: -42, max_thickness: 3 mm}
inlet: {total_pressure: 1 bar, total_temperature: 288}
outlet: {static_pressure: 1 bar}
mesh: {nodes: [35, 11, 10]}
)",
                    "rotor.yaml", changes);
}

/// A turbine stage whose rows differ in their blade counts and in all their node counts.
inline Case stage(const Changes& changes = {}) {
  return parse_case(R"(
passage: {hub: 0.27, casing: [[-0.1, 0.33], [0.045, 0.33], [0.1, 0.335], [0.2, 0.335]]}
rows:
  - name: vane
    blade_count: 36
    nodes: [35, 11, 7]
    profile: {axial_chord: 38 mm, inlet_angle: 0, exit_angle: 65}
  - name: rotor
    blade_count: 59
    rpm: 6000
    axial_offset: 60 mm
    nodes: [37, 9, 10]
    sections:
      - {span: 0, axial_chord: 34 mm, inlet_angle: 40, exit_angle: -57}
      - {span: 1, axial_chord: 30 mm, inlet_angle: 10, exit_angle: -62}
inlet: {total_pressure: 2 bar, total_temperature: 500}
outlet: {static_pressure: 1.3 bar}
)",
                    "stage.yaml", changes);
}

inline Case stage_2d(const Changes& changes = {}) {
  return parse_case(R"(
rows:
  - name: vane
    pitch: 45 mm
    nodes: [49, 17]
    profile: {axial_chord: 38 mm, inlet_angle: 0, exit_angle: 65}
  - name: rotor
    pitch: 31 mm
    blade_speed: 190
    axial_offset: 60 mm
    nodes: [53, 13]
    profile: {axial_chord: 32 mm, inlet_angle: 25, exit_angle: -60}
inlet: {total_pressure: 2 bar, total_temperature: 500}
outlet: {static_pressure: 1.3 bar}
)",
                    "stage_2d.yaml", changes);
}

/// With a splitter and a diffuser, in a passage that turns from axial to radial.
inline Case impeller(const Changes& changes = {}) {
  return parse_case(R"(
passage:
  hub: [[-0.05, 0.025], [0, 0.025], [0.02, 0.029], [0.04, 0.042], [0.055, 0.064], [0.062, 0.095], [0.062, 0.19]]
  casing: [[-0.05, 0.06], [0, 0.06], [0.018, 0.062], [0.034, 0.069], [0.046, 0.081], [0.051, 0.097], [0.052, 0.19]]
rows:
  - name: impeller
    blade_count: 9
    rpm: 30000
    tip_gap: [1 mm, 0.8 mm]
    nodes: [41, 19, 8]
    splitters: [{start: 0.35}]
    sections:
      - {span: 0, leading_x: 0, trailing_r: 0.1, angles: [-38, -20, -30], thickness: 2 mm}
      - {span: 1, leading_x: 0, trailing_r: 0.1, angles: [-60, -42, -30], thickness: 1 mm}
  - name: diffuser
    blade_count: 17
    nodes: [33, 9, 6]
    sections: [{leading_r: 0.115, trailing_r: 0.15, angles: [64, 52], thickness: 1.5 mm}]
inlet: {total_pressure: 1 bar, total_temperature: 290}
outlet: {mass_flow: 1.05}
mesh: {upstream: 0.4}
)",
                    "impeller.yaml", changes);
}

/// Two splitters of different lengths, and a gap at each end of the span.
inline const Changes split_twice{"rows.0.splitters=[{start: 0.5}, {start: 0.25}]", "rows.0.hub_gap=1 mm",
                                 "rows.0.nodes=[41,25,9]"};

inline const Changes classic{"solver.scheme=classic"};
inline const Changes one_mesh{"solver.multigrid=off"};

// A layer that may be laminar gets a viscosity at which these coarse meshes resolve something of it.
inline const Changes laminar{"flow=laminar", "gas.viscosity=1e-3"};
inline const Changes turbulent{"flow=turbulent"};
inline const Changes transitional{"flow=transitional", "gas.viscosity=5e-5",
                                  "inlet.turbulence_intensity=6 %"};
inline const Changes tripped{"flow=turbulent", "rows.0.transition={upper: 0.3, lower: 0.6}"};

/// Without a number of steps it runs until it converges.
inline Solution solve(const Case& setup, const BackendOptions& options, std::optional<long> steps = {},
                      const Solution* start = nullptr) {
  return solve_case(setup, build_mesh(setup).mesh, options, {.steps = steps, .start = start});
}

/// The largest difference at any node, over the largest density, momentum or energy in `expected`. It is
/// infinite if either holds what is not a number.
inline double difference(const BlockFlow& found, const BlockFlow& expected) {
  constexpr int kind[] = {0, 1, 1, 1, 2};
  double size[3]{};
  double gap[3]{};
  for (std::size_t variable = 0; variable < found.size(); ++variable) {
    for (std::size_t node = 0; node < expected[variable].size(); ++node) {
      const double step = std::abs(found[variable].at(node) - expected[variable][node]);
      if (std::isnan(step)) return std::numeric_limits<double>::infinity();
      gap[kind[variable]] = std::max(gap[kind[variable]], step);
      size[kind[variable]] = std::max(size[kind[variable]], std::abs(expected[variable][node]));
    }
  }
  return std::max({gap[0] / size[0], gap[1] / size[1], gap[2] / size[2]});
}

/// Likewise, over the largest value.
inline double difference(const std::vector<double>& found, const std::vector<double>& expected) {
  double size = std::numeric_limits<double>::min();
  double gap = 0;
  for (std::size_t node = 0; node < expected.size(); ++node) {
    const double step = std::abs(found.at(node) - expected[node]);
    if (std::isnan(step)) return std::numeric_limits<double>::infinity();
    gap = std::max(gap, step);
    size = std::max(size, std::abs(expected[node]));
  }
  return gap / size;
}

/// The largest of those in two lists.
template <class Values>
double difference(const std::vector<Values>& found, const std::vector<Values>& expected) {
  double largest = 0;
  for (std::size_t row = 0; row < expected.size(); ++row) {
    largest = std::max(largest, difference(found.at(row), expected[row]));
  }
  return largest;
}

/// A case and a mesh, with all that is needed to drive a Backend by hand.
class Rig {
 public:
  Rig(Case given, Mesh blocks) : setup(std::move(given)), mesh(std::move(blocks)) {}
  explicit Rig(const Case& given) : Rig(given, build_mesh(given).mesh) {}
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  const Case setup;
  const Mesh mesh;
  const std::vector<RowMesh> rows = rows_of(mesh);
  const FirstGuess guess{setup, rows};
  const Problem problem = make_problem(setup, rows, guess);
  Settings settings = choose_settings(setup, outlet_rule(setup, rows.front(), mesh.back()),
                                      guess.largest_mach(), problem.levels.size() > 1, 0);

 private:
  static std::vector<RowMesh> rows_of(const Mesh& blocks) {
    std::vector<RowMesh> all;
    for (const Block& block : blocks) all.push_back(row_mesh(block));
    return all;
  }
};

}  // namespace bladerow::test
