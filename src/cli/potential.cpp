#include "src/driver/potential.hpp"

#include <fmt/format.h>

#include "io/case_reader.hpp"
#include "io/output_file.hpp"
#include "mesh/errors.hpp"
#include "src/cli/console.hpp"
#include "src/cli/options.hpp"
#include "src/cli/run_display.hpp"

namespace bladerow::cli {
namespace {

void say_result(const Case& setup, const PotentialResult& result) {
  const bool flat = !setup.passage.annular() && !setup.passage.span;
  say(fmt::format("{} with {} panels in {} iterations and {}\n",
                  result.converged ? "Converged" : "Did not converge", result.panels, result.iterations,
                  duration_text(result.seconds)));
  const auto both = [&](const char* name, const char* unit, int decimals, double FarField::*figure) {
    return std::vector<std::string>{name, unit, fixed(result.inlet.*figure, decimals),
                                    fixed(result.outlet.*figure, decimals)};
  };
  say_table({{"Incompressible flow", "", "inlet", "outlet"},
             both("flow angle", "deg", 3, &FarField::flow_angle),
             both("speed", "m/s", 2, &FarField::speed),
             both("static pressure", "Pa", 1, &FarField::static_pressure),
             {"mass flow", flat ? "kg/s/m" : "kg/s", significant(result.mass_flow)},
             {"Zweifel coefficient", "", fixed(result.zweifel_coefficient, 3)},
             {"peak over exit speed", "", fixed(result.peak_speed_ratio, 3)}},
            2);
  say();
}

int run_potential(const Arguments& arguments) {
  PotentialOptions options;
  options.panels = static_cast<int>(arguments.integer("panels", 20, 8000).value_or(options.panels));
  options.span = arguments.number("span").value_or(options.span);
  if (options.span > 1) throw InputError("--span is a fraction of the span, from 0 to 1.");
  const Case setup = read_case(arguments.operands[0], arguments.all("set"));
  BackendOptions backend = backend_options(arguments);
  backend.precision = Precision::double_;
  const ThreadLimit threads(backend.threads);
  const BackendChoice choice = choose_backend(backend);
  options.on_gpu = choice.kind == BackendKind::cuda;
  const std::filesystem::path folder = output_folder(arguments, setup);
  require_writable(folder);

  const PotentialResult result = solve_potential(setup, options);
  say(fmt::format("{}: panel method", setup.name));
  for (const std::string& note : result.notes) say(note);
  for (const std::string& warning : result.warnings) warn(warning);
  say_backend(choice);
  say_result(setup, result);
  say_written(write_potential(setup, result, folder), folder);
  return result.converged ? exit_code::done : exit_code::not_converged;
}

}  // namespace

Command potential_command() {
  return {.name = "potential",
          .operands = "CASE",
          .summary = "solve a section at once, as incompressible potential flow",
          .details =
              "Solves the case's section, with its cusp, by a surface-vorticity panel method, and writes "
              "summary.json and surface.csv. It needs one stationary row, and is an independent check of "
              "`run` at low speed.",
          .options = shared_options({"out", "set", "backend", "threads", "quiet"},
                                    {{"panels", "N", "panels round the blade; 600 by default"},
                                     {"span", "FRACTION", "which section of a 3D blade; 0.5 by default"}}),
          .run = run_potential};
}

}  // namespace bladerow::cli
