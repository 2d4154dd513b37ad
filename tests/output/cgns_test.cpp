#include <cgns_io.h>
#include <cgnslib.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

#include "io/cgns/solution_reader.hpp"
#include "io/output_file.hpp"
#include "mesh/errors.hpp"
#include "src/driver/write_results.hpp"
#include "tests/output/examples.hpp"
#include "tests/support/folders.hpp"

namespace bladerow::test {
namespace {

namespace fs = std::filesystem;

constexpr std::array kinds = {Kind::flat, Kind::linear, Kind::stage};

template <class Value>
bool same_bits(const std::vector<Value>& a, const std::vector<Value>& b) {
  const auto bytes = [](const std::vector<Value>& values) {
    return std::string_view(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value));
  };
  return bytes(a) == bytes(b);
}

void expect_same(const Solution& read, const Solution& written) {
  ASSERT_EQ(read.mesh.size(), written.mesh.size());
  for (std::size_t row = 0; row < read.mesh.size(); ++row) {
    const Block& a = read.mesh[row];
    const Block& b = written.mesh[row];
    EXPECT_TRUE(std::tie(a.shape, a.blade, a.annular, a.pitch, a.speed) ==
                std::tie(b.shape, b.blade, b.annular, b.pitch, b.speed));
    EXPECT_TRUE(same_bits(a.points, b.points));
    EXPECT_TRUE(same_bits(a.sections, b.sections));
    EXPECT_TRUE(read.flow[row] == written.flow[row]);
  }
  EXPECT_EQ(read.setup.resolved_text, written.setup.resolved_text);
  EXPECT_TRUE(read.restart == written.restart);
  EXPECT_TRUE(same_bits(read.record.history, written.record.history));
  const auto facts = [](const RunRecord& run) {
    return std::tie(run.status, run.message, run.backend, run.device, run.precision, run.steps,
                    run.work_units, run.solve_seconds, run.settings, run.warnings,
                    run.oscillations.at(0).amplitude);
  };
  EXPECT_TRUE(facts(read.record) == facts(written.record));
}

TEST(StoredSolution, ComesBackBitForBit) {
  for (const Kind kind : kinds) {
    const Scratch scratch;
    const fs::path folder = scratch / std::string(200, 'x') / "résumé ü";  // long names abort the library
    const Solution solution = example(kind);
    write_results(solution, folder);
    write_checkpoint(solution, folder);
    expect_same(read_solution(folder / "solution.cgns"), solution);
    expect_same(read_solution(folder / "checkpoint.cgns"), solution);
    EXPECT_TRUE(read_solution(folder / "solution.cgns", false).restart.empty());
  }
}

TEST(StoredSolution, CanBeReadInPart) {
  for (const Kind kind : kinds) {
    const Scratch scratch;
    Solution solution = example(kind);
    solution.restart["energy"] = solution.flow[0][4];
    write_checkpoint(solution, scratch.path);
    const NodePick pick{{{{3, 4, 9}, {0, 5}, kind == Kind::flat ? std::vector{0} : std::vector{1, 2, 6}}}};
    const Solution part = read_picked(scratch / "checkpoint.cgns", {pick, pick}, [](const std::string& name) {
      return name == "energy" ? std::optional<std::size_t>(0) : std::nullopt;
    });
    EXPECT_EQ(part.restart.at("energy"), part.flow[0][4]);
    EXPECT_EQ(part.restart.at("past0"), solution.restart.at("past0"));
    for (std::size_t row = 0; row < solution.mesh.size(); ++row) {
      for (std::size_t node = 0; node < pick.shape().nodes(); ++node) {
        const auto [i, j, k] = pick.shape().indices(node);
        const std::size_t whole =
            solution.mesh[row].shape.index(pick.along[0][i], pick.along[1][j], pick.along[2][k]);
        EXPECT_EQ(part.mesh[row].points[node].y, solution.mesh[row].points[whole].y);
        EXPECT_EQ(part.flow[row][2][node], solution.flow[row][2][whole]);
      }
    }
  }
}

std::string refusal(const fs::path& file) {
  try {
    read_solution(file);
  } catch (const InputError& error) {
    return error.what();
  }
  return "it was read";
}

void overwrite_node(const fs::path& file, const char* path, const void* data) {
  int number = 0;
  double root = 0;
  double node = 0;
  ASSERT_EQ(cgio_open_file(file.c_str(), CGIO_MODE_MODIFY, CGIO_FILE_NONE, &number), 0);
  cgio_get_root_id(number, &root);
  ASSERT_EQ(cgio_get_node_id(number, root, path, &node), 0);
  ASSERT_EQ(cgio_write_all_data(number, node, data), 0);
  cgio_close_file(number);
}

TEST(StoredSolution, EachKindOfBadFileHasItsOwnMessage) {
  const Scratch scratch;
  const Solution solution = example(Kind::flat);
  write_results(solution, scratch.path);
  const std::string good = contents(scratch / "solution.cgns");
  const fs::path bad = scratch / std::string(240, 'b');
  const auto expect_says = [](const fs::path& file, const char* words) {
    const std::string message = refusal(file);
    EXPECT_TRUE(message.starts_with(file.string()) && contains(message, words)) << message;
  };
  expect_says(bad, "does not exist");
  expect_says(scratch.path, "is a folder");
  expect_says(scratch / "summary.json", "is not a CGNS file");
  write_file(bad, {});
  expect_says(bad, "is empty");
  for (std::size_t size = 1; size < good.size(); size = std::min(3 * size, (size + good.size() + 1) / 2)) {
    write_file(bad, {std::string_view(good).substr(0, size)});
    expect_says(bad, "is truncated");
  }

  write_file(bad, {good});
  overwrite_node(bad, "/Base/Bladerow/Format", "9");
  expect_says(bad, "is too new: it has format 9");
  write_file(bad, {good});
  constexpr float later = 4.4F;
  overwrite_node(bad, "/CGNSLibraryVersion", &later);
  EXPECT_EQ(refusal(bad), "it was read");
  constexpr float unknown = 9;
  overwrite_node(bad, "/CGNSLibraryVersion", &unknown);
  expect_says(bad, "is too new: it is in version 9.00");
  write_file(bad, {good});
  overwrite_node(bad, "/Base/Bladerow/Rows", std::string(good.size(), '[').c_str());
  expect_says(bad, "is damaged");

  write_mesh(solution.setup, solution.mesh, scratch.path);
  expect_says(scratch / "mesh.cgns", "holds only a mesh");
  for (const int type : {CG_FILE_ADF, CG_FILE_HDF5}) {
    int file = 0;
    int base = 0;
    cg_set_file_type(type);
    ASSERT_EQ(cg_open((scratch / "other.cgns").c_str(), CG_MODE_WRITE, &file), CG_OK);
    cg_base_write(file, "Base", 3, 3, &base);
    cg_close(file);
    expect_says(scratch / "other.cgns", "from another program");
  }
  if (!data_folder().empty()) expect_says(data_folder() / "formats/foreign.cgns", "from another program");
}

TEST(StoredSolution, WithAnyOneBlockZeroedIsRefusedOrReadsTheSame) {
  for (const auto& [kind, block] : {std::pair{Kind::flat, 512UL}, {Kind::stage, 4096UL}}) {
    const Scratch scratch;
    const Solution solution = example(kind);
    kind == Kind::flat ? void(write_results(solution, scratch.path))
                       : write_checkpoint(solution, scratch.path);
    const std::string good = contents(scratch / (kind == Kind::flat ? "solution.cgns" : "checkpoint.cgns"));
    std::size_t mismatches = 0;
    for (std::size_t first = 0; first < good.size(); first += block) {
      SCOPED_TRACE(first);
      std::string bad = good;
      std::fill_n(&bad[first], std::min(block, good.size() - first), '\0');
      if (bad == good) continue;
      fs::remove(scratch / "bad.cgns");  // HDF5 may still hold one that it failed to open
      std::ofstream(scratch / "bad.cgns", std::ios::binary) << bad;
      try {
        expect_same(read_solution(scratch / "bad.cgns"), solution);
      } catch (const InputError& error) {
        mismatches += contains(error.what(), "does not match its checksum");
      }
    }
    EXPECT_GT(mismatches, 20U);
  }
}

TEST(StoredSolution, AChangedValueIsFoundInAnyArrayAndOutsideThePick) {
  const Scratch scratch;
  Solution solution = example(Kind::linear);
  const Shape shape = solution.mesh[0].shape;
  const NodePick corner{{{{0, 1}, {0}, {0}}}};
  for (const char* name : {"Density", "Mach"}) {
    write_checkpoint(solution, scratch.path);
    std::vector<double> values = solution.flow[0][0];
    values[shape.nodes() - 1] += 1e-15;
    overwrite_node(scratch / "checkpoint.cgns", fmt::format("/Base/Row01/FlowSolution/{}", name).c_str(),
                   values.data());
    EXPECT_TRUE(contains(refusal(scratch / "checkpoint.cgns"), fmt::format("{} does not match", name)));
    EXPECT_THROW(
        read_picked(scratch / "checkpoint.cgns", {corner}, [](const std::string&) { return std::nullopt; }),
        InputError);
  }
}

/// Writes each kind of file of an example. Twelve passages are the whole of the stage's rings.
std::vector<fs::path> all_files(Kind kind, const Scratch& scratch) {
  const Solution solution = example(kind);
  write_results(solution, scratch.path);
  write_mesh(solution.setup, solution.mesh, scratch.path);
  write_post(solution, scratch / "solution.cgns", scratch / "few", {.passages = 3});
  std::vector<fs::path> files = {scratch / "solution.cgns", scratch / "mesh.cgns",
                                 scratch / "few/passages.cgns"};
  if (kind == Kind::stage) {
    write_post(solution, scratch / "solution.cgns", scratch / "ring", {.passages = 12});
    files.push_back(scratch / "ring/passages.cgns");
  }
  return files;
}

TEST(Standard, CgnscheckFindsNoFault) {
  if (!has_program("cgnscheck")) GTEST_SKIP() << "needs cgnscheck";
  const std::set<std::string> own_fields = {"MachIsentropic", "LossCoefficient", "QCriterion", "Lambda2",
                                            "PressureLaplacian"};
  for (const Kind kind : kinds) {
    const Scratch scratch;
    for (const fs::path& file : all_files(kind, scratch)) {
      const std::string output = run_shell(fmt::format("cgnscheck -w3 '{}'", file.string())).output;
      EXPECT_TRUE(contains(output, "checking complete")) << output;
      // The one remark allowed is that a field for which the standard has no name has a name of ours.
      std::istringstream lines(output);
      std::string subject;
      for (std::string line; std::getline(lines, line);) {
        if (const std::size_t quote = line.find('"'); quote != std::string::npos) {
          subject = line.substr(quote + 1, line.rfind('"') - quote - 1);
        }
        if (contains(line, "not a CGNS data-name identifier") && own_fields.contains(subject)) continue;
        EXPECT_FALSE(contains(line, "ERROR") || contains(line, "WARNING")) << file << subject << ": " << line;
      }
    }
  }
}

/// A zone as the library's ordinary reader gives it.
struct ReadZone {
  int dimensions = 0;
  Shape shape;
  std::vector<Vec3> points;
  std::vector<Vec3> velocities;  ///< empty in a mesh

  std::size_t node(const std::array<int, 3>& at) const { return shape.index(at[0], at[1], at[2]); }
};

ReadZone read_zone(int file, int zone, std::string& name) {
  ReadZone read;
  std::array<char, 33> text{};
  std::array<cgsize_t, 9> size{};
  cg_cell_dim(file, 1, &read.dimensions);
  cg_zone_read(file, 1, zone, text.data(), size.data());
  name = text.data();
  read.shape = {static_cast<int>(size[0]), static_cast<int>(size[1]),
                read.dimensions == 3 ? static_cast<int>(size[2]) : 1};
  int flows = 0;
  cg_nsols(file, 1, zone, &flows);
  read.points.resize(read.shape.nodes());
  read.velocities.resize(flows * read.shape.nodes());
  const std::array<cgsize_t, 3> first = {1, 1, 1};
  std::vector<double> values(read.shape.nodes());
  for (int axis = 0; axis < read.dimensions; ++axis) {
    const auto keep = [&](std::vector<Vec3>& vectors) {
      for (std::size_t n = 0; n < vectors.size(); ++n) {
        vectors[n].*std::array{&Vec3::x, &Vec3::y, &Vec3::z}[axis] = values[n];
      }
    };
    cg_coord_read(file, 1, zone, fmt::format("Coordinate{}", "XYZ"[axis]).c_str(), CGNS_ENUMV(RealDouble),
                  first.data(), size.data(), values.data());
    keep(read.points);
    cg_field_read(file, 1, zone, 1, fmt::format("Velocity{}", "XYZ"[axis]).c_str(), CGNS_ENUMV(RealDouble),
                  first.data(), size.data(), values.data());
    keep(read.velocities);
  }
  return read;
}

using Range = std::array<cgsize_t, 6>;

/// The nodes of a range, counted from 0; or its faces, each by its lowest node.
std::vector<std::array<int, 3>> walk(const ReadZone& zone, const Range& range, bool faces) {
  std::array<int, 3> first{};
  std::array<int, 3> last{};
  for (int axis = 0; axis < zone.dimensions; ++axis) {
    first[axis] = static_cast<int>(range[axis] - 1);
    last[axis] = static_cast<int>(range[zone.dimensions + axis] - 1);
    if (faces && last[axis] > first[axis]) --last[axis];
  }
  std::vector<std::array<int, 3>> all;
  for (int k = first[2]; k <= last[2]; ++k) {
    for (int j = first[1]; j <= last[1]; ++j) {
      for (int i = first[0]; i <= last[0]; ++i) all.push_back({i, j, k});
    }
  }
  return all;
}

void expect_covered_once(const ReadZone& zone, const std::vector<Range>& ranges) {
  std::set<std::pair<int, std::array<int, 3>>> faces;
  const std::array<int, 3> cells = {zone.shape.ni - 1, zone.shape.nj - 1, std::max(zone.shape.nk - 1, 1)};
  for (const Range& range : ranges) {
    int normal = 0;
    while (range.at(normal) != range.at(zone.dimensions + normal)) ++normal;
    EXPECT_TRUE(range[normal] == 1 || range[normal] == cells.at(normal) + 1);
    for (const auto& face : walk(zone, range, true)) EXPECT_TRUE(faces.insert({normal, face}).second);
  }
  const int ends = zone.dimensions == 3 ? cells[0] * cells[1] : 0;
  EXPECT_EQ(std::ssize(faces), 2 * (ends + cells[2] * (cells[0] + cells[1])));
}

/// Checks that a connection's motion takes each node, and its velocity, to the donor's. Returns its range.
Range expect_meets_donor(int file, int number, int connection, const ReadZone& zone,
                         const std::map<std::string, ReadZone>& zones) {
  std::array<char, 33> name{};
  std::array<char, 66> donor_name{};
  Range range{};
  Range donor_range{};
  std::array<int, 3> transform{};
  cg_1to1_read(file, 1, number, connection, name.data(), donor_name.data(), range.data(), donor_range.data(),
               transform.data());
  std::array<float, 3> centre{};
  std::array<float, 3> angle{};
  std::array<float, 3> shift{};
  cg_1to1_periodic_read(file, 1, number, connection, centre.data(), angle.data(), shift.data());
  const auto turned = [&](const Vec3& vector) {
    return turn_about_x<double>(vector, std::cos(angle[0]), std::sin(angle[0]));
  };
  const ReadZone& donor = zones.at(donor_name.data());
  const auto own = walk(zone, range, false);
  const auto other = walk(donor, donor_range, false);
  double gap = 0;
  double jump = 0;
  for (std::size_t n = 0; n < own.size(); ++n) {
    const std::size_t from = zone.node(own[n]);
    const std::size_t to = donor.node(other.at(n));
    gap = std::max(gap,
                   norm(turned(zone.points[from]) + Vec3{shift[0], shift[1], shift[2]} - donor.points[to]));
    if (!zone.velocities.empty())
      jump = std::max(jump, norm(turned(zone.velocities[from]) - donor.velocities[to]));
  }
  EXPECT_LT(gap, 1e-6) << name.data();
  EXPECT_LT(jump, 1e-4) << name.data();
  return range;
}

TEST(Standard, ZonesAreRightHandedCoveredOnceAndMeetTheirDonors) {
  for (const Kind kind : kinds) {
    const Scratch scratch;
    for (const fs::path& path : all_files(kind, scratch)) {
      SCOPED_TRACE(path);
      int file = 0;
      int count = 0;
      ASSERT_EQ(cg_open(path.c_str(), CG_MODE_READ, &file), CG_OK);
      cg_nzones(file, 1, &count);
      ASSERT_GT(count, 0);
      std::map<std::string, ReadZone> zones;
      std::vector<std::string> names(count + 1);
      for (int number = 1; number <= count; ++number) {
        ReadZone zone = read_zone(file, number, names[number]);
        zones[names[number]] = std::move(zone);
      }
      for (int number = 1; number <= count; ++number) {
        const ReadZone& zone = zones[names[number]];
        const auto edge = [&](int i, int j, int k) {
          return zone.points[zone.node({i, j, k})] - zone.points[0];
        };
        EXPECT_GT(
            dot(cross(edge(1, 0, 0), edge(0, 1, 0)), zone.dimensions == 3 ? edge(0, 0, 1) : Vec3{0, 0, 1}),
            0);
        int patches = 0;
        int connections = 0;
        cg_nbocos(file, 1, number, &patches);
        cg_n1to1(file, 1, number, &connections);
        std::vector<Range> ranges(patches);
        for (int n = 0; n < patches; ++n) cg_boco_read(file, 1, number, n + 1, ranges[n].data(), nullptr);
        for (int n = 1; n <= connections; ++n)
          ranges.push_back(expect_meets_donor(file, number, n, zone, zones));
        expect_covered_once(zone, ranges);

        std::array<float, 3> rate{};
        std::array<float, 3> centre{};
        cg_goto(file, 1, "Zone_t", number, "end");
        cg_rotating_read(rate.data(), centre.data());
        EXPECT_NEAR(rate[0], names[number].starts_with("Row02") ? 52.3599 : 0, 1e-4);
      }
      cg_close(file);
    }
  }
}

}  // namespace
}  // namespace bladerow::test
