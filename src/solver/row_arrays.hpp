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
  Real* weight = nullptr;
  UpdateLines<Real> lines;  ///< all but what changes from step to step
  Transfer to_coarser;

  /// `sums` has room for this row's lines.
  RowArrays(Executor& executor, const Problem& problem, int level, std::size_t row, LineSums* sums)
      : slab(problem.slab(level, row)), executor_(&executor) {
    const double speed = Scales(*problem.setup).speed;
    make_grid(problem.block(level, row), speed, problem.eddy_viscosity);
    state[0] = make_field(grid.entries());
    state[1] = make_field(grid.entries());
    history = make_field(grid.entries());
    weight = make<Real>(grid.entries());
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
      if (field.of[0] != nullptr) executor_->clear(field.of[0], 5 * (field.of[1] - field.of[0]) * sizeof(Real));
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

  Field<Real> make_field(std::size_t entries) const {
    const std::size_t apart = entries + row_alignment;  // so that like entries do not share a cache set
    Real* all = make<Real>(5 * apart);
    return {{all, all + apart, all + 2 * apart, all + 3 * apart, all + 4 * apart}};
  }

  void make_grid(const Block& block, double speed, double eddy_viscosity) {
    static_cast<Layout&>(grid) = Layout(block.shape);
    grid.blade = block.blade;
    if (block.annular) {
      grid.cosine = static_cast<Real>(std::cos(block.pitch));
      grid.sine = static_cast<Real>(std::sin(block.pitch));
      grid.spin = static_cast<Real>(block.speed / speed);
    }
    for (int axis = 0; axis < (block.two_dimensional() ? 2 : 3); ++axis) {
      Real* all = make_copy<Real>(face_areas<Real>(block, axis));
      for (int n = 0; n < 3; ++n) grid.face[axis][n] = all + n * grid.entries();
      grid.edge[axis] = make<Real>(grid.entries());
    }
    executor_->each(grid.shape(), EdgeAreas<Real>{grid});
    if (block.speed != 0) grid.sweep = make_copy<Real>(face_sweeps(block, speed));
    if (block.speed != 0 && block.annular) grid.volume = make_copy<Real>(node_volumes<Real>(block));
    grid.mixing = make_copy<Real>(edge_mixing(block, eddy_viscosity));
  }

  void make_lines(const Problem& problem, const LevelRow& row, double speed, LineSums* sums) {
    const EndGeometry ends = end_geometry(row, speed);
    lines.planes = {.layout = grid,
                    .ends = {make_field(ends.area.size()), make_copy<Real>(ends.area)},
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
    const AxisIndices axes[3] = {
        axis_indices(fine.nodes[0], slab.begin, slab.end, coarse.nodes[0], coarse_slab.begin, coarse_slab.end),
        axis_indices(fine.nodes[1], 0, grid.nj, coarse.nodes[1], 0, shape.nj),
        axis_indices(fine.nodes[2], 0, grid.nk, coarse.nodes[2], 0, shape.nk)};
    for (int axis = 0; axis < 3; ++axis) {
      to_coarser.axis[axis] = {make_copy<int>(axes[axis].fine), make_copy<int>(axes[axis].below),
                               make_copy<int>(axes[axis].above), static_cast<int>(axes[axis].below.size())};
    }
  }

  /// The ends' nodes as one unpadded row.
  Layout end_layout() const {
    Layout layout({2 * grid.nj * grid.nk, 1, 1});
    layout.row = layout.ni;
    return layout;
  }

  void upload(const Field<Real>& field, const BlockFlow& flow, const Layout& layout) const {
    std::vector<Real> padded(layout.entries());
    for (int n = 0; n < 5; ++n) {
#pragma omp parallel for if (padded.size() > 100000)
      for (std::ptrdiff_t line = 0; line < layout.nj * layout.nk; ++line) {
        std::copy_n(&flow[n][line * layout.ni], layout.ni, &padded[line * layout.row]);
      }
      executor_->upload(field.of[n], padded.data(), padded.size() * sizeof(Real));
    }
  }

  BlockFlow download(const Field<Real>& field, const Layout& layout) const {
    std::vector<Real> padded(layout.entries());
    BlockFlow flow;
    for (int n = 0; n < 5; ++n) {
      executor_->download(padded.data(), field.of[n], padded.size() * sizeof(Real));
      flow[n].resize(layout.shape().nodes());
#pragma omp parallel for if (padded.size() > 100000)
      for (std::ptrdiff_t line = 0; line < layout.nj * layout.nk; ++line) {
        std::copy_n(&padded[line * layout.row], layout.ni, &flow[n][line * layout.ni]);
      }
    }
    return flow;
  }

  Executor* executor_;
};

}  // namespace bladerow
