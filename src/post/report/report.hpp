#pragma once

#include <string>

#include "io/solution.hpp"

namespace bladerow {

/// The text of report.html: one self-contained page of tables and plots, whose size does not depend on the
/// mesh's.
std::string report_html(const Solution& solution);

}  // namespace bladerow
