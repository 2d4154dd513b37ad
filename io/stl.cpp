#include "io/stl.hpp"

#include <bit>
#include <cstdint>
#include <utility>

namespace bladerow {
namespace {

static_assert(std::endian::native == std::endian::little, "STL is little-endian");

template <class T>
void append(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

std::string stl_bytes(const TriangleMesh& mesh, std::string title) {
  std::string bytes = std::move(title);
  bytes.resize(80, ' ');
  append(bytes, static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vector3<float> normal = cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]);
    append(bytes, norm(normal) > 0 ? (1 / norm(normal)) * normal : normal);
    for (const int corner : {a, b, c}) append(bytes, mesh.points[corner]);
    append(bytes, std::uint16_t{0});
  }
  return bytes;
}

}  // namespace bladerow
