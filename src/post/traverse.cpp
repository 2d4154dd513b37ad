#include "src/post/traverse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "mesh/errors.hpp"

namespace bladerow {
namespace {

/// The x or the r of a row's node (i, k).
using Coordinate = std::function<double(std::size_t row, int i, int k)>;

/// The first crossing on each line of a row, for as long as they have one.
TraversePlace cross_row(const Shape& shape, std::size_t row, const Coordinate& coordinate, double position) {
  TraversePlace place{row};
  for (int k = 0; k < shape.nk && std::ssize(place.crossings) == k; ++k) {
    // So that rounding cannot put the inlet or the outlet itself outside the mesh.
    const double slack = 1e-9 * std::abs(coordinate(row, shape.ni - 1, k) - coordinate(row, 0, k));
    for (int i = 0; i + 1 < shape.ni; ++i) {
      const double from = coordinate(row, i, k);
      const double to = coordinate(row, i + 1, k);
      if (from == to || position < std::min(from, to) - slack || position > std::max(from, to) + slack)
        continue;
      place.crossings.push_back({i, std::clamp((position - from) / (to - from), 0.0, 1.0)});
      break;
    }
  }
  return place;
}

[[noreturn]] void refuse(const Case& setup, std::size_t number, const Mesh& mesh,
                         const Coordinate& coordinate) {
  const TraverseInput& traverse = setup.output.traverses[number];
  const char* key = traverse.radial ? "r" : "x";
  double low = std::numeric_limits<double>::lowest();
  double high = std::numeric_limits<double>::max();
  for (const int wall : {0, 1}) {
    const Shape& last = mesh.back().shape;
    const double inlet = coordinate(0, 0, wall * (mesh.front().shape.nk - 1));
    const double outlet = coordinate(mesh.size() - 1, last.ni - 1, wall * (last.nk - 1));
    low = std::max(low, std::min(inlet, outlet));
    high = std::min(high, std::max(inlet, outlet));
  }
  throw InputError(fmt::format(
      "{}: {}", setup.where(fmt::format("output.traverses.{}.{}", number, key)),
      low < high
          ? fmt::format(
                "{0} = {1:.6g} m is outside the mesh, which runs from {0} = {2:.6g} to {3:.6g} m. Check "
                "the unit, or raise mesh.upstream or mesh.downstream.",
                key, traverse.position, low, high)
          : fmt::format("the flow does not cross {} = {:.6g} m from the hub to the casing. Give {} instead.",
                        key, traverse.position, traverse.radial ? "x" : "r")));
}

}  // namespace

std::vector<TraversePlace> place_traverses(const Case& setup, const Mesh& mesh,
                                           const std::function<Vec3(std::size_t row, int i, int k)>& point) {
  std::vector<TraversePlace> places;
  for (const TraverseInput& traverse : setup.output.traverses) {
    const Coordinate coordinate = [&](std::size_t row, int i, int k) {
      const Vec3 at = point(row, i, k);
      return traverse.radial ? std::hypot(at.y, at.z) : at.x;
    };
    for (std::size_t row = 0;; ++row) {
      if (row == mesh.size()) refuse(setup, places.size(), mesh, coordinate);
      TraversePlace place = cross_row(mesh[row].shape, row, coordinate, traverse.position);
      if (std::ssize(place.crossings) < mesh[row].shape.nk) continue;
      places.push_back(std::move(place));
      break;
    }
  }
  return places;
}

Solution traverse_plane(const Solution& solution, const TraversePlace& place) {
  const Block& block = solution.mesh[place.row];
  Block plane{{1, block.shape.nj, block.shape.nk},
              {},
              {},
              block.annular,
              block.pitch,
              block.speed,
              {},
              block.tube,
              block.splitters,
              {},
              block.mirrored};
  BlockFlow flow;
  for (int k = 0; k < block.shape.nk; ++k) {
    const auto [i, share] = place.crossings[k];
    for (int j = 0; j < block.shape.nj; ++j) {
      const std::size_t node = block.shape.index(i, j, k);
      const Vec3& from = block.points[node];
      const Vec3& to = block.points[node + 1];
      Vec3 point = (1 - share) * from + share * to;
      if (block.annular) {  // a chord lies inside its arc
        const double stretch = std::lerp(std::hypot(from.y, from.z), std::hypot(to.y, to.z), share) /
                               std::hypot(point.y, point.z);
        point = {point.x, stretch * point.y, stretch * point.z};
      }
      plane.points.push_back(point);
      for (std::size_t n = 0; n < flow.size(); ++n) {
        const std::vector<double>& values = solution.flow[place.row][n];
        flow[n].push_back(std::lerp(values[node], values[node + 1], share));
      }
    }
  }
  return {{.gas = solution.setup.gas, .inlet = solution.setup.inlet}, {std::move(plane)}, {std::move(flow)}};
}

}  // namespace bladerow
