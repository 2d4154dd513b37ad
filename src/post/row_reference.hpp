#pragma once

#include <vector>

#include "src/post/averages.hpp"

namespace bladerow {

/// The states against which a row's local coefficients are measured, and those coefficients at its nodes.
class RowReference {
 public:
  /// `ends` has the rows' inlet and outlet planes, if `solution` is only a part that lacks them.
  RowReference(const Solution& solution, std::size_t row, const Solution& ends);
  RowReference(const Solution& solution, std::size_t row) : RowReference(solution, row, solution) {}

  /// From the row's inlet total pressure on the node's spanwise mesh line, in the row's frame, carried to the
  /// node's radius without loss.
  double isentropic_mach(std::size_t node) const;

  /// (p - p1) / (p01 - p1), with the inlet state on the node's spanwise mesh line, in the row's frame.
  double pressure_coefficient(std::size_t node) const;

  /// (p01 - p0) / (p01 - p2) with the free-stream p01. Where a row moves, total pressure also changes with
  /// work, so the loss is that of the entropy gained since the row's inlet, over the row's own exit head.
  double loss_coefficient(std::size_t node) const;

  /// The same for the mass average of some of the flow.
  double loss_coefficient(const PlaneAverage& average) const;

 private:
  const PlaneAverage& inlet_line(std::size_t node) const;
  double loss_from_entropy(double entropy) const;
  double loss_from_total_pressure(double total_pressure) const;

  const Solution& solution_;
  std::size_t row_;
  bool machine_moves_;
  std::vector<PlaneAverage> inlet_lines_;
  double inlet_entropy_ = 0;
  double ideal_total_pressure_ = 0;
  double exit_pressure_ = 0;
};

}  // namespace bladerow
