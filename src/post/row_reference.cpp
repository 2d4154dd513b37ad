#include "src/post/row_reference.hpp"

namespace bladerow {

RowReference::RowReference(const Solution& solution, std::size_t row, const Solution& ends)
    : solution_(solution), row_(row), machine_moves_(any_row_moves(solution.mesh)) {
  for (int k = 0; k < solution.mesh[row].shape.nk; ++k) inlet_lines_.push_back(average_line(ends, row, 0, k));
  const std::size_t exit_row = machine_moves_ ? row : solution.mesh.size() - 1;
  const PlaneAverage outlet = average_plane(ends, exit_row, ends.mesh[exit_row].shape.ni - 1);
  exit_pressure_ = outlet.figures.static_pressure;
  ideal_total_pressure_ = solution.setup.inlet.total_pressure;
  if (machine_moves_) {
    const PlaneAverage inlet = average_plane(ends, row, 0);
    inlet_entropy_ = inlet.entropy;
    ideal_total_pressure_ = ideal_exit_total_pressure(inlet, outlet);
  }
}

const PlaneAverage& RowReference::inlet_line(std::size_t node) const {
  return inlet_lines_[node / solution_.mesh[row_].shape.index(0, 0, 1)];
}

double RowReference::isentropic_mach(std::size_t node) const {
  const Block& block = solution_.mesh[row_];
  const PlaneAverage& inlet = inlet_line(node);
  const NodeState state = node_state(solution_, row_, node);
  const double heating = centrifugal_temperature(block, block.points[node], state.specific_heat());
  const double gain =
      std::pow(1 + heating / inlet.rotary_temperature, state.gas.gamma / (state.gas.gamma - 1));
  return bladerow::isentropic_mach(state.gas, gain * inlet.rotary_pressure, state.pressure);
}

double RowReference::pressure_coefficient(std::size_t node) const {
  const MeanState& inlet = inlet_line(node).figures.relative;
  return (node_state(solution_, row_, node).pressure - inlet.static_pressure) /
         (inlet.total_pressure - inlet.static_pressure);
}

double RowReference::loss_from_total_pressure(double total_pressure) const {
  return (ideal_total_pressure_ - total_pressure) / (ideal_total_pressure_ - exit_pressure_);
}

double RowReference::loss_from_entropy(double entropy) const {
  const double kept = std::exp((inlet_entropy_ - entropy) / solution_.setup.gas.gas_constant);
  return loss_from_total_pressure(kept * ideal_total_pressure_);
}

double RowReference::loss_coefficient(std::size_t node) const {
  const NodeState state = node_state(solution_, row_, node);
  return machine_moves_ ? loss_from_entropy(entropy_rise(solution_.setup.inlet, state))
                        : loss_from_total_pressure(state.total_pressure());
}

double RowReference::loss_coefficient(const PlaneAverage& average) const {
  return machine_moves_ ? loss_from_entropy(average.entropy)
                        : loss_from_total_pressure(average.figures.total_pressure);
}

}  // namespace bladerow
