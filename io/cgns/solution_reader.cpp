#include "io/cgns/solution_reader.hpp"

#include <fmt/core.h>

#include <charconv>

#include "io/case_reader.hpp"
#include "io/cgns/format.hpp"
#include "io/cgns/stored_file.hpp"
#include "mesh/errors.hpp"

namespace bladerow {
namespace {

using cgns::StoredFile;

/// Releases 3 and 4 of the standard store all that is read here alike.
constexpr float first_unknown_release = 5;

std::string in_base(std::string_view path) { return fmt::format("/{}/{}", cgns::base_name, path); }
std::string own(std::string_view path) { return in_base(fmt::format("{}/{}", cgns::own_name, path)); }

void require_our_solution(const StoredFile& file) {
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
}

/// Opens one of our solutions and reads from it, turning whatever is amiss into an InputError.
template <class Read>
auto read_from(const std::filesystem::path& path, const Read& read) {
  const StoredFile file(path);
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
    return parse_case(file.text(in_base("Case")), path);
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

/// One of a zone's arrays, in the block's order.
std::vector<double> node_array(const StoredFile& file, const Block& block, const std::string& path) {
  std::vector<double> stored = file.doubles(in_base(path));
  if (stored.size() != block.shape.nodes()) throw std::runtime_error(path + " has the wrong size");
  if (!block.annular) return stored;
  std::vector<double> values(stored.size());
  cgns::for_each_stored_node(block, block.shape,
                             [&](std::size_t from, std::size_t node) { values[node] = stored[from]; });
  return values;
}

void read_points(const StoredFile& file, const std::string& zone, Block& block) {
  constexpr std::array axes = {&Vec3::x, &Vec3::y, &Vec3::z};
  for (std::size_t axis = 0; axis < (block.two_dimensional() ? 2 : 3); ++axis) {
    const std::vector<double> values =
        node_array(file, block, fmt::format("{}/GridCoordinates/{}", zone, cgns::coordinate_names[axis]));
    block.points.resize(values.size());
    for (std::size_t node = 0; node < values.size(); ++node) {
      if (!std::isfinite(values[node])) throw std::runtime_error("a coordinate is not a number");
      block.points[node].*axes[axis] = values[node];
    }
  }
}

BlockFlow read_flow(const StoredFile& file, const std::string& zone, const Block& block) {
  BlockFlow flow;
  for (std::size_t variable = 0; variable < flow.size(); ++variable) {
    const std::string path = fmt::format("{}/{}/{}", zone, cgns::flow_name, cgns::conserved_names[variable]);
    flow[variable] = variable == 3 && block.two_dimensional() ? std::vector<double>(block.shape.nodes())
                                                              : node_array(file, block, path);
  }
  return flow;
}

RestartData read_restart(const StoredFile& file) {
  RestartData restart;
  for (const std::string& name : file.children(own(cgns::restart_name))) {
    if (name == "DataClass") continue;
    const std::string path = own(cgns::restart_name) + '/' + name;
    restart[name] = file.is_array(path) ? file.doubles(path) : std::vector<double>();
  }
  return restart;
}

}  // namespace

Solution read_solution(const std::filesystem::path& file, bool with_restart) {
  return read_from(file, [&](const StoredFile& stored) {
    Solution solution{
        case_in(stored, file), cgns::parse_blocks(stored.text(own("Rows"))), {}, record_in(stored)};
    if (solution.mesh.size() != solution.setup.rows.size()) {
      throw std::runtime_error("its case and its mesh have different rows");
    }
    for (std::size_t row = 0; row < solution.mesh.size(); ++row) {
      read_points(stored, cgns::row_name(row), solution.mesh[row]);
      solution.flow.push_back(read_flow(stored, cgns::row_name(row), solution.mesh[row]));
    }
    if (with_restart) solution.restart = read_restart(stored);
    return solution;
  });
}

RunRecord read_run_record(const std::filesystem::path& file) { return read_from(file, record_in); }

}  // namespace bladerow
