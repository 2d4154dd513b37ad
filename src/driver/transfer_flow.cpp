#include "src/driver/restart.hpp"

#include <algorithm>
#include <set>

#include "mesh/metrics.hpp"
#include "src/driver/sharing.hpp"

namespace bladerow {
namespace {

using Bracket = Interpolation::Bracket;

std::vector<Bracket> brackets(const std::vector<double>& old_lines, const std::vector<double>& new_lines) {
  std::vector<Bracket> found;
  const int last = static_cast<int>(old_lines.size()) - 1;
  for (const double place : new_lines) {
    const int above = static_cast<int>(std::ranges::upper_bound(old_lines, place) - old_lines.begin());
    const int low = std::max(above - 1, 0);
    const int high = std::min(above, last);
    const double share = high == low ? 0 : (place - old_lines[low]) / (old_lines[high] - old_lines[low]);
    found.push_back({{low, high}, {1 - share, share}});
  }
  return found;
}

/// Rises by one over each of the inlet duct, the blade and the exit duct; or from 0 to 1 along the whole
/// block.
std::vector<double> axial_places(const Block& block, bool by_blade) {
  const int last = block.shape.ni - 1;
  const std::vector<int> ends =
      by_blade ? std::vector{0, block.blade.leading, block.blade.trailing, last} : std::vector{0, last};
  const auto x = [&](int i) { return block.along(i, block.shape.nk / 2); };
  std::vector<double> places(block.shape.ni);
  for (std::size_t part = 0; part + 1 < ends.size(); ++part) {
    const int first = ends[part];
    for (int i = first + 1; i <= ends[part + 1]; ++i) {
      places[i] = static_cast<double>(part) + (x(i) - x(first)) / (x(ends[part + 1]) - x(first));
    }
  }
  return places;
}

std::vector<Bracket> axial_brackets(const Block& from, const RowMesh& whole) {
  const Shape shape = whole.frame.shape;
  const Block to = picked_block(whole, NodePick::axial_line(shape));
  const bool bladed = from.blade.trailing > from.blade.leading && to.blade.trailing > to.blade.leading;
  return brackets(axial_places(from, bladed), axial_places(to, bladed));
}

/// Rises from 0 to 1 across the passage or, `by_channel`, by one across each channel and each splitter.
std::vector<double> pitchwise_places(const Block& block, int i, bool by_channel) {
  const auto point = [&](int j) { return block.at(i, j, block.shape.nk / 2); };
  std::vector<double> places(block.shape.nj);
  for (int n = 0; n < (by_channel ? block.channels() : 1); ++n) {
    const Channel part = by_channel ? block.channel(n) : Channel{0, block.shape.nj - 1};
    for (int j = part.first + 1; j <= part.last; ++j)
      places[j] = places[j - 1] + norm(point(j) - point(j - 1));
    const double length = places[part.last];
    // With a step between channels, each side of a splitter maps to the same side.
    for (int j = part.first; j <= part.last; ++j) places[j] = 2 * n + places[j] / length;
  }
  return places;
}

}  // namespace

std::vector<int> Interpolation::planes_needed(const Block& line, const RowMesh& whole, const Slab& slab) {
  const std::vector<Bracket> along = axial_brackets(line, whole);
  std::set planes{0, line.blade.leading, mid_chord(line), line.blade.trailing, line.shape.ni - 1};
  for (int i = slab.begin; i < slab.end; ++i) {
    planes.insert(along[i].line.begin(), along[i].line.end());
    if (line.shape.ni == whole.frame.shape.ni) planes.insert(i);  // the meshes may prove to be the same
  }
  return {planes.begin(), planes.end()};
}

Interpolation::Interpolation(const Block& from, int middle, const RowMesh& whole, int first, const Block& to)
    : from_(from), to_(to) {
  const int i = mid_chord(whole.frame);
  const Block plane = picked_block(whole, NodePick::all(whole.frame.shape).with(0, i, i + 1));
  const bool alike = from.channels() == plane.channels();
  along_ = {axial_brackets(from, whole),
            brackets(pitchwise_places(from, middle, alike), pitchwise_places(plane, 0, alike)),
            brackets(span_fractions(from, middle), span_fractions(plane, 0))};
  along_[0].erase(along_[0].begin(), along_[0].begin() + first);
}

std::vector<double> Interpolation::operator()(const std::vector<double>& values) const {
  // A periodic point is one point, so both its nodes take the mean of the old mesh's two sides.
  const std::vector<BladeWall> sides = to_.sides();
  const auto across = [&](int i, int j, int k) {
    const auto heavier = [&](int of) { return along_[1][of].line[along_[1][of].weight[0] >= 0.5 ? 0 : 1]; };
    for (std::size_t n = 0; n < sides.size(); n += 2) {
      if ((j == sides[n].j || j == sides[n + 1].j) && sides[n].blade.twin(i, k))
        return Bracket{{heavier(sides[n].j), heavier(sides[n + 1].j)}, {0.5, 0.5}};
    }
    return along_[1][j];
  };
  std::vector<double> moved(to_.shape.nodes());
#pragma omp parallel for
  for (std::size_t node = 0; node < moved.size(); ++node) {
    const auto [i, j, k] = to_.shape.indices(node);
    const Bracket& x = along_[0][i];
    const Bracket y = across(i, j, k);
    const Bracket& z = along_[2][k];
    for (int corner = 0; corner < 8; ++corner) {
      const int a = corner % 2;
      const int b = corner / 2 % 2;
      const int c = corner / 4;
      moved[node] += x.weight[a] * y.weight[b] * z.weight[c] *
                     values[from_.shape.index(x.line[a], y.line[b], z.line[c])];
    }
  }
  return moved;
}

void Interpolation::turn_momentum(const BlockFlow& flow, BlockFlow& moved) const {
  const auto part_along = [&](const auto& direction) {
    std::vector<double> part(from_.points.size());
    for (std::size_t n = 0; n < part.size(); ++n) {
      part[n] = dot(Vec3{flow[1][n], flow[2][n], flow[3][n]}, direction(from_, from_.points[n]));
    }
    return (*this)(part);
  };
  moved[2] = part_along(pitchwise_direction);
  moved[3] = part_along(spanwise_direction);
#pragma omp parallel for
  for (std::size_t n = 0; n < to_.points.size(); ++n) {
    const double spanwise = to_.two_dimensional() ? 0 : moved[3][n];
    const Vec3 across = moved[2][n] * pitchwise_direction(to_, to_.points[n]) +
                        spanwise * spanwise_direction(to_, to_.points[n]);
    moved[2][n] = across.y;
    moved[3][n] = across.z;
  }
}

}  // namespace bladerow
