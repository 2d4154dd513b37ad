#include "src/post/figures.hpp"

#include <algorithm>
#include <span>

#include "src/post/row_reference.hpp"
#include "src/post/span_station.hpp"
#include "src/post/viscous_figures.hpp"

namespace bladerow {
namespace {

bool has_blade(const Block& block) { return block.blade.trailing > block.blade.leading; }

int mid_chord(const Block& block) { return (block.blade.leading + block.blade.trailing) / 2; }

double section_fact(const Block& block, const SpanStation& station, double SectionFacts::*fact) {
  return station([&](int k) { return block.sections[k].*fact; });
}

double radius(const Vec3& point) { return std::hypot(point.y, point.z); }

/// y or r theta of a node, with those of the lower side moved back a pitch, on to the same blade as the
/// upper.
double blade_y(const Block& block, int i, int j, int k) {
  const Vec3& point = block.at(i, j, k);
  const double back = j == block.shape.nj - 1 ? block.pitch : 0;
  if (!block.annular) return point.y - back;
  const Vec3& edge = block.at(block.blade.leading, 0, 0);
  const double near = std::atan2(edge.z, edge.y);
  return radius(point) *
         (near + std::remainder(std::atan2(point.z, point.y) - back - near, 2 * std::numbers::pi));
}

SurfaceDistribution distribution(const Solution& solution, std::size_t row, const RowReference& reference,
                                 double span, int splitter = 0) {
  const Block& block = solution.mesh[row];
  SurfaceDistribution surface{solution.setup.rows[row].name, span, {}, {}, splitter};
  if (!has_blade(block)) return surface;
  const SpanStation station(block, mid_chord(block), span);
  const double leading_x = section_fact(block, station, &SectionFacts::leading_x);
  const double axial_chord = section_fact(block, station, &SectionFacts::trailing_x) - leading_x;
  for (const int number : {2 * splitter, 2 * splitter + 1}) {
    const BladeWall side = block.sides()[number];
    const int j = side.j;
    for (int i = side.blade.leading; i <= side.blade.trailing; ++i) {
      const auto node = [&](int k) { return block.shape.index(i, j, k); };
      SurfacePoint point;
      point.x = station([&](int k) { return block.at(i, j, k).x; });
      point.along = station([&](int k) { return block.along(i, k); });
      if (block.bent()) point.radius = station([&](int k) { return radius(block.at(i, j, k)); });
      point.x_over_cx = (point.along - leading_x) / axial_chord;
      point.y = station([&](int k) { return blade_y(block, i, j, k); });
      point.pressure = station([&](int k) { return node_state(solution, row, node(k)).pressure; });
      point.isentropic_mach = station([&](int k) { return reference.isentropic_mach(node(k)); });
      point.pressure_coefficient = station([&](int k) { return reference.pressure_coefficient(node(k)); });
      (side.upper ? surface.upper : surface.lower).push_back(point);
    }
  }
  return surface;
}

/// Integrates the pressure over the wall faces as the solver does, each taking the mean of its corners.
void add_forces(const Solution& solution, std::size_t row, RowFigures& figures) {
  const Block& block = solution.mesh[row];
  const int layers = block.two_dimensional() ? 1 : 2;
  const std::vector<BladeWall> sides = block.sides();
  Vec3 force;
  double torque = 0;
  for (int k = 0; k + layers <= block.shape.nk; ++k) {
    for (int i = block.blade.leading; i < block.blade.trailing; ++i) {
      for (const auto& [j, upper, blade] : sides) {
        if (!blade.wall_face(i, k)) continue;
        double pressure = 0;
        Vec3 centre;
        for (int corner = 0; corner < 2 * layers; ++corner) {
          const std::size_t node = block.shape.index(i + corner % 2, j, k + corner / 2);
          pressure += node_state(solution, row, node).pressure / (2 * layers);
          centre = centre + (0.5 / layers) * block.points[node];
        }
        const Vec3 into_blade =
            (upper ? -1.0 : 1.0) * local_components(block, centre, face_area(block, Axis::j, i, j, k));
        // A uniform pressure gives no pitchwise force, so leaving it out removes only the error of the
        // facets.
        const double pitchwise = (pressure - figures.inlet.static_pressure) * into_blade.y;
        force = force + Vec3{pressure * into_blade.x, pitchwise, 0};
        torque += radius(centre) * pitchwise;
      }
    }
  }
  figures.axial_force = force.x;
  figures.tangential_force = force.y;
  if (block.annular) figures.torque = quoted_passages(block) * torque;
  if (figures.moving) figures.power = -block.speed * (block.annular ? figures.torque : force.y);
}

/// The integral over the span of a length of each section; in 2D, over the stream tube's depth at mid-chord.
template <class Length>
double span_integral(const Block& block, const Length& length) {
  if (block.two_dimensional()) {
    const SectionFacts& section = block.sections[0];
    return length(section) * block.tube.depth((section.leading_x + section.trailing_x) / 2);
  }
  const std::vector<double> height = span_heights(block, mid_chord(block));
  double sum = 0;
  for (int k = 1; k < block.shape.nk; ++k) {
    sum += (length(block.sections[k - 1]) + length(block.sections[k])) / 2 * (height[k] - height[k - 1]);
  }
  return sum;
}

void add_geometry(const Block& block, RowFigures& figures) {
  const SpanStation middle(block, mid_chord(block), 0.5);
  const auto axial_chord = [](const SectionFacts& section) { return section.trailing_x - section.leading_x; };
  figures.axial_chord = middle([&](int k) { return axial_chord(block.sections[k]); });
  figures.chord = section_fact(block, middle, &SectionFacts::chord);
  figures.throat = section_fact(block, middle, &SectionFacts::throat);
  figures.pitch = block.pitch *
                  middle([&](int k) { return block.annular ? radius(block.at(mid_chord(block), 0, k)) : 1; });
  figures.throat_area = quoted_passages(block) *
                        span_integral(block, [](const SectionFacts& section) { return section.throat; });
  // In an impeller the change of radius outweighs this head.
  if (block.bent() && block.speed != 0) return;
  const double head = figures.inlet.relative.total_pressure - figures.outlet.static_pressure;
  figures.zweifel_coefficient =
      std::abs(figures.tangential_force) / (head * span_integral(block, axial_chord));
}

/// The relative state at mid-span of a plane: only what the mid-span figures need.
MeanState mid_span_state(const Solution& solution, std::size_t row, int i) {
  const SpanStation middle(solution.mesh[row], i, 0.5);
  MeanState state;
  for (double MeanState::*part :
       {&MeanState::flow_angle, &MeanState::velocity, &MeanState::tangential_velocity}) {
    state.*part = middle([&](int k) { return average_line(solution, row, i, k).figures.relative.*part; });
  }
  return state;
}

/// The relative flow angle at mid-span of a plane near the blade. Mixing out keeps the fluxes, so the blade's
/// own pressure field and its wake do not make the angle depend on how near.
double edge_flow_angle(const Solution& solution, std::size_t row, int i) {
  return SpanStation(solution.mesh[row], i, 0.5)([&](int k) {
    const PlaneFigures line = average_line(solution, row, i, k).figures;
    const bool mixes = line.reverse_flow_area < 0.5 && std::isfinite(line.relative_mixed_out.flow_angle);
    return mixes ? line.relative_mixed_out.flow_angle : line.relative.flow_angle;
  });
}

void add_velocity_triangles(const Skin& skin, std::size_t row, RowFigures& figures) {
  const Block& block = skin.walls.mesh[row];
  const Block& ends = skin.ends.mesh[row];
  const auto [ahead, behind] = edge_planes(ends, [&](int i, int k) { return ends.along(i, k); });
  const MeanState in = mid_span_state(skin.ends, row, block.bent() ? ahead : 0);
  const MeanState out = mid_span_state(skin.ends, row, block.bent() ? behind : ends.shape.ni - 1);
  const SpanStation middle(block, mid_chord(block), 0.5);
  const double inlet_metal = section_fact(block, middle, &SectionFacts::inlet_metal_angle) / degree;
  const double exit_metal = section_fact(block, middle, &SectionFacts::exit_metal_angle) / degree;
  // Where the radius changes, a blade is loaded even if it does not turn the flow. A diffuser's vane may
  // carry next to no load, and is there to take swirl out.
  const auto edge_radius = [&](int i) { return radius(block.at(i, 0, block.shape.nk / 2)); };
  const bool diffuser = block.speed == 0 &&
                        edge_radius(block.blade.trailing) > edge_radius(block.blade.leading) &&
                        std::abs(exit_metal) < std::abs(inlet_metal) + 5;
  const double load = !block.bent() ? inlet_metal - exit_metal
                      : diffuser    ? inlet_metal
                                    : figures.tangential_force;
  const double sense = load < 0 ? -1 : 1;
  figures.incidence = sense * (edge_flow_angle(skin.ends, row, ahead) - inlet_metal);
  figures.deviation = sense * (edge_flow_angle(skin.ends, row, behind) - exit_metal);
  figures.de_haller_number = out.velocity / in.velocity;
  if (block.bent()) return;
  const double swirl_change = std::abs(out.tangential_velocity - in.tangential_velocity);
  figures.diffusion_factor =
      1 - figures.de_haller_number + swirl_change * figures.pitch / (2 * figures.chord * in.velocity);
}

/// How many points of each side lie more than two thicknesses ahead of a blunt trailing edge. Behind that the
/// pressure depends on the cusp.
std::size_t points_clear_of_cusp(const SurfaceDistribution& surface, double exit_angle) {
  const std::vector<SurfacePoint>& points = surface.upper;
  const auto after =
      std::ranges::upper_bound(points.begin() + 1, points.end(), 1 + 1e-9, {}, &SurfacePoint::x_over_cx);
  const std::size_t edge = after - points.begin() - 1;
  const double thickness = std::max(points[edge].y - surface.lower[edge].y, 0.0) * std::cos(exit_angle);
  const double last = points[edge].along - thickness * (1 + 2 * std::cos(exit_angle));
  return std::ranges::upper_bound(points.begin() + 1, after, last, {}, &SurfacePoint::along) - points.begin();
}

void add_surface_peak(const Skin& skin, std::size_t row, RowFigures& figures) {
  const SurfaceDistribution surface =
      distribution(skin.walls, row, RowReference(skin.walls, row, skin.ends), 0.5);
  double lift = 0;
  for (std::size_t n = 1; n < surface.upper.size(); ++n) {
    lift += (surface.lower[n].pressure - surface.upper[n].pressure) *
            (surface.upper[n].along - surface.upper[n - 1].along);
  }
  figures.suction_side = lift >= 0 ? "upper" : "lower";
  const Block& walls = skin.walls.mesh[row];
  const double exit_metal =
      section_fact(walls, SpanStation(walls, mid_chord(walls), 0.5), &SectionFacts::exit_metal_angle);
  const std::size_t clear = points_clear_of_cusp(surface, exit_metal);
  SurfacePoint peak = surface.upper.front();
  for (const auto* side : {&surface.upper, &surface.lower}) {
    for (const SurfacePoint& point : std::span(*side).first(clear)) {
      if (point.isentropic_mach > peak.isentropic_mach) peak = point;
    }
  }
  figures.peak_isentropic_mach = peak.isentropic_mach;
  figures.peak_x_over_cx = peak.x_over_cx;

  const Block& block = skin.ends.mesh[row];
  const GasInput& gas = skin.ends.setup.gas;
  const auto line = [&](int i, int k) { return average_line(skin.ends, row, i, k); };
  const int last = block.shape.ni - 1;
  const double exit_mach = SpanStation(block, last, 0.5)([&](int k) {
    const PlaneAverage outlet = line(last, k);
    return isentropic_mach(gas, ideal_exit_total_pressure(line(0, k), outlet),
                           outlet.figures.static_pressure);
  });
  const auto speed = [&](double mach) { return mach / std::sqrt(1 + (gas.gamma - 1) / 2 * mach * mach); };
  figures.surface_diffusion = 1 - speed(exit_mach) / speed(peak.isentropic_mach);
  const auto& pressure_side = lift >= 0 ? surface.lower : surface.upper;
  figures.chokes_on_cusp = exit_mach < 0.9 && std::ranges::any_of(std::span(pressure_side).subspan(clear),
                                                                  [](const SurfacePoint& point) {
                                                                    return point.isentropic_mach > 1.1;
                                                                  });
}

}  // namespace

std::array<int, 2> edge_planes(const Block& block, const std::function<double(int i, int k)>& x) {
  const int last = block.shape.ni - 1;
  if (block.sections.empty()) return {0, last};
  const int k = block.shape.nk / 2;
  const SectionFacts& section = block.sections[k];
  const double clearance = (block.bent() ? 0.01 : 0.1) * (section.trailing_x - section.leading_x);
  int ahead = std::min(block.blade.leading, last);
  while (ahead > 0 && x(ahead, k) > section.leading_x - clearance) --ahead;
  int behind = std::min(block.blade.trailing, last);
  while (behind < last && x(behind, k) < section.trailing_x + clearance) ++behind;
  return {ahead, behind};
}

void add_blade_figures(const Skin& skin, std::size_t row, RowFigures& figures) {
  const bool bladed = has_blade(skin.walls.mesh[row]);
  if (bladed) add_forces(skin.walls, row, figures);
  if (!skin.walls.extra.empty()) add_friction(skin, row, figures);
  if (!bladed) return;
  add_geometry(skin.walls.mesh[row], figures);
  add_velocity_triangles(skin, row, figures);
  add_surface_peak(skin, row, figures);
}

SurfaceDistribution surface_distribution(const Solution& solution, std::size_t row, double span,
                                         int splitter) {
  return distribution(solution, row, RowReference(solution, row), span, splitter);
}

std::vector<SurfaceDistribution> row_surfaces(const Skin& skin, std::size_t row) {
  if (!has_blade(skin.walls.mesh[row])) return {};
  const RowReference reference(skin.walls, row, skin.ends);
  std::vector<SurfaceDistribution> surfaces;
  for (const double span : surface_spans(skin.walls.mesh[row]))
    add_boundary_layers(skin, row, surfaces.emplace_back(distribution(skin.walls, row, reference, span)));
  return surfaces;
}

std::vector<SurfaceDistribution> surface_distributions(const Skin& skin) {
  std::vector<SurfaceDistribution> surfaces;
  for (std::size_t row = 0; row < skin.walls.mesh.size(); ++row) {
    std::ranges::move(row_surfaces(skin, row), std::back_inserter(surfaces));
    for (int splitter = 1; splitter < skin.walls.mesh[row].channels(); ++splitter) {
      const RowReference reference(skin.walls, row, skin.ends);
      for (const double span : surface_spans(skin.walls.mesh[row]))
        surfaces.push_back(distribution(skin.walls, row, reference, span, splitter));
    }
  }
  return surfaces;
}

}  // namespace bladerow
