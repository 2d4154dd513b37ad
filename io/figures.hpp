#pragma once

#include <limits>
#include <string>
#include <vector>

// What a designer reads off a solution, as plain data. SI units, with angles in degrees.
namespace bladerow {

/// The value of a figure that does not apply. It is null in JSON and an empty cell in CSV.
inline constexpr double no_figure = std::numeric_limits<double>::quiet_NaN();

/// One state that stands for a plane or a pitchwise line, in one frame.
struct MeanState {
  double total_pressure = no_figure;
  double total_temperature = no_figure;
  double static_pressure = no_figure;
  double static_temperature = no_figure;
  double mach = no_figure;
  double flow_angle = no_figure;
  double velocity = no_figure;  ///< the size of the mean velocity vector
  double tangential_velocity = no_figure;
};

/// The inherited state is absolute. Its static pressure is area-averaged and the rest is mass-averaged.
struct PlaneFigures : MeanState {
  double mass_flow = no_figure;  ///< per passage (and metre of span in 2D), or for the whole annulus
  MeanState relative;            ///< the same in the row's frame
  /// The uniform state with the same mass, momentum and energy fluxes. An annulus is mixed at each radius.
  MeanState mixed_out;
  MeanState relative_mixed_out;
  double reverse_flow_area = 0;  ///< fraction of the area through which the flow runs upstream
};

/// A row of surface.csv. In an annulus y is r theta.
struct SurfacePoint {
  double x = 0;
  double x_over_cx = 0;  ///< in the main blade's axial or meridional chord
  double y = 0;
  double pressure = 0;
  double isentropic_mach = 0;
  double pressure_coefficient = 0;  ///< (p - p1) / (p01 - p1), in the row's frame at this span

  // Viscous flow only.
  double wall_shear = no_figure;  ///< negative against the outer flow, which runs from the stagnation point
  double y_plus = no_figure;
  double momentum_thickness = no_figure;
  double shape_factor = no_figure;
  double eddy_ratio = no_figure;  ///< the highest eddy viscosity in the layer, over the gas's own

  double along = 0;           ///< as Block::along
  double radius = no_figure;  ///< only in a bent passage, where x alone does not place a point
};

/// Both sides of one blade at one span, each from the leading edge to the trailing edge.
struct SurfaceDistribution {
  std::string row;
  double span = 0.5;
  std::vector<SurfacePoint> upper;
  std::vector<SurfacePoint> lower;
  int splitter = 0;  ///< 0 for the main blade, and then counted across the passage
};

/// What happens to the boundary layer on one side of a blade, at mid-span.
struct LayerFigures {
  double transition_x_over_cx = no_figure;
  double separation_x_over_cx = no_figure;
  double separated_fraction = no_figure;  ///< of the side's length, up to the trailing edge as given
};

/// The first nodes' y+ over some walls. On a blade the nose and any cusp are left out.
struct WallResolution {
  double mean = no_figure;  ///< by area
  double max = no_figure;
  double area_over_limit = no_figure;  ///< the fraction that is above ViscousFigures::y_plus_limit
};

/// What a row has only in viscous flow.
struct ViscousFigures {
  double reynolds = no_figure;
  double dynamic_pressure = no_figure;  ///< of the state on which the Reynolds number is taken
  LayerFigures upper;
  LayerFigures lower;
  double stalled_span_fraction = no_figure;
  double y_plus_limit = no_figure;
  WallResolution blade;
  WallResolution endwalls;
  double axial_friction = no_figure;  ///< friction's part of the row's axial_force
  double tangential_friction = no_figure;
  double endwall_power = no_figure;           ///< the part of the row's power that comes from moving endwalls
  std::vector<SurfaceDistribution> surfaces;  ///< the row's part of surface.csv
};

/// Losses are in the row's own frame. Blade figures are at mid-span, and absent with no blade.
struct RowFigures {
  std::string name;
  bool moving = false;
  PlaneFigures inlet;
  PlaneFigures outlet;

  double loss_coefficient = no_figure;
  double compressor_loss_coefficient = no_figure;
  double mixed_out_loss_coefficient = no_figure;
  double mixed_out_compressor_loss_coefficient = no_figure;
  double total_pressure_ratio = no_figure;
  double total_temperature_ratio = no_figure;
  double static_pressure_ratio = no_figure;
  double turning = no_figure;    ///< exit minus inlet flow angle
  double incidence = no_figure;  ///< positive where it adds to the turning
  double deviation = no_figure;  ///< positive where the flow turns less than the metal

  double axial_force = no_figure;  ///< of the flow on one blade; per metre of span in 2D
  double tangential_force = no_figure;
  double torque = no_figure;  ///< about +x, on all an annular row's blades and what turns with them
  double zweifel_coefficient = no_figure;
  double axial_chord = no_figure;
  double chord = no_figure;
  double pitch = no_figure;  ///< m, in an annulus too
  double throat = no_figure;
  double throat_area = no_figure;  ///< for as many passages as mass_flow
  std::string suction_side;        ///< "upper" or "lower"; empty with no blade
  double peak_isentropic_mach = no_figure;
  double peak_x_over_cx = no_figure;
  double surface_diffusion = no_figure;  ///< 1 - exit speed / peak surface speed, both isentropic
  bool chokes_on_cusp = false;           ///< supersonic there, though the exit is well short of that
  double diffusion_factor = no_figure;   ///< Lieblein's
  double de_haller_number = no_figure;
  double pressure_recovery =
      no_figure;  ///< (p2 - p1) / (p01 - p1), of a row at rest that raises the pressure

  // Impellers only: rotors that the flow leaves at a greater radius.
  double slip_factor = no_figure;
  double vaneless_recovery =
      no_figure;  ///< the absolute pressure recovery from the trailing edge to the outlet

  ViscousFigures viscous;

  // Moving rows only; but a row at rest has both powers if an endwall moves beside it.
  double power = no_figure;  ///< from the forces on all moving walls, positive into the flow
  double power_from_enthalpy = no_figure;
  double isentropic_efficiency = no_figure;
  double rothalpy_change = no_figure;  ///< outlet minus inlet, over the inlet total enthalpy
  double reaction = no_figure;         ///< the row's change in static enthalpy over that in total enthalpy
  double flow_coefficient = no_figure;
  double loading_coefficient = no_figure;

  /// Whether the compressor coefficients are the ones that count.
  bool pressure_rises() const { return static_pressure_ratio > 1; }
};

/// Downstream minus upstream flux. Momenta are over the size of the upstream momentum flux, pressure
/// included.
struct MixingPlaneFigures {
  double mass_mismatch = no_figure;
  double axial_momentum_mismatch = no_figure;
  double tangential_momentum_mismatch = no_figure;  ///< angular momentum in an annulus
  double spanwise_momentum_mismatch = no_figure;
  double energy_mismatch = no_figure;
};

/// The flow on a traverse or on a part of it, and its change from the inlet as a whole.
struct TraverseState : PlaneFigures {
  double total_pressure_ratio = no_figure;
  double total_temperature_ratio = no_figure;
  double isentropic_efficiency = no_figure;  ///< only behind a moving row, or in one
  double loss_coefficient = no_figure;       ///< as the field of that name
};

/// A node in 2D, and the averages along a pitchwise line in 3D. Its mass_flow is its share.
struct TraversePoint : TraverseState {
  double fraction = 0;  ///< of the pitch in 2D, else of the span
  double x = 0;
  double across = 0;  ///< y in 2D, else z or r
};

struct TraverseFigures : TraverseState {
  std::string name;
  std::size_t row = 0;
  std::vector<TraversePoint> points;
};

/// A rotor and the rows at rest that work with it.
struct StageFigures {
  std::vector<std::string> rows;
  double total_pressure_ratio = no_figure;
  double total_temperature_ratio = no_figure;
  double isentropic_efficiency = no_figure;
  double total_to_static_efficiency = no_figure;
  double power = no_figure;
  double reaction = no_figure;  ///< the rotor's
};

/// In a linear or 2D stage, the overall mass flows and powers are for one passage of the first row.
struct Figures {
  PlaneFigures inlet;
  PlaneFigures outlet;
  double mass_imbalance = no_figure;
  double total_pressure_ratio = no_figure;
  double total_temperature_ratio = no_figure;

  /// The outlet's static pressure as the case sets it: the mean at the hub in an annulus, else over the area.
  double back_pressure = no_figure;
  double requested_back_pressure = no_figure;  ///< absent with a mass-flow target

  // Only when no row moves.
  double exit_isentropic_mach = no_figure;
  double loss_coefficient = no_figure;
  double compressor_loss_coefficient = no_figure;
  double mixed_out_loss_coefficient = no_figure;
  double mixed_out_compressor_loss_coefficient = no_figure;

  // Only when a row moves.
  double power = no_figure;
  double power_from_enthalpy = no_figure;
  double isentropic_efficiency = no_figure;  ///< total to total
  double total_to_static_efficiency = no_figure;

  std::vector<RowFigures> rows;
  std::vector<MixingPlaneFigures> mixing_planes;  ///< one fewer than the rows
  std::vector<TraverseFigures> traverses;
  std::vector<StageFigures> stages;  ///< one for each moving row

  /// The case's, the run's, and those that the figures raise, each once.
  std::vector<std::string> warnings;

  bool pressure_rises() const { return outlet.static_pressure > inlet.static_pressure; }
};

/// The averages along one pitchwise line. Its mass_flow is that line's share.
struct SpanPoint : PlaneFigures {
  double span = 0;
  double loss_coefficient = no_figure;  ///< as the field of that name
};

}  // namespace bladerow
