#pragma once

#include "io/case.hpp"
#include "io/figures.hpp"
#include "io/plot/html.hpp"
#include "io/plot/model.hpp"
#include "io/plot/plot.hpp"
#include "io/solution.hpp"
#include "src/post/fields.hpp"
#include "src/post/report/pictures.hpp"
#include "src/post/report/sheet.hpp"
#include "src/post/scene.hpp"

// The tables and plots from which the report and the single pictures are made.
namespace bladerow::report {

/// How the run ended, its warnings, and the few figures that are read first.
plot::Html verdict(const Solution& solution, const Figures& figures,
                   const std::vector<std::string>& more_warnings);

/// The inlet and outlet states, each row's figures, and the mixing planes' balances.
plot::Html figure_tables(const Solution& solution, const Figures& figures);

/// The machine, the work done and what the solver chose.
plot::Html run_table(const Solution& solution);

/// A row's isentropic Mach number and pressure coefficient along the blade, with any measured points. None
/// with no blade.
std::vector<plot::Plot> surface_plots(const Solution& solution, std::size_t row, bool suction_is_upper);

/// Skin friction, shape factor, momentum thickness and y+ along both sides. None in inviscid flow.
std::vector<plot::Plot> boundary_layer_plots(const Mesh& mesh, const RowFigures& row);

/// The loss across the pitch at mid-span, on a few planes behind a row's blade.
plot::Plot wake_plot(const FlowFields& fields, const Figures& figures, std::size_t row);

/// The mass-averaged loss, or in a machine the entropy, from the inlet to the outlet.
plot::Plot loss_growth_plot(const Solution& solution, const Figures& figures);

/// Pitchwise averages at a row's inlet and outlet against span.
std::vector<plot::Plot> span_plots(const Solution& solution, std::size_t row);

/// None with no history.
std::vector<plot::Plot> convergence_plots(const Solution& solution);

/// What a mass flow is quoted in, and for how much of the machine.
std::string mass_flow_unit(const Mesh& mesh);

/// Contours of a field, or "schlieren", on a cut. Throws InputError as field_png does.
plot::Plot field_plot(const FlowFields& fields, const std::string& field, const Cut& cut, Vec2 frame,
                      const PictureOptions& options = {});

/// The same on an axial sheet, with no title.
plot::Plot cross_plot(const FlowFields& fields, const std::string& field, std::size_t row, const Sheet& sheet,
                      int passages = 1);

/// The colours that suit a field with these values.
plot::ColourScale colour_scale(const std::string& field, const std::vector<plot::Patch>& patches);

/// Gives contour plots of one field the same colours.
void share_colour_scale(const std::string& field, std::vector<plot::Plot>& plots);

/// "name: " if the case has several rows, to start a title.
std::string row_prefix(const Case& setup, std::size_t row);

/// A row's inlet, and 35, 70 and 100 % of its axial chord.
struct LossPlane {
  std::string name;
  Sheet sheet;
};
std::vector<LossPlane> loss_planes(const Block& block);

/// The flow through an axial sheet, less a primary flow that has the same axial velocity.
///
/// The primary flow follows the spanwise mesh surfaces. Its direction at each fraction of the pitch is that
/// of the flow far from the endwalls: in a linear cascade, at mid-span, or at the far wall if only one has a
/// boundary layer; in an annulus, on a straight line through its values at 30 and 70 % span.
class SecondaryFlow {
 public:
  SecondaryFlow(const Solution& solution, std::size_t row, const Sheet& sheet);

  /// Pitchwise and spanwise parts in m/s, at fractions of the sheet's width and height.
  Vec2 at(double pitch, double span) const;

  std::string description() const;

 private:
  const Sheet& sheet_;
  std::vector<Vec3> velocities_;  ///< in the row's frame: axial, pitchwise, and across the mesh surface
  std::pair<double, double> reference_spans_;
};

/// Loss contours with secondary-flow vectors on each plane, all to the same scales.
std::vector<plot::Plot> loss_plane_plots(const FlowFields& fields, std::size_t row,
                                         const RowFigures& figures);

/// Rows of plots: the blade-to-blade mesh at mid-span with, in 3D, the meridional one; then both edges of
/// each blade. Where lines would merge, only some are drawn and the title says so.
std::vector<std::vector<plot::Plot>> mesh_plots(const Case& setup, const Mesh& mesh);

/// One passage of each row of a 3D solution: the endwall and suction surface, the
/// scene's streamlines and isosurfaces, and the loss planes. Its size does not depend on the mesh's.
plot::Model vortex_model(const FlowFields& fields, const Figures& figures, const Scene& scene);

}  // namespace bladerow::report
