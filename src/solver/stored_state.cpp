#include "src/solver/stored_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "bc/characteristic.hpp"
#include "bc/wall_friction.hpp"
#include "src/solver/block_metrics.hpp"
#include "src/solver/inlet_lines.hpp"
#include "src/solver/scales.hpp"
#include "src/solver/viscous_setup.hpp"

namespace bladerow {
namespace {

/// The parts of a RowState, as restart data names them. All but `outside` lie over the nodes.
template <class State>
auto parts(State& row) {
  using Part = std::pair<const char*, std::span<std::remove_reference_t<decltype(row.nodes[0])>>>;
  return std::array<Part, 6>{{{"nodes", row.nodes},
                              {"outside", row.outside},
                              {"history", row.history},
                              {"eddy", row.eddy},
                              {"diffusion", row.diffusion},
                              {"source", row.source}}};
}

/// `flow` is empty for the present one.
std::string array_name(const char* part, std::size_t row, std::size_t variable, const std::string& flow) {
  return fmt::format("{}{}v{}{}", part, row, variable, flow);
}

std::string earlier_flow(std::size_t number) { return fmt::format("past{}", number); }

void store_rows(RestartData& data, const std::vector<RowState>& rows, const std::string& flow) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const auto& [name, part] : parts(rows[row])) {
      for (std::size_t variable = 0; variable < part.size(); ++variable) {
        if (!part[variable].empty()) data[array_name(name, row, variable, flow)] = part[variable];
      }
    }
  }
}

/// Numbers that differ between two problems, or two ways of stepping one.
std::vector<double> signature(const Problem& problem, const Settings& settings) {
  const Case& setup = *problem.setup;
  const InletLine inlet = inlet_line(setup, 0, 1);
  std::vector<double> numbers{setup.gas.gamma,
                              Scales(setup).density,
                              Scales(setup).speed,
                              inlet.total_pressure,
                              inlet.total_temperature,
                              inlet.tangent,
                              inlet.swirl,
                              inlet.speed_ratio,
                              inlet.mach,
                              static_cast<double>(setup.outlet.kind),
                              setup.outlet.value,
                              setup.solver.smoothing,
                              setup.solver.cfl.value_or(0),
                              setup.solver.spanwise_mixing,
                              settings.classic ? 1.0 : 0.0,
                              static_cast<double>(problem.levels.size())};
  for (const LevelRow& row : problem.levels[0]) numbers.push_back(row.finest->frame.speed);
  for (const Vec2 point : setup.outlet.profile) numbers.insert(numbers.end(), {point.x, point.y});
  if (setup.passage.avdr != 1) numbers.push_back(setup.passage.avdr);
  if (!setup.viscous()) return numbers;
  numbers.insert(numbers.end(), {static_cast<double>(setup.flow), problem.fluid.viscosity,
                                 problem.fluid.prandtl, settings.onset_reynolds});
  constexpr double absent = 1e30;
  for (const RowInput& row : setup.rows) {
    for (int n = 0; n < 2; ++n) {
      const EndwallInput& wall = row.endwalls[n];
      numbers.insert(numbers.end(), {setup.passage.slip[n] ? 1.0 : 0.0, wall.speed.value_or(absent),
                                     wall.from.value_or(absent), wall.to.value_or(absent),
                                     row.transition[n].value_or(absent)});
    }
  }
  return numbers;
}

Shape held_shape(const Problem& problem, std::size_t row) {
  Shape shape = problem.levels[0][row].shape();
  shape.ni = problem.slab(0, row).held();
  return shape;
}

/// None unless they are all there, and fit the mesh.
std::vector<RowState> stored_rows(const Problem& problem, const RestartData& data, const std::string& flow) {
  std::vector<RowState> rows(problem.levels[0].size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Shape shape = held_shape(problem, row);
    for (const auto& [name, part] : parts(rows[row])) {
      const bool ends = is_end_array(name);
      if (!ends && &part[0] != &rows[row].nodes[0] && !data.contains(array_name(name, row, 0, flow)))
        continue;
      for (std::size_t variable = 0; variable < part.size(); ++variable) {
        const auto found = data.find(array_name(name, row, variable, flow));
        if (found == data.end() ||
            found->second.size() != (ends ? Shape{2, shape.nj, shape.nk} : shape).nodes())
          return {};
        part[variable] = found->second;
      }
    }
  }
  return rows;
}

std::optional<StoredStart> continuation(const Problem& problem, const Settings& settings,
                                        const RestartData& data) {
  const auto array = [&](const std::string& name) {
    const auto found = data.find(name);
    return found == data.end() ? std::vector<double>() : found->second;
  };
  const std::vector<double> progress = array("progress");
  const auto is_count = [](double value) { return value >= 0 && value < 1e15; };
  if (progress.size() != 5 || !std::all_of(progress.begin(), progress.end() - 1, is_count) ||
      array("signature") != signature(problem, settings)) {
    return std::nullopt;
  }
  StoredStart start{
      {},
      Progress{static_cast<long>(progress[0]), static_cast<long>(progress[1]),
               std::min<long>(static_cast<long>(progress[2]), most_caution),
               static_cast<std::size_t>(progress[3]), progress[4], data.contains("easing") ? 1 : 0}};
  if (const std::vector<double> approach = array("approach"); approach.size() == 4)
    start.progress->approach = {{approach[0], approach[1]}, approach[2], approach[3], true};
  start.rows = stored_rows(problem, data, "");
  if (start.rows.empty()) return std::nullopt;
  if (const std::vector<double> first = array("extrapolation"); first.size() == 1 && is_count(first[0])) {
    while (std::ssize(start.held) < earlier_flows) {
      std::vector<RowState> rows = stored_rows(problem, data, earlier_flow(start.held.size()));
      if (rows.empty()) break;
      start.held.push_back(std::move(rows));
    }
    start.progress->extrapolation = {true, static_cast<long>(first[0]), static_cast<int>(start.held.size())};
  }
  return start;
}

}  // namespace

std::vector<BlockFlow> flow_in_si(const Problem& problem, const Settings& settings,
                                  std::vector<RowState> rows) {
  const Scales scales(*problem.setup);
  const Gas<double> gas{scales.gamma, settings.slowing, 1 / settings.slowing};
  std::vector<BlockFlow> flows;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    BlockFlow& flow = flows.emplace_back(std::move(rows[row].nodes));
    const Shape shape = held_shape(problem, row);
    const std::vector<Vec3> normals = end_geometry(problem.levels[0][row], 1, {}).normal;
    for (int end = 0; end < 2; ++end) {
      if (!problem.slab(0, row).owns(end * (problem.levels[0][row].shape().ni - 1))) continue;
      for (int place = 0; place < shape.nj * shape.nk; ++place) {
        const std::size_t node = shape.index(end * (shape.ni - 1), place % shape.nj, place / shape.nj);
        const Conserved<double> outside = get_state(rows[row].outside, end * shape.nj * shape.nk + place);
        const Vec3 outward = (2.0 * end - 1) * normals[end * shape.nj * shape.nk + place];
        put_state(flow, node, boundary_state(gas, get_state(flow, node), outside, outward));
      }
    }
#pragma omp parallel for if (shape.nodes() > 50000)
    for (std::size_t node = 0; node < shape.nodes(); ++node)
      put_state(flow, node, scales.to_si(get_state(flow, node)));
  }
  return flows;
}

std::vector<NodeArrays> viscous_in_si(const Problem& problem, std::vector<RowState>& rows,
                                      std::vector<BlockFlow> reports) {
  const Scales scales(*problem.setup);
  std::vector<NodeArrays> extra(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto add = [&](const char* name, std::vector<double>& values, double unit) {
      for (double& value : values) value *= unit;
      extra[row][name] = std::move(values);
    };
    for (int n = 0; n < 3; ++n)
      add(viscous_array::wall_stress[n], reports[row][n], scales.density * scales.speed * scales.speed);
    add(viscous_array::y_plus, reports[row][ViscousReport<double>::y_plus], 1);
    if (rows[row].eddy[0].empty()) continue;
    add(viscous_array::eddy_viscosity, reports[row][ViscousReport<double>::eddy_viscosity],
        scales.density * scales.speed);
    add(viscous_array::turbulence, rows[row].eddy[0], scales.speed);
  }
  return extra;
}

RestartData restart_data(const Problem& problem, const Settings& settings, const std::vector<RowState>& rows,
                         const Progress& progress, const HeldFlows& held) {
  RestartData data;
  data["signature"] = signature(problem, settings);
  data["progress"] = {static_cast<double>(progress.steps), static_cast<double>(progress.gentle_start),
                      static_cast<double>(progress.caution), static_cast<double>(progress.first_sample),
                      progress.choked_pressure};
  if (progress.easing != 0) data["easing"] = {1};
  if (const auto& [throttle, pressure, flow, tried] = progress.approach; tried)
    data["approach"] = {throttle.shut_pressure, throttle.slope, pressure, flow};
  store_rows(data, rows, "");
  if (progress.extrapolation.on)
    data["extrapolation"] = {static_cast<double>(progress.extrapolation.first_step)};
  for (std::size_t n = 0; n < held.size(); ++n) store_rows(data, held[n], earlier_flow(n));
  return data;
}

StoredStart stored_start(const Problem& problem, const Settings& settings, const Solution& start) {
  if (std::optional<StoredStart> exact = continuation(problem, settings, start.restart))
    return std::move(*exact);
  const Scales scales(*problem.setup);
  StoredStart fresh;
  for (std::size_t row = 0; row < start.flow.size(); ++row) {
    BlockFlow& flow = fresh.rows.emplace_back(RowState{start.flow[row]}).nodes;
    std::vector<double>& eddy = fresh.rows[row].eddy[0] = starting_eddies(problem, 0, row);
    if (row < start.extra.size() && start.extra[row].contains(viscous_array::turbulence)) {
      // The floor lets turbulence grow again where another mesh had a wall.
      const std::vector<double>& stored = start.extra[row].at(viscous_array::turbulence);
      for (std::size_t node = 0; node < eddy.size(); ++node)
        eddy[node] = std::max(stored[node] / scales.speed, 1e-3 * eddy[node]);
    }
#pragma omp parallel for if (flow[0].size() > 50000)
    for (std::size_t node = 0; node < flow[0].size(); ++node)
      put_state(flow, node, scales.from_si(get_state(flow, node)));
  }
  return fresh;
}

std::optional<std::size_t> row_of_node_array(const std::string& name) {
  const RowState any;
  for (const auto& [start, part] : parts(any)) {
    if (is_end_array(start) || !name.starts_with(start)) continue;
    std::size_t row = 0;
    std::from_chars(name.data() + std::string_view(start).size(), name.data() + name.size(), row);
    return row;
  }
  return std::nullopt;
}

bool is_end_array(const std::string& name) { return name.starts_with("outside"); }

}  // namespace bladerow
