#include "tests/output/examples.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <fstream>
#include <sstream>

#include "io/case_reader.hpp"
#include "tests/support/given_flow.hpp"

namespace bladerow::test {
namespace {

Case case_of(Kind kind, const std::string& name) {
  const char* const parts[] = {
      "rows: [{pitch: 0.5, profile: none}]\nmesh: {nodes: [21, 9]}",
      "passage: {span: 1}\nrows: [{pitch: 0.5, profile: none}]\nmesh: {nodes: [21, 9, 9]}",
      "passage: {hub: 1, casing: 2}\n"
      "rows: [{blade_count: 12, profile: none}, {blade_count: 9, rpm: 500, profile: none}]\n"
      "mesh: {nodes: [21, 9, 9]}"};
  Case setup = parse_case(fmt::format("{}\ninlet: {{total_pressure: 1.2 bar, total_temperature: 310}}\n"
                                      "outlet: {{static_pressure: 1 bar}}\noutput: {{report: false}}\n",
                                      parts[static_cast<int>(kind)]),
                          "example.yaml");
  setup.name = name;
  for (RowInput& row : setup.rows) row.name = name;
  return setup;
}

std::vector<PassagePlan> plans_of(Kind kind) {
  constexpr double turn = 2 * std::numbers::pi;
  if (kind == Kind::flat) return {{{21, 9, 1}, false, 0.5, 0.8, {5, 14, 1}, 0.2}};
  if (kind == Kind::linear) return {{{21, 9, 7}, false, 0.5, 0.8, {5, 14, 7}, 0.2}};
  return {{{21, 9, 7}, true, turn / 12, 0.4, {5, 14, 7}, 0.2},
          {{17, 8, 10}, true, turn / 9, 0.4, {4, 11, 7}, 0.2, 500 * turn / 60, 1}};
}

}  // namespace

Solution example(Kind kind, const std::string& name) {
  Solution solution = solution_of(plans_of(kind), [&](const Vec3& at) {
    const double height = kind == Kind::stage ? radius_of(at) - 1 : at.z;
    const double across = kind == Kind::stage ? 36 * std::atan2(at.z, at.y) : 4 * std::numbers::pi * at.y;
    const Vec3 local{100 + 20 * height, 40 * at.x + 9 * std::sin(across) * std::cos(3 * height),
                     -9 * std::cos(across) * std::sin(std::numbers::pi * height)};
    return GasAtPoint{1e5 + 3e3 * std::cos(at.x) + 200 * std::sin(across), 300 - at.x,
                      kind == Kind::stage ? from_polar(at, local.x, local.y, local.z) : local};
  });
  solution.setup = case_of(kind, name);
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  solution.record = {.status = Status::converged,
                     .backend = "cpu",
                     .device = "a processor",
                     .precision = "double",
                     .steps = 20,
                     .work_units = 30.5,
                     .solve_seconds = 0.1,
                     .total_seconds = 0.3,
                     .history = {{10, 15.25, 0.1, 1, 2, -60, 0.01, 0.99, none}, {20, 30.5, 1.0 / 3}},
                     .oscillations = {{"exit_angle", -60, 0.1}},
                     .settings = {{"cfl", 0.7}, {"levels", 3}},
                     .warnings = {"a warning"}};
  solution.restart = {{"past0", {1.0 / 3, -0.0, 1e-310, 4}}, {"one", {7}}, {"none", {}}};
  return solution;
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "bladerow-output-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

std::string contents(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

Ran run_shell(const std::string& command) {
  Ran ran;
  FILE* pipe = ::popen((command + " 2>&1").c_str(), "r");
  if (pipe == nullptr) return ran;
  for (int letter = std::fgetc(pipe); letter != EOF; letter = std::fgetc(pipe)) {
    ran.output += static_cast<char>(letter);
  }
  ran.succeeded = ::pclose(pipe) == 0;
  return ran;
}

bool has_program(const std::string& name) { return run_shell("command -v " + name).succeeded; }

}  // namespace bladerow::test
