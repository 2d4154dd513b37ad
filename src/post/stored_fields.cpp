#include "src/post/stored_fields.hpp"

#include "io/cgns/format.hpp"
#include "src/post/averages.hpp"

namespace bladerow {
namespace {

/// These are read back, so they keep every bit.
void add_viscous_arrays(const NodeArrays& arrays, std::vector<StoredField>& list) {
  namespace units = cgns::units;
  const auto held = [&](const char* name) -> NodeValues {
    return [values = arrays.at(name).data()](std::size_t node) { return values[node]; };
  };
  const auto scalar = [&](const char* name, const cgns::Exponents& exponents) {
    if (arrays.contains(name)) list.push_back({{name, exponents}, {held(name)}});
  };
  const auto& [along_x, along_y, along_z] = viscous_array::wall_stress;
  list.push_back({{"SkinFriction", units::pressure}, {held(along_x), held(along_y), held(along_z)}});
  scalar(viscous_array::y_plus, units::none);
  scalar(viscous_array::eddy_viscosity, units::viscosity);
  scalar(viscous_array::turbulence, units::kinematic_viscosity);
}

}  // namespace

StoredField coordinates(const Block& block) {
  const auto part = [&](double Vec3::*axis) -> NodeValues {
    return [axis, points = block.points.data()](std::size_t node) { return points[node].*axis; };
  };
  return {{"Coordinate", cgns::units::length}, {part(&Vec3::x), part(&Vec3::y), part(&Vec3::z)}};
}

std::vector<StoredField> stored_fields(const FlowFields& fields, std::size_t row, FieldSet set) {
  namespace units = cgns::units;
  constexpr bool single = true;
  const Solution& solution = fields.solution();
  std::vector<StoredField> list = {coordinates(solution.mesh[row])};
  const auto scalar = [&](const char* field, const cgns::FieldFormat& format) {
    list.push_back({format, {fields.view(row, field)}});
  };
  const auto vector = [&](const std::string& field, const cgns::FieldFormat& format) {
    list.push_back(
        {format,
         {fields.view(row, field + "_x"), fields.view(row, field + "_y"), fields.view(row, field + "_z")}});
  };
  const auto conserved = [&](std::size_t variable) -> NodeValues {
    return [values = solution.flow[row][variable].data()](std::size_t node) { return values[node]; };
  };
  vector("velocity", {"Velocity", units::velocity});  // ParaView makes the first vector the active one
  list.push_back({{cgns::conserved_names[0], units::density}, {conserved(0)}});
  list.push_back({{"Momentum", units::momentum}, {conserved(1), conserved(2), conserved(3)}});
  list.push_back({{cgns::conserved_names[4], units::pressure}, {conserved(4)}});
  scalar("pressure", {"Pressure", units::pressure});
  scalar("mach", {"Mach", units::none});
  if (!solution.extra.empty()) add_viscous_arrays(solution.extra[row], list);
  if (set == FieldSet::basic) return list;

  scalar("temperature", {"Temperature", units::temperature});
  scalar("total_pressure", {"PressureStagnation", units::pressure});
  scalar("total_temperature", {"TemperatureStagnation", units::temperature});
  if (any_row_moves(solution.mesh)) {  // in every row, so that ParaView can colour them all alike
    vector("relative_velocity", {"RotatingVelocity", units::velocity});
    scalar("relative_mach", {"RotatingMach", units::none});
    scalar("relative_total_pressure", {"RotatingPressureStagnation", units::pressure});
  }
  scalar("pressure_coefficient", {"CoefPressure", units::none, single});
  scalar("isentropic_mach", {"MachIsentropic", units::none, single});
  scalar("loss_coefficient", {"LossCoefficient", units::none, single});
  if (solution.mesh[row].two_dimensional()) {
    scalar("vorticity", {"VorticityMagnitude", units::rate, single});
  } else {
    vector("vorticity", {"Vorticity", units::rate, single});
  }
  scalar("q_criterion", {"QCriterion", units::rate_squared, single});
  scalar("lambda2", {"Lambda2", units::rate_squared, single});
  scalar("pressure_laplacian", {"PressureLaplacian", units::pressure_laplacian, single});
  return list;
}

}  // namespace bladerow
