#pragma once

#include "physics/grid.hpp"

namespace bladerow::reference {

template <class Body>
void for_nodes(int ni, int nj, int nk, const Body& body) {
  for (int k = 0; k < nk; ++k) {
    for (int j = 0; j < nj; ++j) {
      for (int i = 0; i < ni; ++i) body(i, j, k);
    }
  }
}

/// Calls body(axis, left, right) with the entries of each edge's two nodes.
template <class Body>
void for_edges(const Layout& layout, const Body& body) {
  const int stride[3] = {1, layout.row, layout.plane()};
  for (int axis = 0; axis < 3; ++axis) {
    const auto edges = [&](int along, int nodes) { return along == axis ? nodes - 1 : nodes; };
    for_nodes(edges(0, layout.ni), edges(1, layout.nj), edges(2, layout.nk), [&](int i, int j, int k) {
      body(axis, layout.at(i, j, k), layout.at(i, j, k) + stride[axis]);
    });
  }
}

}  // namespace bladerow::reference
