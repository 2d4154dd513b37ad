#pragma once

#include <vector>

#include "mesh/block.hpp"

namespace bladerow::report {

/// A place between two neighbours in a list.
struct Between {
  std::size_t first = 0;
  std::size_t second = 0;
  double share = 0;  ///< of the second

  template <class Function>
  auto blend(const Function& function) const {
    return share == 0 ? function(first) : (1 - share) * function(first) + share * function(second);
  }
};

/// Where a rising list takes a value, or its nearer end.
Between find_between(const std::vector<double>& rising, double value);

/// At most `most` numbers from `first` to `last`, both included, evenly spread.
std::vector<int> thinned(int first, int last, int most);

/// A surface through a block: a grid of points, each on the mesh line between two nodes.
struct Sheet {
  int columns = 0;
  std::vector<Between> nodes;     ///< a row of `columns` at a time
  std::vector<Vec3> coordinates;  ///< x, then y or theta, then z or r
  bool bent = false;

  int rows() const { return static_cast<int>(nodes.size()) / columns; }
  const Vec3& at(int column, int row) const { return coordinates[row * columns + column]; }

  /// Takes a function of a node's number to the sheet's points.
  template <class Function>
  auto sample(const Function& function) const {
    std::vector<decltype(function(std::size_t{}))> values;
    values.reserve(nodes.size());
    for (const Between& place : nodes) values.push_back(place.blend(function));
    return values;
  }

  /// Interpolates values at the points of an axial sheet to fractions of its width and height.
  template <class Value>
  Value across(const std::vector<Value>& values, double pitch, double span) const {
    return row_at(span).blend([&](std::size_t row) {
      return column_at(row, pitch).blend([&](std::size_t column) { return values[row * columns + column]; });
    });
  }

 private:
  Between row_at(double span) const;
  Between column_at(std::size_t row, double pitch) const;
};

/// Columns run along i and rows along j.
Sheet span_sheet(const Block& block, double span);

/// Columns run along j and rows along k. It lies at a fraction of each section's own axial chord, or of the
/// domain's length with no blade. Throws InputError if that is outside the mesh.
Sheet axial_sheet(const Block& block, double fraction);

/// The same on the mesh plane i.
Sheet mesh_plane_sheet(const Block& block, int i);

/// Columns run along i and rows along k.
Sheet pitch_sheet(const Block& block, double fraction);

/// Block::along at a point of a sheet.
inline double along(const Block& block, const Between& place) {
  return place.blend([&](std::size_t node) {
    const auto [i, j, k] = block.shape.indices(node);
    return block.along(i, k);
  });
}

inline bool has_blade(const Block& block) { return block.blade.trailing > block.blade.leading; }

}  // namespace bladerow::report
