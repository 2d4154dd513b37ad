#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/plot/plot.hpp"
#include "src/post/scene.hpp"

// The report's plots, one at a time.
namespace bladerow {

/// A plot, with a short name for its section of the report and the row that it is about.
struct ReportPlot {
  std::string section;
  std::size_t row = 0;
  plot::Plot plot;
};

/// In the order of the page.
std::vector<ReportPlot> report_plots(const FlowFields& fields, const Figures& figures);

/// Their names, such as "surface-mach-number", which have only letters, digits and hyphens.
std::vector<std::string> plot_names(const Solution& solution);

/// File names and PNG bytes. Each of `wanted` is a plot's name, or a part of some names, or "all". Throws
/// InputError, listing the names, for one that fits none.
std::map<std::string, std::string> plot_pngs(const Solution& solution,
                                             const std::vector<std::string>& wanted);

}  // namespace bladerow
