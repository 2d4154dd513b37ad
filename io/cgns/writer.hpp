#pragma once

#include <functional>
#include <set>
#include <span>

#include "io/cgns/zone_layout.hpp"
#include "io/node_values.hpp"
#include "io/solution.hpp"

namespace bladerow::cgns {

/// What a file is for. Only a solution can be read back.
enum class Content { solution, mesh, passages };

/// All of a row's nodes with i from `first_i`, for `ni` planes. Values for it are numbered as in a block of
/// that size, so a mesh that is shared among processes can be written one piece at a time.
struct Slab {
  std::size_t row = 0;
  int first_i = 0;
  int ni = 0;
};

struct FieldFormat {
  std::string name;
  Exponents units{};
  bool single = false;  ///< stored in single precision
};

/// Writes a mesh and its flow one array at a time, holding a copy of only that one. A file has one row's
/// passage in each zone. Throws MachineError.
class Writer {
 public:
  /// Lays the file out, for which the blocks need no points. The mesh must outlive this.
  /// An annular row gets no more passages than it has blades.
  Writer(const std::filesystem::path& path, const Case& setup, const Mesh& mesh, Content content,
         int passages = 1);

  Slab whole(std::size_t row) const { return {row, 0, mesh_[row].shape.ni}; }

  void write_points(const Slab& slab, std::span<const Vec3> points);
  void write_conserved(const Slab& slab, const BlockFlow& flow);
  void write_scalar(const Slab& slab, const FieldFormat& format, const NodeValues& value);

  /// The components get X, Y and Z after the name, and turn with each further passage of an annulus.
  void write_vector(const Slab& slab, const FieldFormat& format, const std::array<NodeValues, 3>& components);

  void write_record(const RunRecord& record);

  /// Writes the part that starts at `offset` of a restart array with `size` values in all.
  void write_restart(const std::string& name, std::size_t size, std::size_t offset,
                     std::span<const double> values);

  /// The file is whole only once this has returned.
  void close() { file_.close(); }

 private:
  struct WrittenZone {
    Zone zone;
    int number = 0;
    int flow = 0;  ///< the library's number for its solution, once there is one
  };

  template <class Value>
  void write_array(WrittenZone& zone, const Slab& slab, const FieldFormat& format, const Value& value);
  void write_components(const Slab& slab, const FieldFormat& format,
                        const std::array<NodeValues, 3>& components, bool are_points);

  NewFile file_;
  const Mesh& mesh_;
  std::vector<std::vector<WrittenZone>> rows_;
  std::set<std::string> tagged_;
  std::vector<double> doubles_;
  std::vector<float> floats_;
};

/// How many passages of a row are drawn when `wanted` are asked for.
int passages_of(const Block& block, int wanted);

}  // namespace bladerow::cgns
