#pragma once

#include <string>

#include "io/case.hpp"
#include "io/figures.hpp"
#include "io/result_tables.hpp"
#include "io/sweep/rows.hpp"
#include "src/post/fields.hpp"
#include "src/post/scene.hpp"

namespace bladerow {

/// Said wherever an inviscid run's loss is shown.
inline constexpr const char* inviscid_note =
    "The flow is inviscid, so its loss is not a profile loss: it comes from shocks, mixing and the mesh. For "
    "real loss and efficiency, add --set flow=turbulent.";

/// The text of report.html: one self-contained page of tables and plots, whose size does not depend on the
/// mesh's. The scene is used in 3D only.
std::string report_html(const FlowFields& fields, const Figures& figures, const Scene& scene);

/// The text of a sweep's self-contained page of curves, from a row for each point and the tables of those
/// that are to be overlaid.
std::string sweep_report_html(const Case& setup, const SweepPoints& points, const std::vector<SweepRow>& rows,
                              const std::vector<ResultTables>& overlaid = {});

/// The same for a compressor's map, whose keys are the speed and the point's number on its line.
std::string map_report_html(const Case& setup, const SweepPoints& points, const std::vector<SweepRow>& rows);

}  // namespace bladerow
