#include "src/driver/potential.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/building_blocks.hpp"
#include "io/csv_writer.hpp"
#include "io/result_folder.hpp"
#include "mesh/errors.hpp"
#include "mesh/loft.hpp"
#include "mesh/panel_method.hpp"
#include "src/driver/build_mesh.hpp"
#include "src/driver/stopwatch.hpp"
#include "src/solver/dense_system.hpp"

namespace bladerow {
namespace {

constexpr double tolerance = 1e-11;

void require_one_cascade(const Case& setup) {
  const auto refuse = [&](const char* key, const char* need) {
    throw InputError(fmt::format("{}: the panel method needs {}. Use `bladerow run` for this case.",
                                 setup.where(key), need));
  };
  if (setup.rows.size() != 1) refuse("rows", "a single row");
  if (setup.passage.avdr != 1) refuse("passage.avdr", "a stream tube of constant thickness");
  if (!setup.outlet.profile.empty()) refuse("outlet.profile", "one exit pressure");
  if (setup.passage.bent) refuse("passage.hub", "an axial passage");
  const RowInput& row = setup.rows.front();
  if (!row.splitters.empty()) refuse("rows.0.splitters", "a row with no splitters");
  if (std::holds_alternative<std::monostate>(row.blade)) refuse("rows.0.profile", "a blade");
  if (row.speed != 0) {
    refuse(setup.passage.annular() ? "rows.0.rpm" : "rows.0.blade_speed",
           "a row at rest; for a rotor, set this to 0 and inlet.flow_angle to the relative angle");
  }
  if (setup.inlet.tangential_velocity || !setup.inlet.profile.tangential_velocity.empty()) {
    refuse("inlet.tangential_velocity", "inlet.flow_angle in place of this");
  }
}

double inlet_angle(const InletInput& inlet, double span) {
  Polyline angles;
  for (std::size_t n = 0; n < inlet.profile.flow_angle.size(); ++n) {
    angles.push_back({inlet.profile.span[n], inlet.profile.flow_angle[n]});
  }
  return angles.empty() ? inlet.flow_angle : ordinate(angles, span);
}

IterativeSolution solve_system(const PanelSystem& system, [[maybe_unused]] bool on_gpu) {
#ifdef BLADEROW_HAS_CUDA
  if (on_gpu) {
    cuda::DenseProduct matrix(system.matrix, static_cast<int>(system.right.size()));
    return solve_gmres([&](auto vector, auto product) { matrix.multiply(vector, product); }, system.right,
                       tolerance);
  }
#endif
  return solve_gmres([&](auto vector, auto product) { dense_product(system.matrix, vector, product); },
                     system.right, tolerance);
}

/// Turns speeds, as multiples of the axial velocity, into pressures that meet the case's outlet condition.
class Bernoulli {
 public:
  /// `area` is that through which the case's mass flow passes.
  Bernoulli(const Case& setup, double exit_angle, double area)
      : gamma_(setup.gas.gamma),
        total_pressure_(setup.inlet.total_pressure),
        density_(total_pressure_ / (setup.gas.gas_constant * setup.inlet.total_temperature)) {
    const double value = setup.outlet.value;
    double exit_pressure = value;
    if (setup.outlet.kind == OutletInput::Kind::isentropic_mach) {
      exit_pressure = total_pressure_ * std::pow(1 + (gamma_ - 1) / 2 * value * value, gamma_ / (1 - gamma_));
    }
    axial_ = setup.outlet.kind == OutletInput::Kind::mass_flow
                 ? value / (density_ * area)
                 : std::sqrt(2 * (total_pressure_ - exit_pressure) / density_) * std::cos(exit_angle);
  }

  double mass_flux() const { return density_ * axial_; }
  double pressure(double speed) const { return total_pressure_ - density_ * std::pow(speed * axial_, 2) / 2; }
  /// Not a number where the pressure has fallen below zero.
  double mach(double speed) const {
    return std::sqrt(2 / (gamma_ - 1) * (std::pow(total_pressure_ / pressure(speed), 1 - 1 / gamma_) - 1));
  }
  FarField far_field(double angle) const {
    const double speed = 1 / std::cos(angle);
    return {angle / degree, speed * axial_, pressure(speed), mach(speed)};
  }

 private:
  double gamma_;
  double total_pressure_;
  double density_;
  double axial_ = 0;
};

/// Splits the surface at its least and greatest x, as the H-mesh does.
void add_surface(const PanelFlow& flow, const Section& given, const Bernoulli& bernoulli, double inlet_speed,
                 SurfaceDistribution& surface) {
  const auto [nose, tail] = std::ranges::minmax_element(flow.points, {}, &Vec2::x);
  const int count = static_cast<int>(flow.points.size());
  for (const int step : {1, count - 1}) {
    for (int n = static_cast<int>(nose - flow.points.begin());; n = (n + step) % count) {
      const auto [x, y] = flow.points[n];
      const double speed = flow.speeds[n];
      (step == 1 ? surface.upper : surface.lower)
          .push_back({x, (x - given.leading_x()) / given.axial_chord(), y, bernoulli.pressure(speed),
                      bernoulli.mach(speed), 1 - std::pow(speed / inlet_speed, 2)});
      if (n == tail - flow.points.begin()) break;
    }
  }
}

}  // namespace

PotentialResult solve_potential(const Case& setup, const PotentialOptions& options) {
  const Stopwatch watch;
  require_one_cascade(setup);
  const MeshPlan plan = plan_mesh(setup);
  const FlowPath& path = plan.blocks.front().path;
  const Section given = unrolled_section(plan.rows.front().given, path, options.span).section;
  const UnrolledSection meshed = unrolled_section(plan.rows.front().meshed, path, options.span);
  const double pitch = plan.blocks.front().frame.pitch * meshed.arm;
  const double angle = inlet_angle(setup.inlet, options.span);
  const PanelSystem system = assemble_panels(meshed.section, pitch, angle, options.panels);
  const IterativeSolution solution = solve_system(system, options.on_gpu);
  const PanelFlow flow = panel_flow(system, solution.values);

  const double span = path.span(given.leading_x());
  const double area = pitch * (span > 0 ? span : 1) * (path.annular ? setup.rows.front().blade_count : 1);
  const Bernoulli bernoulli(setup, flow.exit_angle, area);
  const double exit_cosine = std::cos(flow.exit_angle);
  PotentialResult result{.on_gpu = options.on_gpu,
                         .converged = solution.residual <= 100 * tolerance && std::isfinite(flow.exit_angle),
                         .panels = options.panels,
                         .iterations = solution.iterations,
                         .residual = solution.residual,
                         .total_pressure = setup.inlet.total_pressure,
                         .total_temperature = setup.inlet.total_temperature,
                         .inlet = bernoulli.far_field(angle),
                         .outlet = bernoulli.far_field(flow.exit_angle),
                         .mass_flow = bernoulli.mass_flux() * area,
                         .zweifel_coefficient = 2 * pitch / given.axial_chord() * exit_cosine * exit_cosine *
                                                std::abs(std::tan(flow.exit_angle) - std::tan(angle)),
                         .surface = {setup.rows.front().name, options.span},
                         .notes = plan.notes,
                         .warnings = setup.warnings};
  for (const double speed : flow.speeds) {
    result.peak_speed_ratio = std::max(result.peak_speed_ratio, std::abs(speed) * exit_cosine);
  }
  add_surface(flow, given, bernoulli, 1 / std::cos(angle), result.surface);

  result.warnings.insert(result.warnings.end(), plan.blade_warnings.begin(), plan.blade_warnings.end());
  if (!(result.inlet.mach < 0.3 && result.outlet.mach < 0.3)) {
    result.warnings.emplace_back(
        "The panel method is incompressible, and this case is above Mach 0.3: the angles and "
        "pressure coefficients are those of the same blades at low speed.");
  }
  if (path.annular) {
    result.warnings.emplace_back(
        "The section is unrolled and solved as a linear cascade, with no change of radius or span.");
  }
  result.seconds = watch.seconds();
  return result;
}

WrittenResults write_potential(const Case& setup, const PotentialResult& result,
                               const std::filesystem::path& folder) {
  StagedFiles staged(folder);
  write_file(staged.add(result_file::surface), {surface_csv({result.surface})});
  write_file(staged.add(result_file::summary), {potential_summary_json(setup.name, result)});
  WrittenResults written{.files = staged.names()};
  if (const std::filesystem::path kept = commit_estimate(staged); !kept.empty()) {
    written.notes.push_back("The converged result that was here is now in " + kept.string());
  }
  return written;
}

}  // namespace bladerow
