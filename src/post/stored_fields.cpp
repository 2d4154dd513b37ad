#include "src/post/stored_fields.hpp"

#include "src/post/averages.hpp"

namespace bladerow {

void write_row(cgns::Writer& writer, const FlowFields& fields, std::size_t row, FieldSet set) {
  namespace units = cgns::units;
  constexpr bool single = true;
  const Solution& solution = fields.solution();
  const cgns::Slab slab = writer.whole(row);
  const auto scalar = [&](const char* field, const cgns::FieldFormat& format) {
    writer.write_scalar(slab, format, fields.view(row, field));
  };
  const auto vector = [&](const std::string& field, const cgns::FieldFormat& format) {
    writer.write_vector(
        slab, format,
        {fields.view(row, field + "_x"), fields.view(row, field + "_y"), fields.view(row, field + "_z")});
  };
  writer.write_points(slab, solution.mesh[row].points);
  vector("velocity", {"Velocity", units::velocity});  // ParaView makes the first vector the active one
  writer.write_conserved(slab, solution.flow[row]);
  scalar("pressure", {"Pressure", units::pressure});
  scalar("mach", {"Mach", units::none});
  if (set == FieldSet::basic) return;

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
}

void write_flow_file(const std::filesystem::path& file, const FlowFields& fields, cgns::Content content,
                     FieldSet set, int passages) {
  const Solution& solution = fields.solution();
  cgns::Writer writer(file, solution.setup, solution.mesh, content, passages);
  if (content == cgns::Content::solution) {
    writer.write_record(solution.record);
    for (const auto& [name, values] : solution.restart) writer.write_restart(name, values.size(), 0, values);
  }
  for (std::size_t row = 0; row < solution.mesh.size(); ++row) write_row(writer, fields, row, set);
  writer.close();
}

}  // namespace bladerow
