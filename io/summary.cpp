#include "io/summary.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "io/status_name.hpp"

namespace bladerow {
namespace {

using Json = nlohmann::ordered_json;

constexpr int summary_format = 1;

/// Those that are not finite come out as null.
void add(Json& object, const Json& numbers) { object.update(numbers); }

void add_state(Json& object, const MeanState& state) {
  add(object, {{"total_pressure", state.total_pressure},
               {"total_temperature", state.total_temperature},
               {"static_pressure", state.static_pressure},
               {"static_temperature", state.static_temperature},
               {"mach", state.mach},
               {"flow_angle", state.flow_angle},
               {"velocity", state.velocity},
               {"tangential_velocity", state.tangential_velocity}});
}

Json plane_json(const PlaneFigures& plane, bool moving) {
  Json object = {{"mass_flow", plane.mass_flow}};
  add_state(object, plane);
  add(object, {{"reverse_flow_area", plane.reverse_flow_area}});
  add_state(object["mixed_out"], plane.mixed_out);
  if (moving) {
    add_state(object["relative"], plane.relative);
    add_state(object["relative_mixed_out"], plane.relative_mixed_out);
  }
  return object;
}

/// What a row and the whole machine both have.
template <class Source>
void add_performance(Json& object, const Source& source) {
  add(object, {{"loss_coefficient", source.loss_coefficient},
               {"compressor_loss_coefficient", source.compressor_loss_coefficient},
               {"mixed_out_loss_coefficient", source.mixed_out_loss_coefficient},
               {"mixed_out_compressor_loss_coefficient", source.mixed_out_compressor_loss_coefficient},
               {"total_pressure_ratio", source.total_pressure_ratio},
               {"total_temperature_ratio", source.total_temperature_ratio},
               {"power", source.power},
               {"power_from_enthalpy", source.power_from_enthalpy},
               {"isentropic_efficiency", source.isentropic_efficiency}});
}

void add_viscous(Json& object, const ViscousFigures& viscous) {
  const auto sides = [&](double LayerFigures::*figure) {
    return Json({{"upper", viscous.upper.*figure}, {"lower", viscous.lower.*figure}});
  };
  const auto walls = [](const WallResolution& y_plus) {
    return Json({{"mean", y_plus.mean}, {"max", y_plus.max}, {"area_over_limit", y_plus.area_over_limit}});
  };
  add(object, {{"reynolds", viscous.reynolds},
               {"dynamic_pressure", viscous.dynamic_pressure},
               {"transition_x_over_cx", sides(&LayerFigures::transition_x_over_cx)},
               {"separation_x_over_cx", sides(&LayerFigures::separation_x_over_cx)},
               {"separated_fraction", sides(&LayerFigures::separated_fraction)},
               {"stalled_span_fraction", viscous.stalled_span_fraction},
               {"y_plus", Json({{"limit", viscous.y_plus_limit},
                                {"blade", walls(viscous.blade)},
                                {"endwalls", walls(viscous.endwalls)}})},
               {"axial_friction", viscous.axial_friction},
               {"tangential_friction", viscous.tangential_friction},
               {"endwall_power", viscous.endwall_power}});
}

Json row_json(const RowFigures& row, const Shape& shape) {
  Json object;
  object["name"] = row.name;
  object["moving"] = row.moving;
  object["nodes"] =
      shape.nk == 1 ? std::vector{shape.ni, shape.nj} : std::vector{shape.ni, shape.nj, shape.nk};
  object["inlet"] = plane_json(row.inlet, row.moving);
  object["outlet"] = plane_json(row.outlet, row.moving);
  add_performance(object, row);
  add(object, {{"rothalpy_change", row.rothalpy_change},
               {"reaction", row.reaction},
               {"flow_coefficient", row.flow_coefficient},
               {"loading_coefficient", row.loading_coefficient},
               {"static_pressure_ratio", row.static_pressure_ratio},
               {"turning", row.turning},
               {"incidence", row.incidence},
               {"deviation", row.deviation},
               {"axial_force", row.axial_force},
               {"tangential_force", row.tangential_force},
               {"torque", row.torque},
               {"zweifel_coefficient", row.zweifel_coefficient},
               {"axial_chord", row.axial_chord},
               {"chord", row.chord},
               {"pitch", row.pitch},
               {"throat", row.throat},
               {"throat_area", row.throat_area},
               {"peak_isentropic_mach", row.peak_isentropic_mach},
               {"peak_x_over_cx", row.peak_x_over_cx},
               {"surface_diffusion", row.surface_diffusion},
               {"diffusion_factor", row.diffusion_factor},
               {"de_haller_number", row.de_haller_number},
               {"pressure_recovery", row.pressure_recovery},
               {"slip_factor", row.slip_factor},
               {"vaneless_recovery", row.vaneless_recovery}});
  object["suction_side"] = row.suction_side.empty() ? Json() : Json(row.suction_side);
  add_viscous(object, row.viscous);
  return object;
}

Json run_json(const Solution& solution, double total_seconds) {
  const RunRecord& record = solution.record;
  std::size_t nodes = 0;
  for (const Block& block : solution.mesh) nodes += block.shape.nodes();
  Json object;
  object["format"] = summary_format;
  object["name"] = solution.setup.name;
  object["status"] = status_name(record.status);
  if (!record.message.empty()) object["message"] = record.message;
  object["version"] = BLADEROW_VERSION;
  object["backend"] = record.backend;
  object["device"] = record.device;
  object["precision"] = record.precision;
  object["scheme"] = solution.setup.solver.scheme == Scheme::classic ? "classic" : "accurate";
  object["flow"] = flow_name(solution.setup.flow);
  object["nodes"] = nodes;
  object["steps"] = record.steps;
  object["work_units"] = record.work_units;
  object["seconds"] = Json({{"total", total_seconds}, {"solve", record.solve_seconds}});
  return object;
}

void add_traverses(Json& summary, const Figures& figures) {
  for (const TraverseFigures& traverse : figures.traverses) {
    Json& object = summary["traverses"][traverse.name];
    object = plane_json(traverse, figures.rows[traverse.row].moving || figures.rows.back().moving);
    add(object, {{"total_pressure_ratio", traverse.total_pressure_ratio},
                 {"total_temperature_ratio", traverse.total_temperature_ratio},
                 {"isentropic_efficiency", traverse.isentropic_efficiency}});
  }
}

const char* mass_flow_basis(const Block& block) {
  if (block.annular) return "whole annulus";
  return block.two_dimensional() ? "per passage and metre of span" : "per passage";
}

}  // namespace

const char* flow_name(Flow flow) {
  constexpr std::array names = {"euler", "laminar", "turbulent", "transitional"};
  return names.at(static_cast<std::size_t>(flow));
}

std::string summary_json(const Solution& solution, const Figures& figures, double total_seconds) {
  Json summary = run_json(solution, total_seconds);
  summary["mass_flow_basis"] = mass_flow_basis(solution.mesh.front());
  summary["inlet"] = plane_json(figures.inlet, figures.rows.front().moving);
  summary["outlet"] = plane_json(figures.outlet, figures.rows.back().moving);
  add(summary, {{"mass_imbalance", figures.mass_imbalance}});
  add_performance(summary, figures);
  add(summary, {{"total_to_static_efficiency", figures.total_to_static_efficiency},
                {"back_pressure", figures.back_pressure},
                {"requested_back_pressure", figures.requested_back_pressure},
                {"exit_isentropic_mach", figures.exit_isentropic_mach}});

  for (std::size_t row = 0; row < figures.rows.size(); ++row) {
    summary["rows"].push_back(row_json(figures.rows[row], solution.mesh[row].shape));
  }
  summary["mixing_planes"] = Json::array();
  for (const MixingPlaneFigures& plane : figures.mixing_planes) {
    summary["mixing_planes"].push_back(
        Json({{"mass_mismatch", plane.mass_mismatch},
              {"axial_momentum_mismatch", plane.axial_momentum_mismatch},
              {"tangential_momentum_mismatch", plane.tangential_momentum_mismatch},
              {"spanwise_momentum_mismatch", plane.spanwise_momentum_mismatch},
              {"energy_mismatch", plane.energy_mismatch}}));
  }
  summary["stages"] = Json::array();
  for (const StageFigures& stage : figures.stages) {
    summary["stages"].push_back(Json({{"rows", stage.rows},
                                      {"total_pressure_ratio", stage.total_pressure_ratio},
                                      {"total_temperature_ratio", stage.total_temperature_ratio},
                                      {"isentropic_efficiency", stage.isentropic_efficiency},
                                      {"total_to_static_efficiency", stage.total_to_static_efficiency},
                                      {"power", stage.power},
                                      {"reaction", stage.reaction}}));
  }
  add_traverses(summary, figures);
  for (const Oscillation& moved : solution.record.oscillations) {
    summary["oscillations"][moved.figure] = Json({{"mean", moved.mean}, {"amplitude", moved.amplitude}});
  }
  summary["settings"] = solution.record.settings;
  summary["warnings"] = figures.warnings;
  return summary.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string potential_summary_json(const std::string& name, const PotentialResult& result) {
  const auto plane = [&](const FarField& far) {
    return Json{{"mass_flow", result.mass_flow},
                {"total_pressure", result.total_pressure},
                {"total_temperature", result.total_temperature},
                {"static_pressure", far.static_pressure},
                {"mach", far.mach},
                {"flow_angle", far.flow_angle},
                {"velocity", far.speed}};
  };
  const Json row = {{"name", result.surface.row},
                    {"span", result.surface.span},
                    {"zweifel_coefficient", result.zweifel_coefficient},
                    {"peak_speed_ratio", result.peak_speed_ratio}};
  const Json summary = {{"format", 1},
                        {"name", name},
                        {"status", result.converged ? "converged" : "not_converged"},
                        {"method", "potential"},
                        {"version", BLADEROW_VERSION},
                        {"backend", result.on_gpu ? "cuda" : "cpu"},
                        {"precision", "double"},
                        {"panels", result.panels},
                        {"iterations", result.iterations},
                        {"residual", result.residual},
                        {"seconds", Json{{"total", result.seconds}}},
                        {"inlet", plane(result.inlet)},
                        {"outlet", plane(result.outlet)},
                        {"mass_imbalance", 0},
                        {"loss_coefficient", 0},
                        {"total_pressure_ratio", 1},
                        {"rows", Json::array({row})},
                        {"warnings", result.warnings}};
  return summary.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string traverses_json(const Figures& figures) {
  Json summary = {{"format", summary_format}};
  add_traverses(summary, figures);
  return summary.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::vector<std::string> read_traverse_names(const std::filesystem::path& file) {
  std::vector<std::string> names;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return names;
  std::ifstream in(file);
  const Json summary = Json::parse(in, nullptr, false);
  if (!summary.contains("traverses")) return names;
  for (const auto& item : summary["traverses"].items()) names.push_back(item.key());
  return names;
}

std::optional<Status> read_summary_status(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return std::nullopt;
  std::ifstream in(file);
  const Json summary = Json::parse(in, nullptr, false);
  const auto status = summary.find("status");
  if (status == summary.end() || !status->is_string() || summary.contains("method")) return std::nullopt;
  return status_named(status->get<std::string>());
}

}  // namespace bladerow
