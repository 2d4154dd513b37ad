#include "src/driver/restart.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/cgns/solution_reader.hpp"
#include "mesh/errors.hpp"
#include "src/driver/transfer_flow.hpp"

namespace bladerow {
namespace {

namespace fs = std::filesystem;

bool same_block(const Block& a, const Block& b) {
  const auto same_point = [](const Vec3& p, const Vec3& q) { return p.x == q.x && p.y == q.y && p.z == q.z; };
  return a.shape == b.shape && a.blade == b.blade && a.annular == b.annular &&
         std::ranges::equal(a.points, b.points, same_point);
}

bool same_scale(const Case& a, const Case& b) {
  return a.gas.gamma == b.gas.gamma && a.gas.gas_constant == b.gas.gas_constant &&
         a.inlet.total_pressure == b.inlet.total_pressure &&
         a.inlet.total_temperature == b.inlet.total_temperature;
}

/// Keeps p / p01, T / T01 and the Mach number at every node.
void rescale(BlockFlow& flow, const Case& from, const Case& to) {
  const double pressure = to.inlet.total_pressure / from.inlet.total_pressure;
  const double heat = to.gas.gas_constant * to.inlet.total_temperature /
                      (from.gas.gas_constant * from.inlet.total_temperature);
  const double gammas = to.gas.gamma / from.gas.gamma;
  const double density = pressure / heat;
  const double momentum = density * std::sqrt(heat * gammas);
  const double internal = pressure * (from.gas.gamma - 1) / (to.gas.gamma - 1);
  for (std::size_t n = 0; n < flow[0].size(); ++n) {
    const Vec3 m{flow[1][n], flow[2][n], flow[3][n]};
    const double kinetic = 0.5 * dot(m, m) / flow[0][n];
    flow[4][n] = internal * (flow[4][n] - kinetic) + pressure * gammas * kinetic;
    flow[0][n] *= density;
    for (std::size_t v = 1; v <= 3; ++v) flow[v][n] *= momentum;
  }
}

bool usable(const BlockFlow& flow) {
  const auto finite = [](const std::vector<double>& values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
  };
  return std::ranges::all_of(flow, finite) && std::ranges::all_of(flow[0], [](double d) { return d > 0; });
}

}  // namespace

fs::path restart_file(const fs::path& given) {
  std::error_code error;
  if (!fs::is_directory(given, error)) return given;
  // A missing file counts as the oldest.
  const fs::path checkpoint = given / "checkpoint.cgns";
  const fs::path solution = given / "solution.cgns";
  return fs::last_write_time(checkpoint, error) > fs::last_write_time(solution, error) ? checkpoint
                                                                                       : solution;
}

Solution read_restart(const fs::path& file) {
  Solution start = read_solution(file);
  require_usable(start, file);
  return start;
}

void require_usable(const Solution& start, const fs::path& file) {
  if (start.record.status == Status::diverged || !std::ranges::all_of(start.flow, usable)) {
    throw InputError(fmt::format(
        "{}: this flow had diverged, so no run can start from it. Restart from an earlier result, or afresh.",
        file.string()));
  }
}

void require_same_rows(const Mesh& start, const Mesh& mesh) {
  if (start.size() == mesh.size()) return;
  throw InputError(
      fmt::format("The flow to start from has {} row(s) and the case has {}. Start from a result with as "
                  "many, or afresh.",
                  start.size(), mesh.size()));
}

std::string restart_note(const RunRecord& record, const fs::path& file) {
  return fmt::format("Restarting from step {} of {}.", record.steps, file.string());
}

bool same_mesh(const Mesh& a, const Mesh& b) { return std::ranges::equal(a, b, same_block); }

bool needs_fitting(const Solution& start, const Case& setup, const Mesh& mesh) {
  return !same_scale(start.setup, setup) || !same_mesh(start.mesh, mesh);
}

Solution fit_start(const Solution& start, const Case& setup, const Mesh& mesh) {
  require_same_rows(start.mesh, mesh);
  Solution fitted{setup, mesh, {}, start.record, {}};
  for (std::size_t row = 0; row < mesh.size(); ++row) {
    fitted.flow.push_back(same_block(start.mesh[row], mesh[row])
                              ? start.flow[row]
                              : transfer_flow(start.mesh[row], start.flow[row], mesh[row]));
    if (!same_scale(start.setup, setup)) rescale(fitted.flow.back(), start.setup, setup);
  }
  return fitted;
}

std::string fitting_note(const Solution& start, const Case& setup, const Mesh& mesh, bool same_points) {
  std::vector<std::string> done;
  if (node_counts_text(start.mesh) != node_counts_text(mesh)) {
    done.push_back(fmt::format("interpolated from {} to {} nodes", node_counts_text(start.mesh),
                               node_counts_text(mesh)));
  } else if (!same_points || !same_mesh(start.mesh, mesh)) {
    done.emplace_back("interpolated on to the case's geometry, which differs from the stored one");
  }
  if (!same_scale(start.setup, setup)) done.emplace_back("scaled to the case's gas and inlet total state");
  return fmt::format("The stored flow was {}.", fmt::join(done, ", and "));
}

std::string node_counts_text(const Mesh& mesh) {
  std::vector<std::string> rows;
  for (const Block& block : mesh) {
    rows.push_back(fmt::format("{} x {}", block.shape.ni, block.shape.nj));
    if (!block.two_dimensional()) rows.back() += fmt::format(" x {}", block.shape.nk);
  }
  return fmt::format("{}", fmt::join(rows, " + "));
}

}  // namespace bladerow
