#pragma once

#include "io/figures.hpp"
#include "io/plot/plot.hpp"
#include "src/post/fields.hpp"
#include "src/post/report/sheet.hpp"

namespace bladerow::report {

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

}  // namespace bladerow::report
