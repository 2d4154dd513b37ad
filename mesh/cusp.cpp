#include "mesh/cusp.hpp"

#include <Eigen/LU>
#include <algorithm>

#include "mesh/edges.hpp"
#include "mesh/panel_method.hpp"

namespace bladerow {
namespace {

/// Carries a side on from `shoulder`, at first along `angle`, bending to end at `tip`. It bends most at
/// first, or a turbine's pressure side would go on narrowing the passage beyond the real throat.
void continue_side(Polyline& side, Vec2 shoulder, double angle, Vec2 tip) {
  constexpr int parts = 200;
  side.erase(std::ranges::lower_bound(side.begin() + 1, side.end(), shoulder.x, {}, &Vec2::x), side.end());
  const Vec2 reach = tip - shoulder;
  const double straight = std::tan(angle) * reach.x;
  for (int n = 0; n < parts; ++n) {
    const double t = static_cast<double>(n) / parts;
    const double bend = (reach.y - straight) * t * std::sqrt(t) * (5 - t) / 4;
    side.push_back(shoulder + Vec2{t * reach.x, t * straight + bend});
  }
  side.push_back(tip);
}

/// With the tip `length` behind the shoulders, and `aside` thicknesses to the upper side of their bisector.
Section with_cusp(Section section, const Shoulders& edge, double length, double aside) {
  const Vec2 tip = edge.middle() + length * unit_at(edge.angle() + aside * edge.thickness() / length);
  continue_side(section.upper, edge.upper, edge.upper_angle, tip);
  continue_side(section.lower, edge.lower, edge.lower_angle, tip);
  section.exit_angle = edge.angle();
  return section;
}

/// The speed on the cusp's upper side less that on its lower, summed along it, at no incidence.
double cusp_load(const Section& cusped, double pitch, const Shoulders& edge, double length) {
  constexpr int panels = 64;
  constexpr int samples = 16;
  const PanelSystem system = assemble_panels(cusped, pitch, cusped.inlet_angle, panels);
  using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Eigen::VectorXd strengths = Eigen::Map<const Matrix>(system.matrix.data(), panels + 1, panels + 1)
                                        .partialPivLu()
                                        .solve(Eigen::VectorXd::Map(system.right.data(), panels + 1));
  const PanelFlow flow = panel_flow(system, {strengths.begin(), strengths.end()});
  double load = 0;
  for (const bool upper : {true, false}) {
    Polyline speeds;  // against the distance ahead of the shoulders
    for (int n = 0; n < panels / 2; ++n) {
      const int panel = upper ? panels - 1 - n : n;
      const double ahead = dot(edge.middle() - flow.points[panel], unit_at(edge.angle()));
      if (speeds.empty() || ahead > speeds.back().x) speeds.push_back({ahead, flow.speeds[panel]});
    }
    // Speeds are positive clockwise, so those of the lower side are negative.
    for (int n = 0; n < samples; ++n) load += ordinate(speeds, -length * (n + 0.5) / samples);
  }
  return load;
}

}  // namespace

Cusp add_cusp(Section& section, double pitch, CuspReach reach) {
  const std::optional<Shoulders> edge = find_shoulders(section);
  if (!edge) return {};
  const double thickness = edge->thickness();
  const double cosine = std::cos(edge->angle());
  // One much longer than the passage is wide would make a nozzle with the next blade.
  const double wanted = std::min({reach.thicknesses * thickness, 0.6 * pitch * cosine, reach.room / cosine});
  double length = edge->depth + std::max(wanted, CuspReach::shortest * thickness);
  // Sides that close by themselves need no more than that, but the tip must lie well behind both shoulders.
  if (const double closing = edge->lower_angle - edge->angle(); closing > 0)
    length = std::min(length, thickness / (2 * std::tan(closing)));
  length = std::max(length, std::abs(edge->upper.x - edge->lower.x) / cosine);

  // The load is all but linear in the lean, and falls as the tip moves up.
  constexpr double trial = 0.1;
  constexpr double most_aside = 0.35;
  const auto load = [&](double aside) {
    return cusp_load(with_cusp(section, *edge, length, aside), pitch, *edge, length);
  };
  const double below = load(-trial);
  const double above = load(trial);
  const double aside = below > above ? trial * (below + above) / (below - above) : 0;
  section = with_cusp(std::move(section), *edge, length, std::clamp(aside, -most_aside, most_aside));
  return {thickness, length - edge->depth};
}

}  // namespace bladerow
