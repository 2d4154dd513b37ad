#include "src/driver/library/bladerow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/case_reader.hpp"
#include "io/cgns/solution_reader.hpp"
#include "io/status_name.hpp"
#include "mesh/errors.hpp"
#include "src/driver/result_texts.hpp"
#include "src/driver/run_case.hpp"
#include "src/driver/solve_case.hpp"
#include "src/post/viscous_figures.hpp"

namespace bladerow {
inline namespace v1 {
namespace {

/// Turns the inner libraries' errors, which are not exported, into the public one.
template <class Action>
auto guarded(const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw Error(error.what(), true);
  } catch (const MachineError& error) {
    throw Error(error.what(), false);
  } catch (const std::bad_alloc&) {
    throw Error("Out of memory. Use fewer nodes, or a machine with more.", false);
  }
}

const Block& block_of(const Solution& solution, std::size_t row) {
  if (row < solution.mesh.size()) return solution.mesh[row];
  throw Error(fmt::format("There is no row {}: the case has {}, counted from 0.", row, solution.mesh.size()),
              true);
}

BladeSide as_side(const std::vector<SurfacePoint>& points) {
  BladeSide side;
  for (const SurfacePoint& point : points) {
    side.x.push_back(point.x);
    side.y.push_back(point.y);
    side.x_over_cx.push_back(point.x_over_cx);
    side.pressure.push_back(point.pressure);
    side.isentropic_mach.push_back(point.isentropic_mach);
  }
  return side;
}

BoundaryLayer as_layer(const std::vector<SurfacePoint>& points) {
  BoundaryLayer layer;
  for (const SurfacePoint& point : points) {
    layer.wall_shear.push_back(point.wall_shear);
    layer.y_plus.push_back(point.y_plus);
    layer.momentum_thickness.push_back(point.momentum_thickness);
    layer.shape_factor.push_back(point.shape_factor);
  }
  return layer;
}

SurfaceDistribution surface_at(const Solution& solution, double span, std::size_t row) {
  block_of(solution, row);
  if (!(span >= 0 && span <= 1)) throw Error(fmt::format("A span runs from 0 to 1, not to {}.", span), true);
  return guarded([&] { return surface_distribution(solution, row, span); });
}

}  // namespace

struct Result::Data {
  Solution solution;
  std::string summary;
  nlohmann::json parsed;
};

struct ResultAccess {
  static Result make(Solution solution) {
    const std::string summary = ResultTexts(solution).summary();
    return Result(std::make_shared<const Result::Data>(
        Result::Data{std::move(solution), summary, nlohmann::json::parse(summary)}));
  }

  static Result solve(const Case& setup, const Options& options) {
    if (options.threads < 0 || options.steps.value_or(0) < 0) {
      throw InputError("The numbers of threads and of steps cannot be negative.");
    }
    RunRequest request{.backend = {backend_named(options.backend)}, .steps = options.steps};
    if (!options.precision.empty()) request.backend.precision = precision_named(options.precision);
    if (options.threads > 0) request.backend.threads = options.threads;
    if (options.start) request.start = &options.start->data_->solution;
    bool stopped = false;
    RunWatcher watcher;
    if (options.progress) {
      watcher.on_sample = [&](const HistorySample& at) {
        stopped |= !options.progress(at.step, at.residual);
      };
      watcher.should_stop = [&] { return stopped; };
    }
    return make(run_case(setup, request, watcher).solution);
  }
};

Result::Result(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Result Result::read(const std::filesystem::path& file) {
  return guarded([&] { return ResultAccess::make(read_solution(file)); });
}

std::string Result::status() const { return std::string(status_name(data_->solution.record.status)); }
bool Result::converged() const { return data_->solution.record.status == Status::converged; }
std::string Result::message() const { return data_->solution.record.message; }
std::string Result::summary() const { return data_->summary; }

double Result::figure(const std::string& path) const {
  std::string pointer = "/" + path;
  std::ranges::replace(pointer, '.', '/');
  try {
    const nlohmann::json& value = data_->parsed.at(nlohmann::json::json_pointer(pointer));
    return value.is_null() ? no_figure : value.get<double>();
  } catch (const nlohmann::json::exception&) {
    if (data_->solution.record.status == Status::diverged) return no_figure;
    throw Error(
        fmt::format("This result has no number called '{}'. Its summary() shows those that it has.", path),
        true);
  }
}

std::array<BladeSide, 2> Result::surface(double span, std::size_t row) const {
  const SurfaceDistribution both = surface_at(data_->solution, span, row);
  return {as_side(both.upper), as_side(both.lower)};
}

std::array<BoundaryLayer, 2> Result::boundary_layer(double span, std::size_t row) const {
  SurfaceDistribution both = surface_at(data_->solution, span, row);
  guarded([&] { add_boundary_layers({data_->solution, data_->solution}, row, both); });
  return {as_layer(both.upper), as_layer(both.lower)};
}

std::array<int, 3> Result::nodes(std::size_t row) const {
  const Shape& shape = block_of(data_->solution, row).shape;
  return {shape.ni, shape.nj, shape.nk};
}

std::vector<double> Result::field(const std::string& name, std::size_t row) const {
  const std::vector<Vec3>& points = block_of(data_->solution, row).points;
  if (name != "x" && name != "y" && name != "z") {
    return guarded([&] { return FlowFields(data_->solution).values(row, name); });
  }
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), name == "x" ? &Vec3::x : name == "y" ? &Vec3::y : &Vec3::z);
  return values;
}

void Result::write(const std::filesystem::path& folder) const {
  guarded([&] {
    const ThreadLimit limit(default_threads());
    check_output(data_->solution.setup, folder);
    write_results(data_->solution, folder);
  });
}

Result solve(const std::filesystem::path& case_file, const Options& options) {
  return guarded([&] { return ResultAccess::solve(read_case(case_file, options.set), options); });
}

Result solve_text(const std::string& yaml, const Options& options) {
  return guarded([&] { return ResultAccess::solve(parse_case(yaml, "case", options.set), options); });
}

std::string version() { return BLADEROW_VERSION; }

}  // namespace v1
}  // namespace bladerow
