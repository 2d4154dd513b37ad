#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "mesh/block.hpp"

// Marching tetrahedra, for the CPU and the GPU. Every cell is split into six about the same diagonal, so that
// neighbours agree on their shared faces and the surface has no holes. A cell's corners are numbered by their
// offsets from the lowest: 1 for i, 2 for j and 4 for k.
namespace bladerow {

/// An edge of a tetrahedron: 8 times its lower node, plus the corner number of its other end seen from there.
using EdgeKey = std::uint64_t;

/// A level surface, with one point on each edge that it cuts.
struct CutSurface {
  std::vector<EdgeKey> edges;  ///< rising
  std::vector<std::array<std::uint32_t, 3>>
      triangles;  ///< facing the greater values, if the block is right-handed
};

/// A field and a level, wherever the caller keeps the values.
struct LevelField {
  Shape shape;
  const float* values = nullptr;
  float level = 0;

  BLADEROW_INLINE std::size_t corner_node(std::size_t node, unsigned corner) const {
    return node + shape.index(corner & 1U, (corner >> 1U) & 1U, corner >> 2U);
  }

  /// The offsets that stay in the block from this node, as a corner number. It is 7 if the node starts a
  /// cell.
  BLADEROW_INLINE unsigned room(std::size_t node) const {
    const auto [i, j, k] = shape.indices(node);
    return (i + 1 < shape.ni ? 1U : 0U) | (j + 1 < shape.nj ? 2U : 0U) | (k + 1 < shape.nk ? 4U : 0U);
  }

  /// Bit c is set if corner c exists and is on the other side of the level from the node itself.
  BLADEROW_INLINE unsigned cut_corners(std::size_t node) const {
    const unsigned allowed = room(node);
    const bool below = values[node] < level;
    unsigned cut = 0;
    for (unsigned corner = 1; corner < 8; ++corner) {
      if ((corner & ~allowed) == 0 && (values[corner_node(node, corner)] < level) != below)
        cut |= 1U << corner;
    }
    return cut;
  }

  /// Counts the cut edges that start at a node, and lists them unless `out` is null.
  BLADEROW_INLINE unsigned edges_at(std::size_t node, EdgeKey* out) const {
    const unsigned cut = cut_corners(node);
    unsigned count = 0;
    for (unsigned corner = 1; corner < 8; ++corner) {
      if ((cut >> corner & 1U) == 0) continue;
      if (out != nullptr) out[count] = 8 * node + corner;
      ++count;
    }
    return count;
  }

  /// Counts the triangles of the cell that starts at a node, and lists their edges unless `out` is null.
  BLADEROW_INLINE unsigned triangles_at(std::size_t node, EdgeKey* out) const {
    if (room(node) != 7) return 0;
    const unsigned cut = cut_corners(node);
    const unsigned below = values[node] < level ? ~cut : cut;
    unsigned count = 0;
    // Consecutive corners of this ring, between 0 and 7, make the six right-handed tetrahedra.
    const unsigned ring[7] = {1, 3, 2, 6, 4, 5, 1};
    for (int n = 0; n < 6; ++n) {
      const unsigned corners[4] = {0, ring[n], ring[n + 1], 7};
      count += cut_tetrahedron(node, corners, below, out == nullptr ? nullptr : out + 3 * count);
    }
    return count;
  }

 private:
  BLADEROW_INLINE EdgeKey edge(std::size_t node, unsigned a, unsigned b) const {
    return 8 * corner_node(node, a & b) + (a ^ b);
  }

  BLADEROW_INLINE unsigned cut_tetrahedron(std::size_t node, const unsigned* corners, unsigned below,
                                           EdgeKey* out) const {
    // Put the corners below the level first, and note whether that mirrors the tetrahedron.
    unsigned order[4] = {};
    unsigned lower = 0;
    bool mirrored = false;
    for (unsigned n = 0; n < 4; ++n) {
      const unsigned place = (below >> corners[n] & 1U) != 0 ? lower++ : n;
      for (unsigned later = n; later > place; --later) {
        order[later] = order[later - 1];
        mirrored = !mirrored;
      }
      order[place] = corners[n];
    }
    const unsigned count = lower == 2 ? 2 : lower % 2;
    if (count == 0 || out == nullptr) return count;

    // The edges round the cut, as pairs of places in that order, for one, two and three corners below.
    const unsigned loops[3][4][2] = {
        {{0, 1}, {0, 2}, {0, 3}}, {{0, 2}, {0, 3}, {1, 3}, {1, 2}}, {{0, 3}, {1, 3}, {2, 3}}};
    for (unsigned triangle = 0; triangle < count; ++triangle) {
      const unsigned fan[3] = {0, triangle + (mirrored ? 2 : 1), triangle + (mirrored ? 1 : 2)};
      for (unsigned n = 0; n < 3; ++n) {
        const unsigned* ends = loops[lower - 1][fan[n]];
        out[3 * triangle + n] = edge(node, order[ends[0]], order[ends[1]]);
      }
    }
    return count;
  }
};

}  // namespace bladerow
