#pragma once

#include "mesh/block.hpp"
#include "physics/state.hpp"

// Views of one block's arrays, wherever they live. A component has at most 2^31 entries and its own pointer,
// so an int reaches every node.
namespace bladerow {

/// Five arrays over the nodes. In 2D the z momentum is left alone.
template <class Real>
struct Field {
  Real* of[5]{};

  template <int Dim = 3, class T = Real>
  BLADEROW_INLINE Conserved<T> load(int at) const {
    return {load_lanes<T>(of[0] + at),
            {load_lanes<T>(of[1] + at), load_lanes<T>(of[2] + at), Dim == 3 ? load_lanes<T>(of[3] + at) : T(0)},
            load_lanes<T>(of[4] + at)};
  }

  template <int Dim = 3, class T>
  BLADEROW_INLINE void store(int at, const Conserved<T>& value) const {
    store_lanes(of[0] + at, value.mass);
    store_lanes(of[1] + at, value.momentum.x);
    store_lanes(of[2] + at, value.momentum.y);
    if constexpr (Dim == 3) store_lanes(of[3] + at, value.momentum.z);
    store_lanes(of[4] + at, value.energy);
  }
};

/// Rows are padded to a multiple of this many entries, which is the widest vector.
inline constexpr int row_alignment = 16;

struct Layout {
  int ni = 0;
  int nj = 0;
  int nk = 0;
  int row = 0;  ///< ni, padded

  Layout() = default;
  explicit Layout(Shape nodes)
      : ni(nodes.ni), nj(nodes.nj), nk(nodes.nk), row((ni + row_alignment - 1) / row_alignment * row_alignment) {}

  BLADEROW_INLINE int at(int i, int j, int k) const { return (k * nj + j) * row + i; }
  BLADEROW_INLINE int plane() const { return nj * row; }
  BLADEROW_INLINE Shape shape() const { return {ni, nj, nk}; }
  BLADEROW_INLINE std::size_t entries() const { return static_cast<std::size_t>(plane()) * nk; }
};

template <class Real>
struct Grid : Layout {
  BladeRange blade;
  Real cosine = 1;  ///< of the angle from one passage to the next
  Real sine = 0;
  Real spin = 0;  ///< of the frame, in an annulus

  /// face[axis][component] belongs to the face whose lowest corner is the node. Where there is no such face it
  /// repeats the last one, which still gives a direction.
  Real* face[3][3]{};
  Real* edge[3]{};         ///< Edge::area of the edge that leaves the node along each axis; 0 if there is none
  Real* volume = nullptr;  ///< of each node, only if the frame spins
  // The same at every j, so indexed by k * row + i.
  Real* sweep = nullptr;   ///< of the pitchwise faces, only if the frame moves
  Real* mixing = nullptr;  ///< Edge::mixing

  template <int Dim = 3, class T = Real>
  BLADEROW_INLINE Vector3<T> area(int axis, int node) const {
    return {load_lanes<T>(face[axis][0] + node), load_lanes<T>(face[axis][1] + node),
            Dim == 3 ? load_lanes<T>(face[axis][2] + node) : T(0)};
  }

  /// Whether a node's update needs its twin or a boundary condition, and so waits for the boundary pass.
  BLADEROW_INLINE bool deferred(int i, int j, int k) const {
    return i == 0 || i == ni - 1 || ((j == 0 || j == nj - 1) && blade.twin(i, k));
  }

  /// Whether the pitchwise line through a node goes on to both sides of it.
  BLADEROW_INLINE bool inner_j(int i, int j, int k) const { return (j > 0 && j < nj - 1) || blade.twin(i, k); }

  BLADEROW_INLINE bool on_endwall(int k) const { return nk > 1 && (k == 0 || k == nk - 1); }
  BLADEROW_INLINE bool on_wall(int i, int j, int k) const { return on_endwall(k) || !inner_j(i, j, k); }

  BLADEROW_INLINE bool wall_j(int i, int j, int k) const {
    return (j == 0 || j == nj - 1) && blade.wall_face(i, k);
  }

  /// The stored row that holds row j of this or a neighbouring passage.
  BLADEROW_INLINE int wrap(int j) const { return j < 0 ? nj - 2 : (j >= nj ? 1 : j); }

  /// Turns what was read from row wrap(j) into row j.
  template <class T>
  BLADEROW_INLINE Conserved<T> unwrap(int j, const Conserved<T>& value) const {
    if (j >= 0 && j < nj) return value;
    return turn_about_x(value, T(cosine), T(j < 0 ? -sine : sine));
  }

  /// The value at any indices: periodic in j, and repeating the last node in i and k.
  template <int Dim = 3>
  BLADEROW_INLINE Conserved<Real> fetch(const Field<Real>& field, int i, int j, int k) const {
    return unwrap(j, field.template load<Dim>(at(bounded(i, 0, ni - 1), wrap(j), bounded(k, 0, nk - 1))));
  }
};

/// Fills Grid::edge from the faces.
template <class Real>
struct EdgeAreas {
  Grid<Real> grid;

  BLADEROW_INLINE void operator()(int i, int j, int k) const {
    const int count[3] = {grid.ni, grid.nj, grid.nk};
    const int axes = grid.nk > 1 ? 3 : 2;
    for (int axis = 0; axis < axes; ++axis) {
      // The mean of the faces on the two planes that the edge joins, each giving a node an equal share.
      Real sum = 0;
      for (int corner = 0; corner < (1 << axes); ++corner) {
        int node[3] = {i, j, k};
        bool exists = node[axis] < count[axis] - 1;
        for (int d = 0; d < axes; ++d) {
          node[d] += (corner >> d & 1) * (d == axis ? 1 : -1);
          exists = exists && node[d] >= 0 && (d == axis || node[d] < count[d] - 1);
        }
        if (exists) sum += norm(grid.area(axis, grid.at(node[0], node[1], node[2])));
      }
      grid.edge[axis][grid.at(i, j, k)] = sum / static_cast<Real>(1 << axes);
    }
  }
};

}  // namespace bladerow
