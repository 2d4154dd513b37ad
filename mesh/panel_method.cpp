#include "mesh/panel_method.hpp"

#include <algorithm>
#include <array>

#include "mesh/outline.hpp"

// With E = exp(2 pi z / pitch), a row of unit vortices at z' that leaves the far upstream flow alone has the
// stream function -log|E - E'| / (2 pi). Lengths here are in pitches.
namespace bladerow {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

/// Corners that crowd, as a cosine does, at both ends of the camber line.
Polyline place_corners(const Section& section, int panels) {
  Polyline loop = section.loop();
  const Vec2 exit = unit_at(section.exit_angle);
  const auto tail = std::ranges::max_element(loop, {}, [&](Vec2 point) { return dot(point, exit); });
  std::rotate(loop.begin(), tail, loop.end());
  loop.push_back(loop.front());
  const std::vector<double> along = arc_lengths(loop);
  const auto furthest =
      std::ranges::max_element(loop, {}, [&](Vec2 point) { return norm(point - loop.front()); });
  const double nose = along[furthest - loop.begin()];
  Polyline xs;
  Polyline ys;
  for (std::size_t n = 0; n < loop.size(); ++n) {
    xs.push_back({along[n], loop[n].x});
    ys.push_back({along[n], loop[n].y});
  }
  // The sides' panels match near the trailing edge, where they face each other across very little.
  const double shorter = std::min(nose, along.back() - nose);
  Polyline corners;
  for (int n = 0; n <= panels; ++n) {
    const double u = 2.0 * std::min(n, panels - n) / panels;
    const double share = (1 - std::cos(std::numbers::pi * u)) / 2;
    const double side = 2 * n <= panels ? nose : along.back() - nose;
    const double distance = share * (shorter + share * share * (side - shorter));
    const double at = 2 * n <= panels ? distance : along.back() - distance;
    corners.push_back({ordinate(xs, at), ordinate(ys, at)});
  }
  return corners;
}

Vec2 exponential(Vec2 z) { return std::exp(two_pi * z.x) * unit_at(two_pi * z.y); }

/// The exact mean of log(distance) from a point to a straight panel.
double mean_log_distance(Vec2 point, Vec2 from, Vec2 to) {
  const double length = norm(to - from);
  const double along = dot(point - from, to - from) / length;
  const double across = std::abs(cross(point - from, to - from)) / length;
  const auto integral = [&](double s) {
    return s == 0 ? 0 : s * (std::log(std::hypot(s, across)) - 1) + across * std::atan2(s, across);
  };
  return (integral(along) - integral(along - length)) / length;
}

struct Panel {
  Vec2 from, to, middle;
  double length = 0;
  std::array<Vec2, 2> gauss;  ///< the two-point rule's
  std::array<Vec2, 2> mapped;

  Panel(Vec2 start, Vec2 end) : from(start), to(end), middle(0.5 * (start + end)), length(norm(end - start)) {
    const Vec2 offset = (0.5 / std::numbers::sqrt3) * (end - start);
    gauss = {middle - offset, middle + offset};
    mapped = {exponential(gauss[0]), exponential(gauss[1])};
  }

  /// The stream function of unit circulation on this panel, at a point whose exponential is also given.
  double influence(Vec2 point, Vec2 point_mapped) const {
    double mean = std::log(norm(point_mapped - mapped[0]) * norm(point_mapped - mapped[1])) / 2;
    point.y -= std::round(point.y - middle.y);  // beside the nearest of the row's blades
    if (dot(point - middle, point - middle) < 400 * length * length) {
      mean +=
          mean_log_distance(point, from, to) - std::log(norm(point - gauss[0]) * norm(point - gauss[1])) / 2;
    }
    return middle.x - mean / two_pi;  // the first term, a constant, only keeps the entries small
  }
};

}  // namespace

PanelSystem assemble_panels(const Section& section, double pitch, double inlet_angle, int panels) {
  PanelSystem system{place_corners(section, panels), pitch, inlet_angle};
  const Vec2 centre = 0.5 * (section.upper.front() + section.upper.back());
  std::vector<Panel> sheet;
  sheet.reserve(panels);
  for (int n = 0; n < panels; ++n) {
    sheet.emplace_back((1 / pitch) * (system.corners[n] - centre),
                       (1 / pitch) * (system.corners[n + 1] - centre));
  }
  const std::size_t size = panels + 1;
  system.matrix.resize(size * size);
  system.right.resize(size);
#pragma omp parallel for if (panels > 1000)
  for (int row = 0; row < panels; ++row) {
    const Vec2 point = sheet[row].middle;
    const Vec2 mapped = exponential(point);
    for (int n = 0; n < panels; ++n) system.matrix[row * size + n] = sheet[n].influence(point, mapped);
    system.matrix[row * size + panels] = -1;
    system.right[row] = std::tan(inlet_angle) * point.x - point.y;
  }
  // The Kutta condition: the flow leaves both sides of the trailing edge at one speed.
  system.matrix[panels * size] = 1;
  system.matrix[panels * size + panels - 1] = sheet.front().length / sheet.back().length;
  return system;
}

PanelFlow panel_flow(const PanelSystem& system, const std::vector<double>& solution) {
  PanelFlow flow;
  double exit_slope = std::tan(system.inlet_angle);
  for (std::size_t n = 0; n + 1 < system.corners.size(); ++n) {
    flow.points.push_back(0.5 * (system.corners[n] + system.corners[n + 1]));
    flow.speeds.push_back(-solution[n] * system.pitch / norm(system.corners[n + 1] - system.corners[n]));
    exit_slope += solution[n];
  }
  flow.exit_angle = std::atan(exit_slope);
  return flow;
}

}  // namespace bladerow
