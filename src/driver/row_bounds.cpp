#include "src/driver/row_bounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "mesh/errors.hpp"
#include "mesh/loft.hpp"

namespace bladerow {
namespace {

constexpr int span_parts = 64;

/// The x that a blade covers over the whole span, and its largest axial chord.
struct Reach {
  double front = std::numeric_limits<double>::max();
  double back = std::numeric_limits<double>::lowest();
  double chord = 0;
  Polyline leading;  ///< against the fraction of the span
  Polyline trailing;
};

Reach reach_of(const BladeStack& stack, const FlowPath& path) {
  const LoftLine leading(stack, path, 0);
  const LoftLine trailing(stack, path, 1);
  Reach reach;
  for (int k = 0; k <= span_parts; ++k) {
    const double span = static_cast<double>(k) / span_parts;
    const double front = reach.leading.emplace_back(span, leading.at(span).x).y;
    const double back = reach.trailing.emplace_back(span, trailing.at(span).x).y;
    reach.front = std::min(reach.front, front);
    reach.back = std::max(reach.back, back);
    reach.chord = std::max(reach.chord, back - front);
  }
  return reach;
}

Reach square_reach(double front, double back, double chord) {
  return {front, back, chord, {{0, front}}, {{0, back}}};
}

/// An empty passage has no chord, so the span stands in for it, or in 2D the pitch.
Reach empty_reach(const RowInput& row, const FlowPath& path) {
  const double span = path.span(row.axial_offset);
  const double chord = span > 0 ? span : row.pitch;
  return square_reach(row.axial_offset, row.axial_offset + chord, chord);
}

/// In a bent passage the rows with no blade share out what the others leave.
void fill_spaces(const FlowPath& path, const std::vector<RowGeometry>& rows, std::vector<Reach>& reaches) {
  for (std::size_t first = 0, end = 0; first < rows.size(); first = end + 1) {
    for (end = first; end < rows.size() && rows[end].given.sections.empty();) ++end;
    double from = first > 0 ? reaches[first - 1].back : path.hub.front().x;
    double to = end < rows.size() ? reaches[end].front : path.hub.back().x;
    const double most = (to - from) / 3;
    if (first > 0) from += std::min(0.4 * reaches[first - 1].chord, most);
    if (end < rows.size()) to -= std::min(0.4 * reaches[end].chord, most);
    const auto at = [&](std::size_t n) {
      return std::lerp(from, to, static_cast<double>(n - first) / static_cast<double>(end - first));
    };
    for (std::size_t n = first; n < end; ++n) reaches[n] = square_reach(at(n), at(n + 1), 0);
  }
}

Polyline mixing_plane(const Case& setup, const FlowPath& path, std::size_t row, const Reach& before,
                      const Reach& after, double chord) {
  const double gap = after.front - before.back;
  Polyline plane;
  Vec2 tightest{0, HUGE_VAL};
  for (int k = 0; k <= span_parts; ++k) {
    const double span = static_cast<double>(k) / span_parts;
    const double room = ordinate(after.leading, span) - ordinate(before.trailing, span);
    plane.push_back({span, ordinate(after.leading, span) - room / 2});
    if (room < tightest.y) tightest = {span, room};
  }
  const double least = (path.bend ? 0.005 : 0.01) * chord;
  if (gap >= least && (!path.bend || gap >= tightest.y / 2)) return {{0, after.front - gap / 2}};
  if (tightest.y >= least) return plane;
  const auto where = [&](const Polyline& edge) {
    const double x = ordinate(edge, tightest.x);
    return path.where(x, path.height(x, tightest.x));
  };
  throw InputError(fmt::format(
      "{}: the row starts at {}, but the one before it, with any cusp, reaches {}, which leaves no room for "
      "a mixing plane. {}",
      setup.where(fmt::format("rows.{}.axial_offset", row)), where(after.leading), where(before.trailing),
      path.bend ? "Move the rows apart, and list them in the order of the flow"
                : fmt::format("An axial_offset of {:.4g} m would leave a quarter of a chord",
                              setup.rows[row].axial_offset - tightest.y + chord / 4)));
}

void refuse_axis(const Case& setup, const FlowPath& path, double inlet, double outlet) {
  for (const Vec2 knot : path.bend ? path.casing : path.hub) {
    const double x = std::clamp(knot.x, inlet, outlet);
    if (path.arm(x, path.height(x, 0)) > 0) continue;
    throw InputError(fmt::format(
        "{}: the line meets the axis at x = {:.6g} m, and the mesh runs from {:.6g} to {:.6g} m. "
        "Shorten the mesh with mesh.upstream or mesh.downstream, or give the hub a small radius there",
        setup.where("passage.hub"), path.meridional(x, 0).x, inlet, outlet));
  }
}

}  // namespace

double room_behind(const Case& setup, const FlowPath& path, const std::vector<RowGeometry>& rows,
                   std::size_t row) {
  double next = HUGE_VAL;
  for (const Polyline* wall : {&path.hub, &path.casing}) {
    if (wall->size() > 1) next = std::min(next, wall->back().x);
  }
  for (std::size_t later = rows.size() - 1; later > row; --later) {
    if (!rows[later].given.sections.empty())
      next = reach_of(rows[later].given, path).front;
    else if (!path.bend)
      next = setup.rows[later].axial_offset;
  }
  return next - reach_of(rows[row].given, path).back;
}

std::vector<Polyline> row_bounds(const Case& setup, const FlowPath& path,
                                 const std::vector<RowGeometry>& rows) {
  std::vector<Reach> given;
  std::vector<Reach> meshed;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const bool empty = rows[row].given.sections.empty();
    given.push_back(empty ? empty_reach(setup.rows[row], path) : reach_of(rows[row].given, path));
    meshed.push_back(empty ? given.back() : reach_of(rows[row].meshed, path));
  }
  if (path.bend) {
    fill_spaces(path, rows, meshed);
    fill_spaces(path, rows, given);
  }
  std::vector<Polyline> planes = {{{0, given.front().front - setup.mesh.upstream * given.front().chord}}};
  for (std::size_t row = 1; row < meshed.size(); ++row)
    planes.push_back(mixing_plane(setup, path, row, meshed[row - 1], meshed[row], given[row].chord));
  // A long cusp must not use up a short outlet.
  const double behind = setup.mesh.downstream * given.back().chord;
  planes.push_back({{0, std::max(given.back().back + behind, meshed.back().back + behind / 2)}});

  double& inlet = planes.front()[0].y;
  double& outlet = planes.back()[0].y;
  if (meshed.size() == 1 && rows.front().given.sections.empty() && path.hub.size() + path.casing.size() > 2) {
    inlet = std::numeric_limits<double>::lowest();  // the whole duct
    outlet = std::numeric_limits<double>::max();
  }
  for (const auto& [key, wall] : {std::pair{"passage.hub", &path.hub}, {"passage.casing", &path.casing}}) {
    if (wall->size() < 2) continue;
    inlet = std::max(inlet, wall->front().x);
    outlet = std::min(outlet, wall->back().x);
    const bool ahead = rows.front().given.sections.empty() || inlet < meshed.front().front;
    const bool after = rows.back().given.sections.empty() || outlet > meshed.back().back;
    const auto middle = [](const Polyline& plane) { return ordinate(plane, 0.5); };
    if (ahead && after && std::ranges::adjacent_find(planes, std::greater_equal{}, middle) == planes.end())
      continue;
    throw InputError(
        path.bend
            ? fmt::format("{}: the passage runs from {} to {}, and a blade, with any cusp, reaches its {}. "
                          "Extend both "
                          "walls beyond the blades, list them in the order of the flow, and check the units",
                          setup.where(key), path.where(wall->front().x, 0), path.where(wall->back().x, 0),
                          ahead ? "end" : "start")
            : fmt::format(
                  "{}: the line runs from x = {:.6g} to {:.6g} m, but the blades, with any cusp, from "
                  "{:.6g} to {:.6g} m. Extend it beyond them, and check the units of both",
                  setup.where(key), wall->front().x, wall->back().x, meshed.front().front,
                  meshed.back().back));
  }
  refuse_axis(setup, path, inlet, outlet);
  return planes;
}

}  // namespace bladerow
