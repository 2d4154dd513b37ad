#pragma once

#include "cuda/hardware.cuh"
#include "physics/flux.hpp"
#include "physics/step.hpp"

namespace bladerow::cuda {

/// The whole interior pass in one kernel, so that no face flux or cell sum reaches device memory.
///
/// A block has a warp for each row of its tile and marches along k. A thread looks after its node and the faces,
/// edges and cell that start there. Sums go along i by shuffles, along j through shared memory and along k in
/// registers, with one barrier to a plane. The tile's outermost threads only serve their neighbours, unless they
/// lie on the mesh's own edge; the ring of nodes beyond them has no threads, and is loaded by the first few warps.
template <class Real, int Dim, bool Moving>
struct FusedKernel {
  static constexpr int most_rows = sizeof(Real) == 4 ? 16 : 8;
  static constexpr int most_threads = most_rows * warp_lanes;
  static constexpr int slots = Dim == 3 ? 3 : 1;  ///< planes of nodes: k, k + 1, and k + 2 as it arrives
  static constexpr int width = warp_lanes + 2;

  struct alignas(16) Four {
    Real a, b, c, d;
  };
  struct alignas(2 * sizeof(Real)) Two {
    Real a, b;
  };

  /// Shared memory for one row. There is one more at each side of the tile.
  struct Row {
    Four motion[slots][width];  ///< velocity and pressure
    Two heat[slots][width];     ///< enthalpy and density
    /// For even and odd planes: what the row passes to the next, and its pitchwise faces for the one before.
    Four passed[Dim == 3 ? 2 : 1][3][warp_lanes];
  };
  static std::size_t shared_bytes(int rows) { return (rows + 2) * sizeof(Row); }

  Step<Real> step;
  int planes;  ///< that a block marches through

  BLADEROW_DEVICE void operator()() const {
    const Grid<Real>& grid = step.grid;
    const Place me = place();
    const Ring ring = ring_place(me);
    if constexpr (Dim == 2) {
      const Geometry geometry = load_geometry(me, 0);
      const Conserved<Real> state = fetch(me.column, 0);
      const Conserved<Real> previous = previous_change<2, Real>(step, me.column);
      if (ring.row != nullptr) put(*ring.row, 0, ring.x, to_node(step.gas, grid.unwrap(ring.j, fetch(ring.column, 0))));
      put(*me.row, 0, me.x, to_node(step.gas, grid.unwrap(me.j, state)));
      barrier();
      Layer layer;
      const Residual<Real> own = pass_on(me, 0, 0, geometry, add_layer(me, 0, 0, 0, geometry, layer), {});
      barrier();
      if (me.writes) finish(me, 0, state, previous, own);
    } else {
      march(me, ring);
    }
  }

 private:
  struct Place {
    int i, j;
    int x;       ///< in a Row's nodes
    int column;  ///< offset in a plane of the node that it reads
    Row* row;
    bool row_writes, writes;
  };

  /// A node of the outer ring that this thread also loads, if `row` is set.
  struct Ring {
    Row* row;
    int x, j, column;
  };

  /// The faces and edges of plane k, but the spanwise face of plane k + 1.
  struct Geometry {
    Vector3<Real> face[3];
    Real edge[3];
    Real sweep, mixing;
  };

  /// A cell's net inflow without its pitchwise faces, and the first of those faces.
  struct Layer {
    Conserved<Real> open, pitch;
  };

  BLADEROW_DEVICE int column_of(int i, int j) const {
    return step.grid.at(bounded(i, 0, step.grid.ni - 1), step.grid.wrap(j), 0);
  }

  BLADEROW_DEVICE Place place() const {
    const int lane = static_cast<int>(thread_index().x);
    const int y = static_cast<int>(thread_index().y);
    const int rows = static_cast<int>(block_extent().y);
    const int i = static_cast<int>(block_index().x) * (warp_lanes - 2) + lane;
    const int j = static_cast<int>(block_index().y) * (rows - 2) + y;
    const auto owns = [](int local, int size, int index, int count) {
      return index < count && (local > 0 || index == 0) && (local < size - 1 || index == count - 1);
    };
    const bool row_writes = owns(y, rows, j, step.grid.nj);
    return {i, j, lane + 1, column_of(i, j), shared_memory<Row>() + y + 1, row_writes,
            row_writes && owns(lane, warp_lanes, i, step.grid.ni)};
  }

  BLADEROW_DEVICE Ring ring_place(const Place& me) const {
    const int lane = me.x - 1;
    const int y = static_cast<int>(thread_index().y);
    const int rows = static_cast<int>(block_extent().y);
    int dx = 0;
    int dy = y == 0 ? -1 : 1;
    if (y > 0 && y < rows - 1) {
      if (y > 1 || lane >= 2 * rows) return {nullptr, 0, 0, 0};
      dx = (lane % 2 == 0 ? -1 : warp_lanes) - lane;
      dy = lane / 2 - 1;
    }
    return {me.row + dy, me.x + dx, me.j + dy, column_of(me.i + dx, me.j + dy)};
  }

  BLADEROW_DEVICE int plane_offset(int k) const { return bounded(k, 0, step.grid.nk - 1) * step.grid.plane(); }
  BLADEROW_DEVICE Conserved<Real> fetch(int column, int k) const {
    return step.from.template load<Dim>(column + plane_offset(k));
  }

  BLADEROW_DEVICE Geometry load_geometry(const Place& me, int k) const {
    const Grid<Real>& grid = step.grid;
    const int at = me.column + plane_offset(k);
    const int flat = bounded(k, 0, grid.nk - 1) * grid.row + bounded(me.i, 0, grid.ni - 1);
    Geometry geometry{{grid.template area<Dim>(0, at), grid.template area<Dim>(1, at)}, {grid.edge[0][at], grid.edge[1][at]}};
    if constexpr (Moving) geometry.sweep = grid.sweep[flat];
    if constexpr (Dim == 3) {
      geometry.face[2] = grid.area(2, me.column + plane_offset(k + 1));
      geometry.edge[2] = grid.edge[2][at];
      geometry.mixing = grid.mixing[flat];
    }
    return geometry;
  }

  static BLADEROW_DEVICE void put(Row& row, int slot, int x, const Node<Real>& node) {
    row.motion[slot][x] = {node.velocity.x, node.velocity.y, node.velocity.z, node.pressure};
    row.heat[slot][x] = {node.enthalpy, node.density};
  }

  static BLADEROW_DEVICE Node<Real> near(const Place& me, int slot, int di, int dj) {
    const Four motion = me.row[dj].motion[slot][me.x + di];
    const Two heat = me.row[dj].heat[slot][me.x + di];
    return {{motion.a, motion.b, Dim == 3 ? motion.c : Real(0)}, motion.d, heat.a, heat.b};
  }

  template <bool Before>
  static BLADEROW_DEVICE Conserved<Real> from_lane(const Conserved<Real>& value) {
    const auto moved = [](Real part) { return Before ? from_lane_before(part) : from_lane_after(part); };
    return {moved(value.mass),
            {moved(value.momentum.x), moved(value.momentum.y), Dim == 3 ? moved(value.momentum.z) : Real(0)},
            moved(value.energy)};
  }

  BLADEROW_DEVICE Conserved<Real> span_face(const Place& me, int slot, int k, const Vector3<Real>& area) const {
    const Corners<Real> all = (corner(near(me, slot, 0, 0)) + corner(near(me, slot, 1, 0))) +
                              (corner(near(me, slot, 0, 1)) + corner(near(me, slot, 1, 1)));
    return face_flux<3, false>(all, area, Real(k > 0 && k < step.grid.nk - 1 ? 1 : 0), Real(0));
  }

  /// Adds the streamwise and pitchwise faces between planes k and k + 1 to `layer`, and returns it.
  BLADEROW_DEVICE Layer add_layer(const Place& me, int low, int high, int k, const Geometry& geometry, Layer layer) const {
    const auto post = [&](int di, int dj) {
      if constexpr (Dim == 2) return corner(near(me, low, di, dj));
      return corner(near(me, low, di, dj)) + corner(near(me, high, di, dj));
    };
    const Corners<Real> own = post(0, 0);
    const Conserved<Real> across = face_flux<Dim, false>(own + post(0, 1), geometry.face[0], Real(1), Real(0));
    const Real open = step.grid.wall_j(me.i, me.j, k) ? 0 : 1;
    return {layer.open + (across - from_lane<false>(across)),
            face_flux<Dim, Moving>(own + post(1, 0), geometry.face[1], open, geometry.sweep)};
  }

  /// Shares the cells' sums and the in-plane edges with the neighbouring rows. Returns the node's residual but
  /// for what those rows pass to it.
  BLADEROW_DEVICE Residual<Real> pass_on(const Place& me, int slot, int k, const Geometry& geometry, Layer cells,
                                         Residual<Real> own) const {
    const Grid<Real>& grid = step.grid;
    const auto both_cells = [&](const Conserved<Real>& value) {
      const Conserved<Real> here = choose(me.i < grid.ni - 1, value, Conserved<Real>{});
      return here + Real(me.i > 0 ? 1 : 0) * from_lane<true>(here);
    };
    const bool has_row = me.j < grid.nj - 1;
    const Conserved<Real> pitch = both_cells(cells.pitch);
    const Conserved<Real> row = choose(has_row, both_cells(cells.open) + pitch, Conserved<Real>{});

    const Node<Real> node = near(me, slot, 0, 0);
    Residual<Real> edge;
    if (has_row && thread_index().y + 1 < block_extent().y) {
      const Edge<Real> along_j{geometry.face[1], geometry.edge[1], Real(grid.inner_j(me.i, me.j, k) ? 1 : 0),
                               Real(grid.inner_j(me.i, me.j + 1, k) ? 1 : 0), geometry.sweep, 0};
      edge = edge_flux<Moving, false>(step.gas, step.dissipation, near(me, slot, 0, -1), node, near(me, slot, 0, 1),
                                      near(me, slot, 0, 2), along_j);
    }
    const Conserved<Real> up = row - edge.net;
    Four(&passed)[3][warp_lanes] = me.row->passed[k & 1];
    passed[0][me.x - 1] = {up.mass, up.momentum.x, up.momentum.y, up.momentum.z};
    passed[1][me.x - 1] = {up.energy, edge.weight, pitch.energy, 0};
    passed[2][me.x - 1] = {pitch.mass, pitch.momentum.x, pitch.momentum.y, pitch.momentum.z};
    if (!me.row_writes) return {};

    own.net = own.net + (row + edge.net) - Real(me.j > 0 ? 1 : 0) * pitch;
    own.weight += edge.weight;
    const Edge<Real> along_i{geometry.face[0], geometry.edge[0], Real(me.i > 0 ? 1 : 0), Real(me.i < grid.ni - 2 ? 1 : 0), 0, 0};
    // The last lane's edge is never wanted, and it has no node two ahead.
    const int ahead = me.x < warp_lanes ? 2 : 1;
    edge = edge_flux<false, false>(step.gas, step.dissipation, near(me, slot, -1, 0), node, near(me, slot, 1, 0),
                                   near(me, slot, ahead, 0), along_i);
    const Real has_before = me.i > 0 ? 1 : 0;
    own.net = own.net + (edge.net - has_before * from_lane<true>(edge.net));
    own.weight += edge.weight + has_before * from_lane_before(edge.weight);
    return own;
  }

  BLADEROW_DEVICE void finish(const Place& me, int k, const Conserved<Real>& state,
                              const Conserved<Real>& previous, Residual<Real> sum) const {
    const int lane = me.x - 1;
    if (me.j > 0) {
      const Four first = me.row[-1].passed[k & 1][0][lane];
      const Four second = me.row[-1].passed[k & 1][1][lane];
      sum.net = sum.net + Conserved<Real>{first.a, {first.b, first.c, first.d}, second.a};
      sum.weight += second.b;
    }
    if (me.j < step.grid.nj - 1) {
      const Four pitch = me.row[1].passed[k & 1][2][lane];
      sum.net = sum.net - Conserved<Real>{pitch.a, {pitch.b, pitch.c, pitch.d}, me.row[1].passed[k & 1][1][lane].c};
    }
    finish_node<Dim, Moving>(step, me.column + k * step.grid.plane(), state, to_node(step.gas, state), previous, sum,
                             step.grid.on_wall(me.i, me.j, k), step.grid.deferred(me.i, me.j, k));
  }

  BLADEROW_DEVICE void march(const Place& me, const Ring& ring) const {
    const Grid<Real>& grid = step.grid;
    const int begin = static_cast<int>(block_index().z) * planes;
    const int end = begin + planes < grid.nk ? begin + planes : grid.nk;
    // The layer below the first plane is summed too, with no output.
    const int start = begin > 0 ? begin - 1 : 0;
    const auto convert = [&](int j, const Conserved<Real>& state) { return to_node(step.gas, grid.unwrap(j, state)); };

    Geometry geometry = load_geometry(me, start);
    Vector3<Real> span_area = grid.area(2, me.column + plane_offset(start));
    Conserved<Real> arriving = fetch(me.column, start + 2);
    Conserved<Real> ring_arriving;
    const Conserved<Real> opening[3] = {fetch(me.column, start), fetch(me.column, start + 1), fetch(me.column, start - 1)};
    if (ring.row != nullptr) {
      ring_arriving = fetch(ring.column, start + 2);
      const Conserved<Real> second = fetch(ring.column, start + 1);
      put(*ring.row, 0, ring.x, convert(ring.j, fetch(ring.column, start)));
      put(*ring.row, 1, ring.x, convert(ring.j, second));
    }
    for (int slot = 0; slot < 3; ++slot) put(*me.row, slot, me.x, convert(me.j, opening[slot]));
    barrier();

    Conserved<Real> floor = span_face(me, 0, start, span_area);
    Layer below;
    Residual<Real> edge_below;
    int low = 0;
    int high = 1;
    int spare = 2;
    for (int k = start; k < end; ++k) {
      const bool output = k >= begin;
      const Node<Real> before = near(me, spare, 0, 0);
      const Node<Real> after = convert(me.j, arriving);
      put(*me.row, spare, me.x, after);
      if (ring.row != nullptr) put(*ring.row, spare, ring.x, convert(ring.j, ring_arriving));
      if (k + 1 < end) {
        arriving = fetch(me.column, k + 3);
        if (ring.row != nullptr) ring_arriving = fetch(ring.column, k + 3);
      }

      Residual<Real> own;
      if (me.row_writes) {
        const Edge<Real> along_k{span_area, geometry.edge[2], Real(k > 0 ? 1 : 0), Real(k < grid.nk - 2 ? 1 : 0), 0, geometry.mixing};
        const Residual<Real> edge = edge_flux<false, true>(step.gas, step.dissipation, before, near(me, low, 0, 0),
                                                           near(me, high, 0, 0), after, along_k);
        add_edges(own, edge, edge_below);
        edge_below = edge;
      }
      span_area = geometry.face[2];

      Layer layer;
      if (k < grid.nk - 1) {
        const Conserved<Real> ceiling = span_face(me, high, k + 1, span_area);
        layer = add_layer(me, low, high, k, geometry, {floor - ceiling});
        floor = ceiling;
      }
      const Layer cells{below.open + layer.open, below.pitch + layer.pitch};
      below = layer;

      Conserved<Real> state;
      Conserved<Real> previous;
      if (output && me.writes) {
        state = step.from.load(me.column + k * grid.plane());
        previous = previous_change<3, Real>(step, me.column + k * grid.plane());
      }
      if (output) own = pass_on(me, low, k, geometry, cells, own);
      if (k + 1 < end) geometry = load_geometry(me, k + 1);
      barrier();
      if (output && me.writes) finish(me, k, state, previous, own);
      const int freed = low;
      low = high;
      high = spare;
      spare = freed;
    }
  }
};

}  // namespace bladerow::cuda
