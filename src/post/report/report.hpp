#pragma once

#include <string>

#include "io/figures.hpp"
#include "src/post/fields.hpp"
#include "src/post/scene.hpp"

namespace bladerow {

/// The text of report.html: one self-contained page of tables and plots, whose size does not depend on the
/// mesh's. The scene is used in 3D only.
std::string report_html(const FlowFields& fields, const Figures& figures, const Scene& scene);

/// The same for a caller that has no other use for the figures and the scene.
std::string report_html(const Solution& solution);

}  // namespace bladerow
