#include "src/post/report/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/errors.hpp"
#include "mesh/metrics.hpp"
#include "src/post/locator.hpp"

namespace bladerow::report {
namespace {

/// `place(column, row)` gives the two nodes of each point.
template <class Place>
Sheet make_sheet(const Block& block, int columns, int rows, const Place& place) {
  Sheet sheet;
  sheet.columns = columns;
  sheet.bent = block.bent();
  sheet.nodes.reserve(static_cast<std::size_t>(columns) * rows);
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) sheet.nodes.push_back(place(column, row));
  }
  const Locator locator(block);
  sheet.coordinates = sheet.sample([&](std::size_t node) {
    const auto [i, j, k] = block.shape.indices(node);
    return locator.node_coordinates(i, j, k);
  });
  return sheet;
}

/// Turns a place in a list of the nodes on a mesh line into one among the block's nodes.
Between on_line(Between place, std::size_t first_node, std::size_t stride) {
  return {first_node + place.first * stride, first_node + place.second * stride, place.share};
}

template <class Function>
std::vector<double> listed(int count, const Function& function) {
  std::vector<double> values(count);
  for (int n = 0; n < count; ++n) values[n] = function(n);
  return values;
}

Between at_fraction(const std::vector<double>& rising, double fraction) {
  return find_between(rising, std::lerp(rising.front(), rising.back(), fraction));
}

}  // namespace

Between find_between(const std::vector<double>& rising, double value) {
  if (rising.size() < 2) return {};
  const std::size_t above = std::upper_bound(rising.begin() + 1, rising.end() - 1, value) - rising.begin();
  const double gap = rising[above] - rising[above - 1];
  return {above - 1, above, gap > 0 ? std::clamp((value - rising[above - 1]) / gap, 0.0, 1.0) : 0};
}

std::vector<int> thinned(int first, int last, int most) {
  const int gaps = std::min(last - first, most - 1);
  std::vector<int> numbers{first};
  for (long n = 1; n <= gaps; ++n) numbers.push_back(first + static_cast<int>(n * (last - first) / gaps));
  return numbers;
}

Between Sheet::row_at(double span) const {
  const auto height = [&](int row) {
    return bent ? std::hypot(at(0, row).x - at(0, 0).x, at(0, row).z - at(0, 0).z) : at(0, row).z;
  };
  return at_fraction(listed(rows(), height), span);
}

Between Sheet::column_at(std::size_t row, double pitch) const {
  return at_fraction(listed(columns, [&](int column) { return at(column, static_cast<int>(row)).y; }), pitch);
}

Sheet span_sheet(const Block& block, double span) {
  const Shape& shape = block.shape;
  std::vector<Between> layers(shape.ni);
  for (int i = 0; i < shape.ni; ++i) layers[i] = find_between(span_fractions(block, i), span);
  return make_sheet(block, shape.ni, shape.nj, [&](int i, int j) {
    return on_line(layers[i], shape.index(i, j, 0), shape.index(0, 0, 1));
  });
}

Sheet axial_sheet(const Block& block, double fraction) {
  const Shape& shape = block.shape;
  std::vector<Between> stations;
  double least = -HUGE_VAL;
  double most = HUGE_VAL;
  for (int k = 0; k < shape.nk; ++k) {
    const std::vector<double> x = listed(shape.ni, [&](int i) { return block.along(i, k); });
    const double start = has_blade(block) ? block.sections[k].leading_x : x.front();
    const double chord = (has_blade(block) ? block.sections[k].trailing_x : x.back()) - start;
    least = std::max(least, (x.front() - start) / chord);
    most = std::min(most, (x.back() - start) / chord);
    stations.push_back(find_between(x, start + fraction * chord));
  }
  constexpr double rounding = 0.005;
  if (!(fraction >= least - rounding && fraction <= most + rounding)) {
    throw InputError(
        fmt::format("the cut axial={} misses the mesh, which runs from {:.2f} to {:.2f} axial chords",
                    fraction, least, most));
  }
  return make_sheet(block, shape.nj, shape.nk,
                    [&](int j, int k) { return on_line(stations[k], shape.index(0, j, k), 1); });
}

Sheet mesh_plane_sheet(const Block& block, int i) {
  return make_sheet(block, block.shape.nj, block.shape.nk,
                    [&](int j, int k) { return on_line({}, block.shape.index(i, j, k), 0); });
}

Sheet pitch_sheet(const Block& block, double fraction) {
  const Shape& shape = block.shape;
  return make_sheet(block, shape.ni, shape.nk, [&](int i, int k) {
    double length = 0;
    const std::vector<double> along = listed(shape.nj, [&](int j) {
      return length += norm(block.at(i, j, k) - block.at(i, std::max(j - 1, 0), k));
    });
    return on_line(at_fraction(along, fraction), shape.index(i, 0, k), shape.ni);
  });
}

}  // namespace bladerow::report
