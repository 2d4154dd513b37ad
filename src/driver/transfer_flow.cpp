#include "src/driver/transfer_flow.hpp"

#include <algorithm>

#include "mesh/metrics.hpp"

namespace bladerow {
namespace {

/// Density, axial, pitchwise and spanwise momentum, and energy.
using LocalState = std::array<double, 5>;

/// The two old mesh lines on either side of a new one.
struct Bracket {
  std::array<int, 2> line;
  std::array<double, 2> weight;
};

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
  const auto x = [&](int i) { return block.at(i, 0, block.shape.nk / 2).x; };
  std::vector<double> places(block.shape.ni);
  for (std::size_t part = 0; part + 1 < ends.size(); ++part) {
    const int first = ends[part];
    for (int i = first + 1; i <= ends[part + 1]; ++i) {
      places[i] = static_cast<double>(part) + (x(i) - x(first)) / (x(ends[part + 1]) - x(first));
    }
  }
  return places;
}

int mid_chord(const Block& block) { return (block.blade.leading + block.blade.trailing) / 2; }

std::vector<double> pitchwise_places(const Block& block) {
  const auto point = [&](int j) { return block.at(mid_chord(block), j, block.shape.nk / 2); };
  std::vector<double> places(block.shape.nj);
  for (int j = 1; j < block.shape.nj; ++j) places[j] = places[j - 1] + norm(point(j) - point(j - 1));
  const double length = places.back();
  for (double& place : places) place /= length;
  return places;
}

LocalState local_state(const Block& block, const BlockFlow& flow, std::size_t node) {
  const Vec3 momentum{flow[1][node], flow[2][node], flow[3][node]};
  const Vec3& point = block.points[node];
  return {flow[0][node], momentum.x, dot(momentum, pitchwise_direction(block, point)),
          dot(momentum, spanwise_direction(block, point)), flow[4][node]};
}

void store(const LocalState& state, const Block& block, std::size_t node, BlockFlow& flow) {
  const Vec3& point = block.points[node];
  const double spanwise = block.two_dimensional() ? 0 : state[3];
  const Vec3 across =
      state[2] * pitchwise_direction(block, point) + spanwise * spanwise_direction(block, point);
  const LocalState cartesian = {state[0], state[1], across.y, across.z, state[4]};
  for (std::size_t v = 0; v < cartesian.size(); ++v) flow[v][node] = cartesian[v];
}

LocalState blend(const std::vector<LocalState>& states, const Shape& shape, const Bracket& i,
                 const Bracket& j, const Bracket& k) {
  LocalState sum{};
  for (int corner = 0; corner < 8; ++corner) {
    const int a = corner % 2;
    const int b = corner / 2 % 2;
    const int c = corner / 4;
    const LocalState& state = states[shape.index(i.line[a], j.line[b], k.line[c])];
    for (std::size_t v = 0; v < sum.size(); ++v) sum[v] += i.weight[a] * j.weight[b] * k.weight[c] * state[v];
  }
  return sum;
}

/// `to` is the planes from `first` of a block, of which `whole` has at least the line j = 0 at mid-span, and
/// `middle` the plane at mid-chord.
BlockFlow transfer_slab(const Block& from, const BlockFlow& flow, const Block& to, int first,
                        const Block& whole, const Block& middle) {
  const bool bladed = from.blade.trailing > from.blade.leading && to.blade.trailing > to.blade.leading;
  const auto along = brackets(axial_places(from, bladed), axial_places(whole, bladed));
  const auto across = brackets(pitchwise_places(from), pitchwise_places(middle));
  const auto up = brackets(span_fractions(from, mid_chord(from)), span_fractions(middle, mid_chord(middle)));
  // A periodic point is one point, so both its nodes take the mean of the old mesh's two sides.
  const Bracket both_sides{{0, from.shape.nj - 1}, {0.5, 0.5}};

  std::vector<LocalState> states(from.shape.nodes());
  for (std::size_t node = 0; node < states.size(); ++node) states[node] = local_state(from, flow, node);

  BlockFlow moved;
  for (std::vector<double>& values : moved) values.resize(to.shape.nodes());
#pragma omp parallel for
  for (int k = 0; k < to.shape.nk; ++k) {
    for (int j = 0; j < to.shape.nj; ++j) {
      for (int i = 0; i < to.shape.ni; ++i) {
        const bool periodic = (j == 0 || j == to.shape.nj - 1) && to.blade.twin(i, k);
        const LocalState state =
            blend(states, from.shape, along[first + i], periodic ? both_sides : across[j], up[k]);
        store(state, to, to.shape.index(i, j, k), moved);
      }
    }
  }
  return moved;
}

}  // namespace

BlockFlow transfer_flow(const Block& from, const BlockFlow& flow, const Block& to) {
  return transfer_slab(from, flow, to, 0, to, to);
}

BlockFlow transfer_flow(const Block& from, const BlockFlow& flow, const BlockPlan& plan, int first,
                        const Block& slab) {
  const Shape shape = plan.frame.shape;
  Block line{{shape.ni, 1, 1}, {}, plan.frame.blade};
  for (int i = 0; i < shape.ni; ++i) line.points.push_back(plan.point(i, 0, shape.nk / 2));
  Block middle = fill_block(plan, mid_chord(plan.frame), 1);
  middle.blade = {};
  return transfer_slab(from, flow, slab, first, line, middle);
}

}  // namespace bladerow
