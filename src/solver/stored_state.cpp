#include "src/solver/stored_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "bc/characteristic.hpp"
#include "src/solver/inlet_lines.hpp"
#include "src/solver/scales.hpp"

namespace bladerow {
namespace {

/// The parts of a RowState, as restart data names them.
constexpr std::pair<const char*, BlockFlow RowState::*> parts[] = {
    {"nodes", &RowState::nodes}, {"history", &RowState::history}, {"outside", &RowState::outside}};

std::string array_name(const char* part, std::size_t row, int variable) {
  return fmt::format("{}{}v{}", part, row, variable);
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
  return numbers;
}

Shape held_shape(const Problem& problem, std::size_t row) {
  Shape shape = problem.levels[0][row].shape();
  shape.ni = problem.slab(0, row).held();
  return shape;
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
  StoredStart start{{},
                    Progress{static_cast<long>(progress[0]), static_cast<long>(progress[1]),
                             std::min<long>(static_cast<long>(progress[2]), most_caution),
                             static_cast<std::size_t>(progress[3]), progress[4]}};
  for (std::size_t row = 0; row < problem.levels[0].size(); ++row) {
    const Shape shape = held_shape(problem, row);
    RowState& state = start.rows.emplace_back();
    for (const auto& [name, part] : parts) {
      const std::size_t size =
          part == &RowState::outside ? Shape{2, shape.nj, shape.nk}.nodes() : shape.nodes();
      if (part == &RowState::history && !data.contains(array_name(name, row, 0))) continue;
      for (int variable = 0; variable < 5; ++variable) {
        (state.*part)[variable] = array(array_name(name, row, variable));
        if ((state.*part)[variable].size() != size) return std::nullopt;
      }
    }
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
    for (int end = 0; end < 2; ++end) {
      if (!problem.slab(0, row).owns(end * (problem.levels[0][row].shape().ni - 1))) continue;
      for (int place = 0; place < shape.nj * shape.nk; ++place) {
        const std::size_t node = shape.index(end * (shape.ni - 1), place % shape.nj, place / shape.nj);
        const Conserved<double> outside = get_state(rows[row].outside, end * shape.nj * shape.nk + place);
        put_state(flow, node, boundary_state(gas, get_state(flow, node), outside, 2.0 * end - 1));
      }
    }
#pragma omp parallel for if (shape.nodes() > 50000)
    for (std::size_t node = 0; node < shape.nodes(); ++node)
      put_state(flow, node, scales.to_si(get_state(flow, node)));
  }
  return flows;
}

RestartData restart_data(const Problem& problem, const Settings& settings, const std::vector<RowState>& rows,
                         const Progress& progress) {
  RestartData data;
  data["signature"] = signature(problem, settings);
  data["progress"] = {static_cast<double>(progress.steps), static_cast<double>(progress.gentle_start),
                      static_cast<double>(progress.caution), static_cast<double>(progress.first_sample),
                      progress.choked_pressure};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const auto& [name, part] : parts) {
      for (int variable = 0; variable < 5; ++variable) {
        const std::vector<double>& values = (rows[row].*part)[variable];
        if (!values.empty()) data[array_name(name, row, variable)] = values;
      }
    }
  }
  return data;
}

StoredStart stored_start(const Problem& problem, const Settings& settings, const Solution& start) {
  if (std::optional<StoredStart> exact = continuation(problem, settings, start.restart))
    return std::move(*exact);
  const Scales scales(*problem.setup);
  StoredStart fresh;
  for (const BlockFlow& stored : start.flow) {
    BlockFlow& flow = fresh.rows.emplace_back(RowState{stored}).nodes;
#pragma omp parallel for if (flow[0].size() > 50000)
    for (std::size_t node = 0; node < flow[0].size(); ++node)
      put_state(flow, node, scales.from_si(get_state(flow, node)));
  }
  return fresh;
}

std::optional<std::size_t> row_of_node_array(const std::string& name) {
  for (const auto& [start, part] : parts) {
    if (part == &RowState::outside || !name.starts_with(start)) continue;
    std::size_t row = 0;
    std::from_chars(name.data() + std::string_view(start).size(), name.data() + name.size(), row);
    return row;
  }
  return std::nullopt;
}

bool is_end_array(const std::string& name) { return name.starts_with("outside"); }

}  // namespace bladerow
