#include "io/poly_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "io/output_file.hpp"

namespace bladerow {
namespace {

/// The raw arrays that follow the XML, each behind its size in bytes.
struct AppendedData {
  std::string bytes;

  /// Adds an array, and returns the element that refers to it.
  template <class Value>
  std::string add(std::string_view name, std::string_view type, int components,
                  const std::vector<Value>& values) {
    const std::size_t offset = bytes.size();
    const std::uint64_t size = values.size() * sizeof(Value);
    bytes.append(reinterpret_cast<const char*>(&size), sizeof size);
    if (size > 0) bytes.append(reinterpret_cast<const char*>(values.data()), size);
    return fmt::format(
        "<DataArray Name='{}' type='{}' NumberOfComponents='{}' format='appended' offset='{}'/>\n", name,
        type, components, offset);
  }

  template <class Value>
  std::string add_cells(std::string_view element, const std::vector<Value>& points,
                        const std::vector<std::uint32_t>& ends) {
    const std::string connectivity = add("connectivity", "UInt32", 1, points);
    return fmt::format("<{0}>\n{1}{2}</{0}>\n", element, connectivity, add("offsets", "UInt32", 1, ends));
  }
};

}  // namespace

void PolyData::append(const PolyData& other) {
  const auto offset = static_cast<std::uint32_t>(points.size());
  points.insert(points.end(), other.points.begin(), other.points.end());
  for (const auto& [a, b, c] : other.triangles) triangles.push_back({a + offset, b + offset, c + offset});
  for (const std::uint32_t end : other.line_ends) line_ends.push_back(end + offset);
  for (const auto& [name, more] : other.values) {
    std::vector<float>& own = values[name];
    own.insert(own.end(), more.begin(), more.end());
  }
}

void write_vtp(const std::filesystem::path& file, const PolyData& data) {
  std::vector<std::uint32_t> line_points(data.line_ends.empty() ? 0 : data.line_ends.back());
  std::iota(line_points.begin(), line_points.end(), 0U);
  std::vector<std::uint32_t> triangle_ends(data.triangles.size());
  for (std::uint32_t n = 0; n < triangle_ends.size(); ++n) triangle_ends[n] = 3 * (n + 1);

  AppendedData appended;
  std::string xml = fmt::format(
      "<?xml version='1.0'?>\n<VTKFile type='PolyData' version='1.0' byte_order='{}Endian' "
      "header_type='UInt64'>\n"
      "<PolyData>\n<Piece NumberOfPoints='{}' NumberOfLines='{}' NumberOfPolys='{}'>\n<PointData>\n",
      std::endian::native == std::endian::little ? "Little" : "Big", data.points.size(),
      data.line_ends.size(), data.triangles.size());
  for (const auto& [name, values] : data.values) xml += appended.add(name, "Float32", 1, values);
  xml += "</PointData>\n<Points>\n" + appended.add("points", "Float64", 3, data.points) + "</Points>\n";
  xml += appended.add_cells("Lines", line_points, data.line_ends);
  xml += appended.add_cells("Polys", data.triangles, triangle_ends);
  xml += "</Piece>\n</PolyData>\n<AppendedData encoding='raw'>\n_";
  // Some readers look for attributes by their double quotes.
  std::replace(xml.begin(), xml.end(), '\'', '"');
  write_file(file, {xml, appended.bytes, "\n</AppendedData>\n</VTKFile>\n"});
}

}  // namespace bladerow
