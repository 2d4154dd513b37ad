#pragma once

#include <vector>

#include "bc/outlet.hpp"
#include "io/solution.hpp"
#include "src/solver/levels.hpp"

namespace bladerow {

/// The case's outlet condition, in the solver's variables.
OutletRule outlet_rule(const Case& setup, const RowMesh& first_row, const Block& last_row);

/// A loss-free one-dimensional estimate along a few streamtubes, which leave each row along its mesh.
class FirstGuess {
 public:
  /// What a tube has at the inlet and the outlet of a row. Enthalpy is absolute, and 1 / (gamma - 1) at rest.
  struct Crossing {
    double enthalpy[2]{};
    double angle[2]{};  ///< in the row's frame
    double speed[2]{};  ///< likewise
    double rothalpy = 0;
    double mach = 0;  ///< the larger of the two, in the row's frame

    // What a bent passage needs, where the flow changes with the radius outside the blade too.
    double flow = 0;         ///< per radian, if the whole plane were like this tube
    double moment[2]{};      ///< radius times absolute swirl
    double edge_angle[2]{};  ///< at the blade's own edges, in the row's frame
    double edge_speed[2]{};
    std::array<double, 2> kept{1, 1};  ///< the pressure over that with no loss
  };

  FirstGuess(const Case& setup, const std::vector<RowMesh>& rows);

  /// The solver's variables on a slab of a row.
  BlockFlow flow(std::size_t row, const Block& slab) const;

  const Crossing& mid_span(std::size_t row) const { return tubes_[tubes_.size() / 2][row]; }
  /// The true chord at mid-span; the length of an empty passage.
  double chord(std::size_t row) const { return chords_[row]; }
  double largest_mach() const;
  /// Exit over inlet speed at mid-span, in the row's frame.
  double speed_ratio(std::size_t row) const;
  /// Static over total pressure at mid-span.
  double inlet_pressure_ratio() const;
  /// In SI, and quoted as in the results.
  double mass_flow() const { return mass_flow_; }
  /// At the hub of the outlet, over the inlet's total pressure.
  double back_pressure_ratio() const;
  /// Whether the rows put work into the flow at mid-span.
  bool compresses() const { return compresses_; }

 private:
  double gamma_;
  double speed_;
  std::vector<std::vector<Crossing>> tubes_;  ///< evenly spread from hub to casing; for each, the rows
  std::vector<Vec2> blade_x_;                 ///< where each row's blade starts and ends, at mid-span
  std::vector<double> chords_;
  double mass_flow_ = 0;
  bool compresses_ = false;
};

}  // namespace bladerow
