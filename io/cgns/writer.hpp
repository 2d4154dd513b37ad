#pragma once

#include <set>
#include <span>

#include "io/cgns/zone_layout.hpp"
#include "io/node_values.hpp"
#include "io/solution.hpp"

namespace bladerow::cgns {

/// What a file is for. Only a solution can be read back.
enum class Content { solution, mesh, passages };

/// The nodes of a row from `first` (i, j, k). Values for it are numbered as in a block of its shape, so a
/// mesh that is shared among processes can be written one piece at a time. The pieces of an array are whole
/// layers of its slowest index in the file, and come in order.
struct Box {
  std::size_t row = 0;
  std::array<int, 3> first{};
  Shape shape;
};

struct FieldFormat {
  std::string name;
  Exponents units{};
  bool single = false;  ///< stored in single precision
};

/// Writes a mesh and its flow one array at a time, holding a copy of only that one. Each zone holds one
/// channel of one row's passage. Throws MachineError.
class Writer {
 public:
  /// Lays the file out, for which the blocks need no points. The mesh must outlive this.
  /// An annular row gets no more passages than it has blades.
  Writer(const std::filesystem::path& path, const Case& setup, const Mesh& mesh, Content content,
         int passages = 1);

  /// The name of a coordinate, such as CoordinateX, makes it part of the mesh and not of the flow. A vector's
  /// three components get X, Y and Z after the name, and turn with each further passage of an annulus.
  void write(const Box& box, const FieldFormat& format, std::span<const NodeValues> components);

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
  void write_array(WrittenZone& zone, const Box& box, const FieldFormat& format, const Value& value);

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
