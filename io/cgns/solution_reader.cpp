#include "io/cgns/solution_reader.hpp"

#include <fmt/format.h>

#include <charconv>

#include "io/case_reader.hpp"
#include "io/cgns/format.hpp"
#include "io/cgns/stored_file.hpp"
#include "io/stream_tube.hpp"
#include "mesh/errors.hpp"

namespace bladerow {
namespace {

using cgns::StoredFile;

/// Releases 3 and 4 of the standard store all that is read here alike.
constexpr float first_unknown_release = 5;

std::string in_base(std::string_view path) { return fmt::format("/{}/{}", cgns::base_name, path); }
std::string own(std::string_view path) { return in_base(fmt::format("{}/{}", cgns::own_name, path)); }

void require_our_solution(StoredFile& file) {
  if (!file.has("/CGNSLibraryVersion")) {
    file.refuse("is an HDF5 file but not a CGNS file; give the solution.cgns of an earlier run");
  }
  if (const float release = file.single("/CGNSLibraryVersion"); release >= first_unknown_release) {
    file.refuse(fmt::format("is too new: it is in version {:.2f} of CGNS; use a newer bladerow", release));
  }
  const std::string program = in_base("Program");
  if (!file.has(own("Format")) && !(file.has(program) && file.text(program).starts_with("bladerow"))) {
    file.refuse("is a CGNS file from another program; only a solution.cgns that bladerow wrote can be used");
  }
  const std::string text = file.text(own("Format"));
  long format = 0;
  std::from_chars(text.data(), text.data() + text.size(), format);
  if (format < 1) throw std::runtime_error("its format is not a number");
  if (format > cgns::format_version) {
    file.refuse(fmt::format("is too new: it has format {}, and this bladerow reads up to {}; use a newer one",
                            format, cgns::format_version));
  }
  const std::string content = file.text(own("Content"));
  if (content != "solution") {
    file.refuse(fmt::format("holds only {}; give the solution.cgns of a run",
                            content == "mesh" ? "a mesh, with no flow" : "passages for viewing"));
  }
  // A damaged node looks like a missing one, so it is the record that says whether there should be checksums.
  const std::string checksums = own(cgns::checksums_name);
  if (file.has(checksums) || cgns::promises_checksums(file.text(own("Run"))))
    file.expect(cgns::parse_checksums(file.text(checksums)));
}

/// Opens one of our solutions and reads from it, turning whatever is amiss into an InputError.
template <class Read>
auto read_from(const std::filesystem::path& path, const Read& read) {
  StoredFile file(path);
  try {
    require_our_solution(file);
    return read(file);
  } catch (const InputError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    file.refuse(fmt::format("is damaged ({}); copy it again, or run the case afresh", error.what()));
  }
}

Case case_in(const StoredFile& file, const std::filesystem::path& path) {
  try {
    return parse_stored_case(file.text(in_base("Case")), path);
  } catch (const InputError& error) {
    file.refuse(fmt::format("is damaged, or from a newer bladerow: its stored case cannot be read\n{}",
                            error.what()));
  }
}

RunRecord record_in(const StoredFile& file) {
  RunRecord record = cgns::parse_record(file.text(own("Run")));
  if (file.has(own("History"))) record.history = cgns::parse_history(file.doubles(own("History")));
  return record;
}

Solution outline_in(const StoredFile& file, const std::filesystem::path& path) {
  Solution solution{case_in(file, path), cgns::parse_blocks(file.text(own("Rows"))), {}, record_in(file)};
  if (solution.mesh.size() != solution.setup.rows.size()) {
    throw std::runtime_error("its case and its mesh have different rows");
  }
  for (Block& block : solution.mesh) {
    block.tube = stream_tube(solution.setup, solution.mesh.front(), solution.mesh.back());
    if (block.shape.nodes() > file.bytes() / sizeof(double))
      throw std::runtime_error("it is too small for its mesh");
  }
  return solution;
}

/// The picked values of an array over a block of this shape, which may be stored with j slower than k.
std::vector<double> node_array(const StoredFile& file, const std::string& path, const Shape& whole,
                               const NodePick& pick, bool j_slowest) {
  const Shape shape = pick.shape();
  const int layers = j_slowest ? whole.nj : whole.nk;
  const std::vector<int>& lines = pick.along[j_slowest ? 2 : 1];
  std::vector<double> values(shape.nodes());
  const auto take = [&](std::size_t layer, const std::vector<double>& stored) {
    for (int line = 0; line < std::ssize(lines); ++line) {
      const double* from = &stored[whole.index(0, lines[line], 0)];
      const auto slow = static_cast<int>(layer);
      double* to = &values[j_slowest ? shape.index(0, slow, line) : shape.index(0, line, slow)];
      for (const int i : pick.along[0]) *to++ = from[i];
    }
  };
  file.read_layers(path, whole.nodes() / layers, layers, pick.along[j_slowest ? 1 : 2], take);
  return values;
}

void read_row(const StoredFile& file, std::size_t row, const NodePick& pick, Solution& solution) {
  Block& block = solution.mesh[row];
  BlockFlow& flow = solution.flow.emplace_back();
  const bool flat = block.two_dimensional();
  const auto array = [&](const char* group, const char* name) {
    std::vector<double> values;
    for (int n = 0; n < block.channels(); ++n) {
      const Channel channel = block.channel(n);
      NodePick own = pick;
      std::erase_if(own.along[1], [&](int j) { return j < channel.first || j > channel.last; });
      for (int& j : own.along[1]) j -= channel.first;
      if (own.along[1].empty()) continue;
      std::vector<double> part = node_array(
          file, in_base(fmt::format("{}{}/{}/{}", cgns::row_name(row), cgns::channel_name(n), group, name)),
          {block.shape.ni, channel.last - channel.first + 1, block.shape.nk}, own, block.left_handed());
      if (block.channels() == 1) return part;
      values.resize(pick.shape().nodes());
      for (int k = 0; k < own.shape().nk; ++k) {
        std::copy_n(&part[own.shape().index(0, 0, k)], own.shape().index(0, 0, 1),
                    &values[pick.shape().index(0, pick.place(1, channel.first), k)]);
      }
    }
    return values;
  };
  constexpr std::array axes = {&Vec3::x, &Vec3::y, &Vec3::z};
  for (std::size_t axis = 0; axis < (flat ? 2 : 3); ++axis) {
    const std::vector<double> values = array("GridCoordinates", cgns::coordinate_names[axis]);
    block.points.resize(values.size());
    for (std::size_t node = 0; node < values.size(); ++node) {
      if (!std::isfinite(values[node])) throw std::runtime_error("a coordinate is not a number");
      block.points[node].*axes[axis] = values[node];
    }
  }
  for (std::size_t variable = 0; variable < flow.size(); ++variable) {
    flow[variable] = variable == 3 && flat ? std::vector<double>(block.points.size())
                                           : array(cgns::flow_name, cgns::conserved_names[variable]);
  }
  if (!solution.setup.viscous()) return;
  const auto& [along_x, along_y, along_z] = viscous_array::wall_stress;
  NodeArrays& extra = solution.extra.emplace_back();
  for (const char* name : {along_x, along_y, viscous_array::y_plus})
    extra[name] = array(cgns::flow_name, name);
  extra[along_z] = flat ? std::vector<double>(block.points.size()) : array(cgns::flow_name, along_z);
  if (solution.setup.flow == Flow::laminar) return;
  for (const char* name : {viscous_array::turbulence, viscous_array::eddy_viscosity})
    extra[name] = array(cgns::flow_name, name);
}

void read_nodes(const StoredFile& file, const std::vector<NodePick>& picks, const RowOfArray& row_of,
                Solution& solution) {
  for (const std::string& name :
       row_of ? file.children(own(cgns::restart_name)) : std::vector<std::string>()) {
    if (name == "DataClass") continue;
    const std::string path = own(cgns::restart_name) + '/' + name;
    std::vector<double>& values = solution.restart[name];
    if (!file.is_array(path)) continue;
    const std::optional<std::size_t> row = row_of(name);
    values = row ? node_array(file, path, solution.mesh.at(*row).shape, picks.at(*row), false)
                 : file.doubles(path);
  }
  for (std::size_t row = 0; row < solution.mesh.size(); ++row) {
    const int ni = solution.mesh[row].shape.ni;
    read_row(file, row, picks.at(row), solution);
    solution.mesh[row].distances = picks[row].distances(solution.mesh[row]);
    solution.mesh[row].splitters = picks[row].splitters(solution.mesh[row].splitters);
    solution.mesh[row].shape = picks[row].shape();
    if (solution.mesh[row].shape.ni != ni)
      solution.mesh[row].blade = picks[row].blade(solution.mesh[row].blade);
  }
}

}  // namespace

Solution read_solution(const std::filesystem::path& file, bool with_restart) {
  return read_from(file, [&](const StoredFile& stored) {
    Solution solution = outline_in(stored, file);
    const RowOfArray read_whole = [](const std::string&) { return std::nullopt; };
    read_nodes(stored, NodePick::of_each(solution.mesh, NodePick::all),
               with_restart ? read_whole : RowOfArray(), solution);
    stored.verify_rest();
    return solution;
  });
}

Solution read_outline(const std::filesystem::path& file) {
  return read_from(file, [&](const StoredFile& stored) { return outline_in(stored, file); });
}

Solution read_picked(const std::filesystem::path& file, const std::vector<NodePick>& picks,
                     const RowOfArray& row_of) {
  return read_from(file, [&](const StoredFile& stored) {
    Solution solution = outline_in(stored, file);
    for (std::size_t row = 0; row < solution.mesh.size(); ++row) {
      const auto& [is, js, ks] = picks.at(row).along;
      const auto [ni, nj, nk] = solution.mesh[row].shape;
      if (is.back() >= ni || js.back() >= nj || ks.back() >= nk)
        throw std::runtime_error("it changed while being read");
    }
    read_nodes(stored, picks, row_of, solution);
    if (row_of && picks.front().along[0].front() == 0) stored.verify_rest();
    return solution;
  });
}

RunRecord read_run_record(const std::filesystem::path& file) { return read_from(file, record_in); }

}  // namespace bladerow
