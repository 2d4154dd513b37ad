#pragma once

#include <string>
#include <vector>

#include "io/plot/html.hpp"
#include "io/result_tables.hpp"

// Several results on the same axes. Each goes by its `name`, and rows are matched by their numbers.
namespace bladerow {

/// Blade sections, surface Mach number, skin friction and spanwise curves. An `ordered` set, as from a sweep,
/// has colours that run in order, and its blades are shown only at mid-span.
std::vector<plot::Section> overlay_sections(const std::vector<ResultTables>& results, bool ordered);

/// The text of a self-contained page: those sections, and each result's differences from the first.
std::string overlay_html(const std::vector<ResultTables>& results);

}  // namespace bladerow
