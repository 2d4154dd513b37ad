#include "src/solver/levels.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/node_pick.hpp"

namespace bladerow {
namespace {

constexpr int ghost_planes = 2;

/// An axis with no more cells than this is left as it is.
constexpr std::array<int, 3> fewest_to_coarsen = {7, 4, 3};

/// No level follows one with this few nodes.
constexpr int coarsest_ni = 16;
constexpr int coarsest_nj = 7;

/// The axial nodes are all kept while the pitchwise faces are this many times larger than the axial ones.
constexpr double most_flatness = 1.5;

int place_of(const std::vector<int>& nodes, int finest) {
  return static_cast<int>(std::ranges::lower_bound(nodes, finest) - nodes.begin());
}

/// Drops every other node, but none of `kept`. A stretch with an odd number of cells leaves its middle one
/// single, where cells are largest.
std::vector<int> thinned(const std::vector<int>& nodes, int fewest, std::vector<int> kept) {
  const int cells = static_cast<int>(nodes.size()) - 1;
  if (cells <= fewest) return nodes;
  std::erase_if(kept, [&](int node) { return node <= 0 || node >= cells; });
  kept.push_back(cells);
  std::ranges::sort(kept);
  std::vector<int> coarse{nodes.front()};
  int at = 0;
  for (const int stop : kept) {
    const int single = (stop - at) % 2 == 1 ? at + (stop - at) / 4 * 2 : -1;
    while (at < stop) {
      at += at == single ? 1 : 2;
      coarse.push_back(nodes[at]);
    }
  }
  return coarse;
}

/// The geometric mean, over a sample of cells, of the area of the faces across each axis.
std::array<double, 3> typical_areas(const LevelRow& row) {
  const Shape shape = row.shape();
  const int j = row.splitters().channel(0, shape.nj, row.blade).last / 2;
  const int k = (shape.nk - 1) / 2;
  const auto point = [&](int a, int b, int c) {
    return row.finest->point(row.nodes[0][a], row.nodes[1][b], row.nodes[2][c]);
  };
  std::array<double, 3> logs{};
  for (int i = 0; i < shape.ni - 1; ++i) {
    const Vec3 corner = point(i, j, k);
    const Vec3 edges[3] = {point(i + 1, j, k) - corner, point(i, j + 1, k) - corner,
                           shape.nk > 1 ? point(i, j, k + 1) - corner : Vec3{0, 0, 1}};
    for (int axis = 0; axis < 3; ++axis)
      logs[axis] += std::log(norm(cross(edges[(axis + 1) % 3], edges[(axis + 2) % 3])));
  }
  for (double& value : logs) value = std::exp(value / (shape.ni - 1));
  return logs;
}

/// Across the narrowest channel.
int fewest_pitchwise_nodes(const Splitters& splitters, int nj) {
  int fewest = nj;
  for (int n = 0; n <= splitters.count; ++n) {
    const Channel channel = splitters.channel(n, nj, {});
    fewest = std::min(fewest, channel.last - channel.first + 1);
  }
  return fewest;
}

LevelRow coarsened(const LevelRow& fine) {
  LevelRow row = fine;
  const BladeRange& blade = fine.blade;
  // Where the pitchwise spacing alone sets the time step, the axial one can stay as it is.
  const std::array<double, 3> areas = typical_areas(fine);
  const bool narrow = fewest_pitchwise_nodes(fine.splitters(), fine.shape().nj) - 1 <= fewest_to_coarsen[1];
  std::vector<int> edges = {blade.leading, blade.trailing};
  std::vector<int> sides;
  for (const Splitter& splitter : fine.splitters()) {
    edges.insert(edges.end(), {splitter.blade.leading, splitter.blade.trailing});
    sides.insert(sides.end(), {splitter.j, splitter.j + 1});
  }
  if (narrow || areas[1] < most_flatness * areas[0])
    row.nodes[0] = thinned(fine.nodes[0], fewest_to_coarsen[0], edges);
  if (!narrow) row.nodes[1] = thinned(fine.nodes[1], fewest_to_coarsen[1], sides);
  row.nodes[2] = thinned(fine.nodes[2], fewest_to_coarsen[2], {blade.root, blade.tip});
  const auto moved = [&](int axis, int index) {
    if (index < 0) return index;
    const bool inside = index < static_cast<int>(fine.nodes[axis].size());
    return inside ? place_of(row.nodes[axis], fine.nodes[axis][index])
                  : static_cast<int>(row.nodes[axis].size());
  };
  row.blade = {moved(0, blade.leading), moved(0, blade.trailing), moved(2, blade.tip), moved(2, blade.root)};
  return row;
}

}  // namespace

RowMesh row_mesh(const Block& block) {
  return {{block.shape,
           {},
           block.blade,
           block.annular,
           block.pitch,
           block.speed,
           block.sections,
           block.tube,
           block.splitters,
           block.distances,
           block.mirrored},
          [&block](int i, int j, int k) { return block.at(i, j, k); }};
}

std::vector<RowMesh> row_meshes(const Mesh& mesh) {
  std::vector<RowMesh> rows;
  for (const Block& block : mesh) rows.push_back(row_mesh(block));
  return rows;
}

Shape LevelRow::shape() const {
  return {static_cast<int>(nodes[0].size()), static_cast<int>(nodes[1].size()),
          static_cast<int>(nodes[2].size())};
}

Splitters LevelRow::splitters() const { return NodePick{nodes}.splitters(finest->frame.splitters); }

Block LevelRow::block(int begin, int end) const {
  Block block = finest->frame;
  block.sections.clear();
  block.shape = shape();
  block.blade = blade;
  block.splitters = splitters();
  block.distances = NodePick{nodes}.distances(finest->frame);
  block.keep_planes(begin, end - begin);
  block.points.resize(block.shape.nodes());
#pragma omp parallel for collapse(2) if (block.shape.nodes() > 50000)
  for (int k = 0; k < block.shape.nk; ++k) {
    for (int j = 0; j < block.shape.nj; ++j) {
      for (int i = begin; i < end; ++i)
        block.at(i - begin, j, k) = finest->point(nodes[0][i], nodes[1][j], nodes[2][k]);
    }
  }
  return block;
}

Slab LevelRow::slab(int rank, int ranks) const {
  const auto cut = [&](long n) {
    return place_of(nodes[0], static_cast<int>(n * finest->frame.shape.ni / ranks));
  };
  const int begin = cut(rank);
  const int end = cut(rank + 1);
  return {begin, end, std::max(begin - ghost_planes, 0), std::min(end + ghost_planes, shape().ni)};
}

std::vector<Level> make_levels(const std::vector<RowMesh>& rows, int count) {
  std::vector<Level> levels(1);
  for (const RowMesh& mesh : rows) {
    LevelRow& row = levels[0].emplace_back(LevelRow{&mesh, {}, mesh.frame.blade});
    const auto [ni, nj, nk] = mesh.frame.shape;
    row.nodes = {std::vector<int>(ni), std::vector<int>(nj), std::vector<int>(nk)};
    for (std::vector<int>& axis : row.nodes) std::iota(axis.begin(), axis.end(), 0);
  }
  const auto too_coarse = [](const LevelRow& row) {
    // A mesh that is narrow from the start still gains from being coarsened in its other directions.
    const Block& frame = row.finest->frame;
    const bool narrowed = fewest_pitchwise_nodes(row.splitters(), row.shape().nj) <= coarsest_nj &&
                          fewest_pitchwise_nodes(frame.splitters, frame.shape.nj) > coarsest_nj;
    return row.shape().ni <= coarsest_ni || narrowed;
  };
  while (static_cast<int>(levels.size()) < count && std::ranges::none_of(levels.back(), too_coarse)) {
    Level next;
    for (const LevelRow& row : levels.back()) next.push_back(coarsened(row));
    levels.push_back(std::move(next));
  }
  return levels;
}

std::size_t node_count(const Level& level) {
  std::size_t count = 0;
  for (const LevelRow& row : level) count += row.shape().nodes();
  return count;
}

AxisIndices axis_indices(const std::vector<int>& fine, int fine_begin, int fine_end,
                         const std::vector<int>& coarse, int coarse_begin, int coarse_end) {
  // Only a ghost's partner can lie outside the part, and what a ghost gets is overwritten.
  const auto within = [](int index, int begin, int end) { return std::clamp(index, begin, end - 1) - begin; };
  AxisIndices indices;
  for (int n = coarse_begin; n < coarse_end; ++n) {
    indices.fine.push_back(within(place_of(fine, coarse[n]), fine_begin, fine_end));
  }
  for (int n = fine_begin; n < fine_end; ++n) {
    const int above = place_of(coarse, fine[n]);
    indices.above.push_back(within(above, coarse_begin, coarse_end));
    indices.below.push_back(within(coarse[above] == fine[n] ? above : above - 1, coarse_begin, coarse_end));
  }
  return indices;
}

}  // namespace bladerow
