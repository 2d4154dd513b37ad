#include "src/driver/overlay.hpp"

#include "src/cli/console.hpp"
#include "src/cli/options.hpp"

namespace bladerow::cli {
namespace {

int overlay(const Arguments& arguments) {
  const std::vector<std::filesystem::path> paths(arguments.operands.begin(), arguments.operands.end());
  std::vector<ResultTables> results;
  for (const std::filesystem::path& path : paths) {
    const ResultTables& result = results.emplace_back(stored_result_tables(path));
    if (result.status != "converged") warn(path.string() + ": its status is " + result.status + ".");
  }
  const std::filesystem::path folder = arguments.text("out").value_or("results/overlay");
  write_overlay(overlay_page(std::move(results), arguments.all("label"), paths), folder);
  say("Wrote " + (folder / "report.html").string());
  return exit_code::done;
}

}  // namespace

Command overlay_command() {
  return {
      .name = "overlay",
      .operands = "RESULT RESULT...",
      .fewest_operands = 2,
      .most_operands = most_overlaid,
      .summary = "set several results side by side in one report",
      .details =
          "Draws the sections, surface Mach number, skin friction and spanwise curves of the results on the "
          "same axes, with a table of each one's differences from the first. A result is a run's folder, "
          "with or without fields, or a solution.cgns.",
      .options = shared_options(
          {"quiet"},
          {{"out", "DIR", "where to write report.html; results/overlay by default"},
           {"label", "TEXT", "names the results, in order; by default their cases or folders do", true}}),
      .run = overlay};
}

}  // namespace bladerow::cli
