#include "io/potential_summary.hpp"

#include <nlohmann/json.hpp>

namespace bladerow {

std::string potential_summary_json(const std::string& name, const PotentialResult& result) {
  using Json = nlohmann::ordered_json;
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

}  // namespace bladerow
