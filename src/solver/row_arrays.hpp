#pragma once

#include <algorithm>

#include "bc/plane_update.hpp"
#include "physics/transfer.hpp"
#include "src/solver/backend.hpp"
#include "src/solver/block_metrics.hpp"
#include "src/solver/inlet_lines.hpp"
#include "src/solver/scales.hpp"

namespace bladerow {

/// What a backend holds of one row on one level. The executor owns the memory.
template <class Executor, class Real>
class RowArrays {
 public:
  Slab slab;
  Grid<Real> grid;
  Field<Real> state[2];
  Field<Real> history;
  Field<Real> forcing;  ///< on coarse levels; the classic scheme's scratch on the finest
  Field<Real> start;
  Real* pace = nullptr;
  UpdateLines<Real> lines;  ///< all but what changes from step to step
  Transfer to_coarser;

  /// `sums` has room for this row's lines.
  RowArrays(Executor& executor, const Problem& problem, int level, std::size_t row, LineSums* sums)
      : slab(problem.slab(level, row)), executor_(&executor) {
    const double speed = Scales(*problem.setup).speed;
    make_grid(problem.block(level, row), speed, problem.eddy_viscosity, problem.tip_mixing);
    state[0] = make_field(grid.entries());
    state[1] = make_field(grid.entries());
    history = make_field(grid.entries());
    pace = make<Real>(grid.entries());
    if (level > 0 || problem.setup->solver.scheme == Scheme::classic) forcing = make_field(grid.entries());
    if (level > 0) start = make_field(grid.entries());
    make_lines(problem, problem.levels[level][row], speed, sums);
    if (level + 1 < static_cast<int>(problem.levels.size())) {
      make_transfer(problem.levels[level][row], problem.levels[level + 1][row], problem.slab(level + 1, row));
    }
  }

  /// The nodes that this rank owns, from first_own().
  Shape own() const { return {slab.own_end - slab.own_begin, grid.nj, grid.nk}; }
  int first_own() const { return slab.own_begin - slab.begin; }

  /// Wipes out all trace of an earlier flow, even in the padding.
  void clear() const {
    for (const Field<Real>& field : {state[0], state[1], history, forcing, start}) {
      if (field.data != nullptr) executor_->clear(field.data, 5 * grid.entries() * sizeof(Real));
    }
  }

  void upload(const Field<Real>& field, const BlockFlow& flow) const { upload(field, flow, grid); }
  BlockFlow download(const Field<Real>& field) const { return download(field, grid); }
  void upload_outside(const BlockFlow& flow) const { upload(lines.planes.ends.outside, flow, end_layout()); }
  BlockFlow download_outside() const { return download(lines.planes.ends.outside, end_layout()); }

 private:
  template <class T>
  T* make(std::size_t count) const {
    return static_cast<T*>(executor_->allocate(count * sizeof(T)));
  }

  template <class T, class From>
  T* make_copy(const std::vector<From>& values) const {
    T* copy = make<T>(values.size());
    if constexpr (std::is_same_v<T, From>) {
      executor_->upload(copy, values.data(), values.size() * sizeof(T));
    } else {
      executor_->upload(copy, std::vector<T>(values.begin(), values.end()).data(), values.size() * sizeof(T));
    }
    return copy;
  }

  Field<Real> make_field(std::size_t entries) const { return {{make<Real>(5 * entries)}}; }

  void make_grid(const Block& block, double speed, double eddy_viscosity, double tip_mixing) {
    static_cast<Layout&>(grid) = Layout(block.shape);
    grid.blade = block.blade;
    if (block.annular) {
      grid.cosine = static_cast<Real>(std::cos(block.pitch));
      grid.sine = static_cast<Real>(std::sin(block.pitch));
      grid.spin = static_cast<Real>(block.speed / speed);
    }
    grid.areas.data = make<Real>(grid.areas.count * grid.entries());
    send(grid.areas, grid,
         [&](const Interleaved<Real, 12>& part, int at, int j, int k) { face_row(block, j, k, part, at); });
    executor_->each(grid.shape(), EdgeAreas<Real>{grid});
    if (block.speed != 0) grid.sweep = make_copy<Real>(face_sweeps(block, speed));
    if (block.speed != 0 && block.annular) grid.volume = make_copy<Real>(node_volumes<Real>(block));
    grid.mixing = make_copy<Real>(edge_mixing(block, eddy_viscosity, tip_mixing));
  }

  void make_lines(const Problem& problem, const LevelRow& row, double speed, LineSums* sums) {
    const EndGeometry ends = end_geometry(row, speed);
    lines.planes = {.layout = grid,
                    .ends = {make_field(end_layout().entries()), make_copy<Real>(ends.area)},
                    .pitchwise = make_copy<Vec2>(ends.pitchwise),
                    .handedness = row.finest->frame.annular ? -1.0 : 1.0,
                    .places = make_copy<LinePlace>(ends.places),
                    .sums = sums,
                    .nodes = make<EndNode>(ends.area.size())};
    lines.inlet = make_copy<InletLine>(inlet_lines(*problem.setup, ends.inlet_spans));
    lines.harmonics = ends.harmonics;
    lines.basis = make_copy<Vec2>(ends.basis);
    lines.spectrum = make<Vec2>(ends.places.size() * most_harmonics);
  }

  void make_transfer(const LevelRow& fine, const LevelRow& coarse, const Slab& coarse_slab) {
    const Shape shape = coarse.shape();
    to_coarser.fine = grid;
    to_coarser.coarse = Layout({coarse_slab.held(), shape.nj, shape.nk});
    const AxisIndices axes[3] = {axis_indices(fine.nodes[0], slab.begin, slab.end, coarse.nodes[0],
                                              coarse_slab.begin, coarse_slab.end),
                                 axis_indices(fine.nodes[1], 0, grid.nj, coarse.nodes[1], 0, shape.nj),
                                 axis_indices(fine.nodes[2], 0, grid.nk, coarse.nodes[2], 0, shape.nk)};
    for (int axis = 0; axis < 3; ++axis) {
      to_coarser.axis[axis] = {make_copy<int>(axes[axis].fine), make_copy<int>(axes[axis].below),
                               make_copy<int>(axes[axis].above), static_cast<int>(axes[axis].below.size())};
    }
  }

  /// The ends' nodes as one row.
  Layout end_layout() const { return Layout({2 * grid.nj * grid.nk, 1, 1}); }

  /// Large arrays pass through a buffer of this many nodes, a few planes at a time.
  static int planes_at_once(const Layout& layout) {
    return std::clamp((1 << 19) / layout.plane(), 1, layout.nk);
  }

  /// Calls row(part, at, j, k) for some planes' rows, where `at` is the row's start in `part`.
  template <int N, class Row>
  static void for_rows(const Interleaved<Real, N>& part, const Layout& layout, int first, int count,
                       const Row& row) {
#pragma omp parallel for if (count * layout.plane() > 20000)
    for (int line = 0; line < count * layout.nj; ++line)
      row(part, line * layout.row, line % layout.nj, first + line / layout.nj);
  }

  template <int N, class Row>
  void send(const Interleaved<Real, N>& to, const Layout& layout, const Row& fill) const {
    const std::size_t plane = static_cast<std::size_t>(N) * layout.plane();
    std::vector<Real> buffer(plane * planes_at_once(layout));
    for (int k = 0; k < layout.nk; k += planes_at_once(layout)) {
      const int count = std::min(planes_at_once(layout), layout.nk - k);
      for_rows(Interleaved<Real, N>{buffer.data()}, layout, k, count, fill);
      executor_->upload(to.data + k * plane, buffer.data(), count * plane * sizeof(Real));
    }
  }

  void upload(const Field<Real>& field, const BlockFlow& flow, const Layout& layout) const {
    send(field, layout, [&](const Interleaved<Real, 5>& part, int at, int j, int k) {
      for (int n = 0; n < 5; ++n) {
        const double* from = &flow[n][layout.shape().index(0, j, k)];
        for (int i = 0; i < layout.ni; ++i) part(at + i, n) = static_cast<Real>(from[i]);
      }
    });
  }

  BlockFlow download(const Field<Real>& field, const Layout& layout) const {
    BlockFlow flow = zero_flow(layout.shape().nodes());
    const std::size_t plane = std::size_t{5} * layout.plane();
    std::vector<Real> buffer(plane * planes_at_once(layout));
    for (int first = 0; first < layout.nk; first += planes_at_once(layout)) {
      const int count = std::min(planes_at_once(layout), layout.nk - first);
      executor_->download(buffer.data(), field.data + first * plane, count * plane * sizeof(Real));
      for_rows(Interleaved<Real, 5>{buffer.data()}, layout, first, count,
               [&](const auto& part, int at, int j, int k) {
                 for (int n = 0; n < 5; ++n) {
                   double* to = &flow[n][layout.shape().index(0, j, k)];
                   for (int i = 0; i < layout.ni; ++i) to[i] = part(at + i, n);
                 }
               });
    }
    return flow;
  }

  Executor* executor_;
};

}  // namespace bladerow
