#pragma once

#include <fmt/format.h>

#include <string>

#include "io/case.hpp"

namespace bladerow::test {

/// Writes out every value of a case exactly.
class Fingerprint {
 public:
  std::string text;

  template <class... Values>
  void all(const Values&... values) {
    (add(values), ...);
    text += '\n';
  }

 private:
  template <class T>
  void add(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      add(static_cast<int>(value));
    } else {
      text += fmt::format("{} ", value);
    }
  }
  template <class T>
  void add(const std::optional<T>& value) {
    if (value) add(*value);
    text += "? ";
  }
  template <class T>
  void add(const std::vector<T>& values) {
    add(values.size());
    for (const T& value : values) add(value);
  }
  template <class T, std::size_t N>
  void add(const std::array<T, N>& values) {
    for (const T& value : values) add(value);
  }
  void add(const BladeInput& blade) {
    std::visit([&](const auto& form) { all(blade.index(), form); }, blade);
  }
  void add(std::monostate) {}
  void add(Vec2 v) { all(v.x, v.y); }
  void add(const Vec3& v) { all(v.x, v.y, v.z); }
  void add(Shape v) { all(v.ni, v.nj, v.nk); }
  void add(const Outline& v) { all(v.points, v.fit); }
  void add(const StackedDesigns& v) { all(v.spans, v.designs); }
  void add(const StackedLoops& v) { all(v.loops, v.fit); }
  void add(const SectionDesign& v) {
    all(v.axial_chord, v.inlet_angle, v.exit_angle, v.stagger, v.max_thickness, v.throat,
        v.leading_edge_radius, v.trailing_edge_radius);
  }
  void add(const EdgePlace& v) { all(v.radial, v.position); }
  void add(const CamberDesign& v) {
    all(v.span, v.leading, v.trailing, v.angles, v.thicknesses, v.leading_theta, v.trailing_theta);
  }
  void add(const SplitterInput& v) { all(v.blade, v.start, v.position); }
  void add(const Gap& v) { all(v.leading, v.trailing); }
  void add(const MeasuredPoint& v) { all(v.x, v.x_over_cx, v.isentropic_mach, v.pressure, v.span, v.side); }
  void add(const MeasuredSeries& v) { all(v.label, v.points); }
  void add(const IsosurfaceInput& v) { all(v.field, v.level); }
  void add(const TraverseInput& v) { all(v.name, v.radial, v.position); }
  void add(const EndwallInput& v) { all(v.speed, v.from, v.to); }
  void add(const RowInput& v) {
    all(v.name, v.blade, v.trailing_edge, v.pitch, v.blade_count, v.speed, v.tip_gap, v.lean, v.sweep,
        v.axial_offset, v.nodes, v.measured, v.endwalls, v.transition, v.hub_gap, v.restagger, v.splitters,
        v.compound_lean, v.shape.bend, v.shape.thicken);
  }
};

/// Equal for two cases only if they are equal bit for bit, their texts, places and warnings aside.
inline std::string fingerprint(const Case& c) {
  Fingerprint print;
  const InletProfile& p = c.inlet.profile;
  const SolverInput& s = c.solver;
  print.all(c.name, c.gas.gamma, c.gas.gas_constant, c.passage.span, c.passage.hub, c.passage.casing,
            c.passage.bent, c.rows);
  print.all(c.flow, c.reynolds, c.gas.viscosity, c.gas.prandtl, c.passage.slip, c.inlet.turbulence_intensity,
            c.mesh.y_plus);
  print.all(c.inlet.total_pressure, c.inlet.total_temperature, c.inlet.flow_angle,
            c.inlet.tangential_velocity, c.inlet.mach);
  print.all(p.span, p.velocity_ratio, p.total_pressure, p.total_temperature, p.flow_angle,
            p.tangential_velocity);
  print.all(c.outlet.kind, c.outlet.value, c.mesh.upstream, c.mesh.downstream);
  print.all(s.scheme, s.levels, s.max_steps, s.cfl, s.tolerance, s.smoothing, s.spanwise_mixing);
  print.all(c.output.fields, c.output.report, c.output.checkpoint_seconds, c.output.streamline_seeds,
            c.output.isosurfaces, c.output.traverses, c.passage.avdr, c.outlet.profile);
  return print.text;
}

}  // namespace bladerow::test
