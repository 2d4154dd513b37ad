#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "io/node_values.hpp"
#include "io/solution.hpp"

namespace bladerow {

/// Where vortex fields and isosurfaces are computed. The two give the same answer.
enum class Processor { cpu, gpu };

struct FieldInfo {
  std::string_view name;   ///< as a user types it
  std::string_view label;  ///< for an axis or a colour bar
  std::string_view units;  ///< empty for a pure number
  bool viscous = false;    ///< whether only viscous flow has it
};

/// density, pressure, temperature, total_pressure, total_temperature, entropy, mach, speed, flow_angle,
/// velocity_x, velocity_y, velocity_z, tangential_velocity, spanwise_velocity; in the row's frame,
/// relative_mach, relative_speed, relative_flow_angle, relative_total_pressure, relative_velocity_x, _y and
/// _z, isentropic_mach, pressure_coefficient, loss_coefficient; and from gradients, vorticity, vorticity_x,
/// _y and _z, streamwise_vorticity, q_criterion, lambda2, pressure_laplacian, density_gradient. Viscous flow
/// adds eddy_viscosity, eddy_viscosity_ratio, wall_shear and y_plus.
std::span<const FieldInfo> known_fields();

/// Throws InputError, listing the names, if there is no such field.
const FieldInfo& field_info(std::string_view name);

/// Throws likewise, and also if the field is one that inviscid flow lacks.
void require_field(std::string_view name, bool viscous);

/// A solution's named fields. Those from gradients are computed when first asked for, and kept.
/// The solution must outlive this, and this its views. Several threads may use it at once.
class FlowFields {
 public:
  /// For a solution that is only a slab of each row, `ends` has the rows' inlet and outlet planes.
  explicit FlowFields(const Solution& solution, Processor processor = Processor::cpu,
                      const Solution* ends = nullptr);
  ~FlowFields();
  FlowFields(const FlowFields&) = delete;
  FlowFields& operator=(const FlowFields&) = delete;

  const Solution& solution() const { return solution_; }
  Processor processor() const { return processor_; }

  /// Evaluates nodes only as they are asked for, which suits cuts. Throws as require_field does.
  NodeValues view(std::size_t row, std::string_view name) const;

  /// The field at every node of the row.
  std::vector<double> values(std::size_t row, std::string_view name) const;

 private:
  struct RowData;
  const Solution& solution_;
  const Solution& ends_;
  Processor processor_;
  std::vector<std::unique_ptr<RowData>> rows_;
};

}  // namespace bladerow
