#include "io/cgns/writer.hpp"

#include <cgnslib.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "io/cgns/format.hpp"
#include "mesh/errors.hpp"

namespace bladerow::cgns {
namespace {

/// Some builds of the library count in 32 bits, and do not check.
cgsize_t counted(std::size_t size) {
  constexpr auto most = static_cast<std::size_t>(std::numeric_limits<cgsize_t>::max());
  if (size > most) {
    throw MachineError(fmt::format(
        "an array of {} values is more than the {} that this build of the CGNS library can store; set "
        "output.fields to false, or build against one with 64-bit sizes",
        size, most));
  }
  return static_cast<cgsize_t>(size);
}

bool is_coordinate(const FieldFormat& format) { return format.name.starts_with("Coordinate"); }

/// Makes a node for data that the standard does not know, and goes to it.
void write_user_node(const NewFile& file, const std::string& parent, const char* name) {
  file.go(parent);
  file.check(cg_user_data_write(name));
  file.go(parent.empty() ? name : parent + '/' + name);
  file.check(cg_dataclass_write(CGNS_ENUMV(DataClassUserDefined)));
}

void write_doubles(const NewFile& file, const std::string& parent, const char* name,
                   const std::vector<double>& values) {
  const cgsize_t size = counted(values.size());
  file.go(parent);
  file.check(cg_array_write(name, CGNS_ENUMV(RealDouble), 1, &size, values.data()));
  file.vouch_for(parent + '/' + name, std::as_bytes(std::span(values)));
}

}  // namespace

int passages_of(const Block& block, int wanted) {
  if (!block.annular) return wanted;
  return std::min(wanted, static_cast<int>(std::lround(2 * std::numbers::pi / block.pitch)));
}

Writer::Writer(const std::filesystem::path& path, const Case& setup, const Mesh& mesh, Content content,
               int passages)
    : file_(path), mesh_(mesh), rows_(mesh.size()) {
  write_base(file_, setup, mesh);
  for (std::size_t row = 0; row < mesh.size(); ++row) {
    counted(mesh[row].shape.nodes());
    const int count = passages_of(mesh[row], passages);
    for (int passage = 0; passage < count; ++passage) {
      for (int channel = 0; channel < mesh[row].channels(); ++channel) {
        const Zone zone{row, passage, count, channel};
        rows_[row].push_back({zone, write_zone(file_, setup, mesh, zone)});
      }
    }
  }
  constexpr std::array content_names = {"solution", "mesh", "passages"};
  write_user_node(file_, "", own_name);
  file_.write_text(own_name, "Format", std::to_string(format_of(mesh)));
  file_.write_text(own_name, "Content", content_names.at(static_cast<std::size_t>(content)));
  file_.write_text(own_name, "Rows", blocks_text(mesh));
  if (content == Content::solution) write_user_node(file_, own_name, restart_name);
}

template <class Value>
void Writer::write_array(WrittenZone& zone, const Box& box, const FieldFormat& format, const Value& value) {
  const Block& block = mesh_[box.row];
  // The part of the box that lies in the zone's channel.
  const Channel channel = block.channel(zone.zone.channel);
  const int skipped = std::max(channel.first - box.first[1], 0);
  const Shape shape{box.shape.ni, std::min(box.shape.nj, channel.last + 1 - box.first[1]) - skipped,
                    box.shape.nk};
  if (shape.nj <= 0) return;
  const auto gathered = [&]<class Real>(std::vector<Real>& buffer) -> const void* {
    buffer.resize(shape.nodes());
    for_each_stored_node(block, shape, [&](std::size_t stored, std::size_t node) {
      if (shape.nj < box.shape.nj) {
        const auto [a, b, c] = shape.indices(node);
        node = box.shape.index(a, skipped + b, c);
      }
      buffer[stored] = static_cast<Real>(value(node));
    });
    return buffer.data();
  };
  const void* data = format.single ? gathered(floats_) : gathered(doubles_);
  const auto type = format.single ? CGNS_ENUMV(RealSingle) : CGNS_ENUMV(RealDouble);
  const auto [i, j, k] = std::array{box.first[0], box.first[1] + skipped - channel.first, box.first[2]};
  const auto first = in_zone_order<cgsize_t>(block, i + 1, j + 1, k + 1);
  const auto last = in_zone_order<cgsize_t>(block, i + shape.ni, j + shape.nj, k + shape.nk);
  const bool coordinate = is_coordinate(format);
  int number = 0;
  if (coordinate) {
    file_.check(cg_coord_partial_write(file_.number(), base, zone.number, type, format.name.c_str(),
                                       first.data(), last.data(), data, &number));
  } else {
    if (zone.flow == 0) {
      file_.check(cg_sol_write(file_.number(), base, zone.number, flow_name, CGNS_ENUMV(Vertex), &zone.flow));
    }
    file_.check(cg_field_partial_write(file_.number(), base, zone.number, zone.flow, type,
                                       format.name.c_str(), first.data(), last.data(), data, &number));
  }
  const std::string path =
      fmt::format("{}/{}/{}", zone.zone.name(), coordinate ? "GridCoordinates" : flow_name, format.name);
  if (tagged_.insert(path).second) file_.tag(path, format.units);
  const std::size_t width = format.single ? sizeof(float) : sizeof(double);
  const auto [ni, nj, nk] = Shape{block.shape.ni, channel.last - channel.first + 1, block.shape.nk};
  const std::size_t before =
      block.left_handed() ? Shape{ni, nk, nj}.index(i, k, j) : Shape{ni, nj, nk}.index(i, j, k);
  file_.vouch_for(path, {static_cast<const std::byte*>(data), width * shape.nodes()}, width * before);
}

void Writer::write(const Box& box, const FieldFormat& format, std::span<const NodeValues> components) {
  const Block& block = mesh_[box.row];
  for (WrittenZone& zone : rows_[box.row]) {
    if (components.size() == 1) {
      write_array(zone, box, format, components[0]);
      continue;
    }
    const double move = zone.zone.passage * block.pitch;
    for (std::size_t axis = 0; axis < (block.two_dimensional() ? 2 : 3); ++axis) {
      const FieldFormat part{format.name + "XYZ"[axis], format.units, format.single};
      const NodeValues& own = components[axis];
      if (move != 0 && block.annular && axis > 0) {
        const NodeValues& other = components[3 - axis];
        const double cosine = std::cos(move);
        const double sine = axis == 1 ? -std::sin(move) : std::sin(move);
        write_array(zone, box, part,
                    [&](std::size_t node) { return cosine * own(node) + sine * other(node); });
      } else if (move != 0 && is_coordinate(format) && axis == 1) {
        write_array(zone, box, part, [&](std::size_t node) { return own(node) + move; });
      } else {
        write_array(zone, box, part, own);
      }
    }
  }
}

void Writer::write_record(const RunRecord& record) {
  file_.write_text(own_name, "Run", record_text(record));
  if (const auto viscosity = record.settings.find("viscosity"); viscosity != record.settings.end())
    file_.write_scalar(viscosity_model, "ViscosityMolecularReference", viscosity->second, units::viscosity);
  if (record.history.empty()) return;  // the library cannot write an empty array
  write_doubles(file_, own_name, "History", history_table(record.history));

  std::vector<double> residuals;
  for (const HistorySample& sample : record.history) residuals.push_back(sample.residual);
  file_.go("");
  file_.check(cg_convergence_write(static_cast<int>(residuals.size()), "The residual of history.csv"));
  write_doubles(file_, "GlobalConvergenceHistory", "RSDMassRMS", residuals);
  file_.tag("GlobalConvergenceHistory/RSDMassRMS", units::none);
}

void Writer::write_restart(const std::string& name, std::size_t size, std::size_t offset,
                           std::span<const double> values) {
  const std::string parent = fmt::format("{}/{}", own_name, restart_name);
  if (size == 0) return file_.write_text(parent, name.c_str(), "empty");
  if (values.empty()) return;
  const cgsize_t whole_size = counted(size);
  const cgsize_t first = counted(offset + 1);
  const cgsize_t last = counted(offset + values.size());
  const cgsize_t count = last - first + 1;
  const cgsize_t one = 1;
  file_.go(parent);
  file_.check(cg_array_general_write(name.c_str(), CGNS_ENUMV(RealDouble), 1, &whole_size, &first, &last,
                                     CGNS_ENUMV(RealDouble), 1, &count, &one, &count, values.data()));
  file_.vouch_for(parent + '/' + name, std::as_bytes(values), offset * sizeof(double));
}

}  // namespace bladerow::cgns
