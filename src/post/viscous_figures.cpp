#include "src/post/viscous_figures.hpp"

#include <functional>
#include <set>

#include "src/post/boundary_layer.hpp"
#include "src/post/span_station.hpp"

namespace bladerow {
namespace {

/// A stretch of one side of a blade, in axial chords and as a part of the side's length.
struct Stretch {
  double from = 0;
  double length = 0;
};

/// Where `excess` is positive, between the leading edge and the trailing edge as given.
template <class Excess>
std::vector<Stretch> stretches(const std::vector<SurfacePoint>& side, const Excess& excess) {
  std::vector<Stretch> found;
  double whole = 0;
  for (std::size_t n = 1; n < side.size() && side[n - 1].x_over_cx < 1; ++n) {
    const SurfacePoint& a = side[n - 1];
    const SurfacePoint& b = side[n];
    const double length = std::hypot(b.along - a.along, b.y - a.y);
    const double end = b.x_over_cx > 1 ? (1 - a.x_over_cx) / (b.x_over_cx - a.x_over_cx) : 1;
    whole += end * length;
    const bool before = excess(a) > 0;
    const bool after = excess(b) > 0;
    const double crossing = before == after ? 0 : excess(a) / (excess(a) - excess(b));
    const double first = before ? 0 : crossing;
    const double last = std::min(before && !after ? crossing : 1, end);
    if ((!before && !after) || first >= last) continue;
    if (!before || found.empty()) found.push_back({std::lerp(a.x_over_cx, b.x_over_cx, first)});
    found.back().length += (last - first) * length;
  }
  for (Stretch& stretch : found) stretch.length /= whole;
  return found;
}

/// One node's worth of reversed flow at an edge is the mesh's doing.
std::vector<Stretch> separations(const std::vector<SurfacePoint>& side) {
  std::vector<Stretch> found = stretches(side, [](const SurfacePoint& point) { return -point.wall_shear; });
  std::erase_if(found, [](const Stretch& stretch) { return stretch.length < 0.005; });
  return found;
}

double total_length(const std::vector<Stretch>& parts) {
  double sum = 0;
  for (const Stretch& part : parts) sum += part.length;
  return sum;
}

LayerFigures layer_figures(const std::vector<SurfacePoint>& side, bool starts_laminar) {
  LayerFigures figures;
  const std::vector<Stretch> reversed = separations(side);
  if (!reversed.empty()) figures.separation_x_over_cx = reversed.front().from;
  figures.separated_fraction = total_length(reversed);
  // A layer is turbulent once its eddies carry more stress than the gas itself. A short burst may die out.
  const auto turbulent = stretches(side, [](const SurfacePoint& point) { return point.eddy_ratio - 1; });
  if (starts_laminar && !turbulent.empty())
    figures.transition_x_over_cx = std::ranges::max(turbulent, {}, &Stretch::length).from;
  return figures;
}

double x_over_cx(const Block& block, int i, int k) {
  const SectionFacts& section = block.sections[k];
  return (block.along(i, k) - section.leading_x) / (section.trailing_x - section.leading_x);
}

double stalled_span(const Skin& skin, std::size_t row) {
  const Block& block = skin.walls.mesh[row];
  const RowReference reference(skin.walls, row, skin.ends);
  const std::vector<double> spans = span_fractions(block, (block.blade.leading + block.blade.trailing) / 2);
  const int last = block.shape.nk - 1;
  double stalled = 0;
  for (int k = block.blade.root + 1; k <= std::min(last, block.blade.tip - 1); ++k) {
    const OnBothSides<double> shear = streamwise_shear(skin.walls, row, reference, k);
    double worst = 0;
    for (int side = 0; side < 2; ++side) {
      const int j = side * (block.shape.nj - 1);
      std::vector<SurfacePoint> points;
      double y = 0;
      for (int i = block.blade.leading; i <= block.blade.trailing; ++i) {
        const Vec3& point = block.at(i, j, k);
        y += dot(point - block.at(std::max(i - 1, 0), j, k), pitchwise_direction(block, point));
        points.push_back({.x = point.x,
                          .x_over_cx = x_over_cx(block, i, k),
                          .y = y,
                          .wall_shear = shear[side][points.size()],
                          .along = block.along(i, k)});
      }
      worst = std::max(worst, total_length(separations(points)));
    }
    if (worst > stalling_separation)
      stalled += last == 0 ? 1 : (spans[std::min(k + 1, last)] - spans[std::max(k - 1, 0)]) / 2;
  }
  return stalled;
}

/// Sums y+ over the nodes of some walls.
struct Resolution {
  double limit = 0;
  double area = 0;
  WallResolution sums{0, 0, 0};

  void add(double y_plus, const Vec3& face) {
    if (y_plus == 0) return;  // no friction here
    area += norm(face);
    sums = {sums.mean + norm(face) * y_plus, std::max(sums.max, y_plus),
            sums.area_over_limit + (y_plus > limit ? norm(face) : 0)};
  }
  WallResolution figures() const {
    return area == 0 ? WallResolution{}
                     : WallResolution{sums.mean / area, sums.max, sums.area_over_limit / area};
  }
};

WallResolution blade_resolution(const Solution& walls, std::size_t row, double limit) {
  constexpr double nose = 0.05;  // where the mesh is thicker on purpose
  const Block& block = walls.mesh[row];
  const std::vector<double>& y_plus = walls.extra[row].at(viscous_array::y_plus);
  Resolution resolution{limit};
  for (int k = block.blade.root + 1; k < std::min(block.shape.nk, block.blade.tip); ++k) {
    for (int i = block.blade.leading + 1; i < block.blade.trailing; ++i) {
      if (x_over_cx(block, i, k) < nose || x_over_cx(block, i, k) > 1) continue;
      for (const int j : {0, block.shape.nj - 1})
        resolution.add(y_plus[block.shape.index(i, j, k)], node_area(block, Axis::j, i, j, k));
    }
  }
  return resolution.figures();
}

WallResolution endwall_resolution(const Solution& layers, std::size_t row, double limit) {
  const Block& block = layers.mesh[row];
  if (block.two_dimensional()) return {};
  const std::vector<double>& y_plus = layers.extra[row].at(viscous_array::y_plus);
  Resolution resolution{limit};
  for (const int k : {0, block.shape.nk - 1}) {
    for (int j = 1; j < block.shape.nj - 1; ++j) {
      if (block.splitters.after(j) || block.splitters.after(j - 1)) continue;
      for (int i = 0; i < block.shape.ni; ++i)
        resolution.add(y_plus[block.shape.index(i, j, k)], node_area(block, Axis::k, i, j, k));
    }
  }
  return resolution.figures();
}

/// The loss-free state in the row's frame at mid-span: at the outlet, or at the inlet if its Mach number is
/// set.
NodeState reference_state(const Solution& ends, std::size_t row) {
  const Case& setup = ends.setup;
  const Block& block = ends.mesh[row];
  const int i = setup.outlet.kind == OutletInput::Kind::inlet_mach ? 0 : block.shape.ni - 1;
  const auto middle = [&](int plane, const auto& figure) {
    return SpanStation(block, plane, 0.5)([&](int k) { return figure(average_line(ends, row, plane, k)); });
  };
  // The first row has the case's free stream, whatever boundary layers come in beside it.
  const bool supplied = row == 0 && block.speed == 0;
  const double total_pressure =
      supplied ? setup.inlet.total_pressure : middle(0, std::mem_fn(&PlaneAverage::rotary_pressure));
  const double total_temperature =
      supplied ? setup.inlet.total_temperature : middle(0, std::mem_fn(&PlaneAverage::rotary_temperature));
  const double centrifugal = middle(i, [](const PlaneAverage& line) {
    return line.figures.relative.total_temperature - line.rotary_temperature;
  });
  NodeState state{setup.gas};
  state.pressure = block.annular
                       ? middle(i, [](const PlaneAverage& line) { return line.figures.static_pressure; })
                       : average_plane(ends, row, i).figures.static_pressure;
  const double temperature =
      total_temperature * std::pow(state.pressure / total_pressure, 1 - 1 / setup.gas.gamma);
  state.density = state.pressure / (setup.gas.gas_constant * temperature);
  state.velocity.x = std::sqrt(2 * state.specific_heat() * (total_temperature + centrifugal - temperature));
  return state;
}

}  // namespace

double y_plus_limit(Flow flow, double reynolds) {
  // Half-way along a plate, Blasius's layer is 2.4 Re^(1/4) wall units thick, and it needs five cells.
  if (flow == Flow::laminar) return 0.5 * std::pow(reynolds, 0.25);
  return flow == Flow::transitional ? 4 : 150;
}

std::vector<int> layer_lines(const Block& block, int i) {
  std::set lines{0, block.shape.nk - 1};
  for (const double span : surface_spans(block)) {
    const SpanStation station(block, i, span);
    lines.insert({station.below(), station.above()});
  }
  return {lines.begin(), lines.end()};
}

void add_boundary_layers(const Skin& skin, std::size_t row, SurfaceDistribution& surface) {
  const Block& block = skin.walls.mesh[row];
  const SpanStation station(block, surface.span);
  if (skin.walls.extra.empty() || surface.upper.empty() || station.above() > block.blade.tip ||
      station.below() < block.blade.root)
    return;
  const RowReference reference(skin.walls, row, skin.ends);
  const std::vector<int> lines = layer_lines(block, (block.blade.leading + block.blade.trailing) / 2);
  const bool whole = skin.layers.mesh[row].shape.nk == block.shape.nk;
  std::map<int, OnBothSides<double>> shear;
  std::map<int, OnBothSides<LayerIntegrals>> layers;
  for (const int k : std::set{station.below(), station.above()}) {
    const int place = whole ? k : static_cast<int>(std::ranges::find(lines, k) - lines.begin());
    shear[k] = streamwise_shear(skin.walls, row, reference, k);
    layers[k] = layer_integrals(skin.layers, row, place, average_line(skin.ends, row, 0, k).rotary_pressure);
  }
  const std::vector<double>& y_plus = skin.walls.extra[row].at(viscous_array::y_plus);
  for (int side = 0; side < 2; ++side) {
    for (int n = 0; n < std::ssize(surface.upper); ++n) {
      SurfacePoint& point = (side == 0 ? surface.upper : surface.lower)[n];
      const auto integral = [&](double LayerIntegrals::*part) {
        return station([&](int k) { return layers[k][side][n].*part; });
      };
      point.wall_shear = station([&](int k) { return shear[k][side][n]; });
      point.y_plus = station([&](int k) {
        return y_plus[block.shape.index(block.blade.leading + n, side * (block.shape.nj - 1), k)];
      });
      point.momentum_thickness = integral(&LayerIntegrals::momentum_thickness);
      point.eddy_ratio = integral(&LayerIntegrals::eddy_ratio);
      if (point.momentum_thickness > 0)
        point.shape_factor = integral(&LayerIntegrals::displacement_thickness) / point.momentum_thickness;
    }
  }
}

void add_viscous_figures(const Skin& skin, std::size_t row, RowFigures& figures) {
  const Case& setup = skin.ends.setup;
  const Block& block = skin.walls.mesh[row];
  const bool bladed = block.blade.trailing > block.blade.leading;
  ViscousFigures& viscous = figures.viscous;
  const NodeState state = reference_state(skin.ends, row);
  const double length = bladed ? figures.chord : block.along(block.shape.ni - 1, 0) - block.along(0, 0);
  viscous.reynolds = state.density * state.velocity.x * length / viscosity_at(skin.ends, state.temperature());
  viscous.dynamic_pressure = state.density * state.velocity.x * state.velocity.x / 2;
  viscous.y_plus_limit = y_plus_limit(setup.flow, viscous.reynolds);
  viscous.endwalls = endwall_resolution(skin.layers, row, viscous.y_plus_limit);
  if (!bladed) return;
  viscous.blade = blade_resolution(skin.walls, row, viscous.y_plus_limit);
  viscous.stalled_span_fraction = stalled_span(skin, row);
  viscous.surfaces = row_surfaces(skin, row);
  const SurfaceDistribution& middle = viscous.surfaces[viscous.surfaces.size() / 2];
  const auto starts_laminar = [&](int side) {
    return setup.flow == Flow::transitional || setup.rows[row].transition[side].has_value();
  };
  viscous.upper = layer_figures(middle.upper, starts_laminar(0));
  viscous.lower = layer_figures(middle.lower, starts_laminar(1));
}

}  // namespace bladerow
