#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/case_reader.hpp"
#include "io/cgns/solution_reader.hpp"
#include "io/input/text.hpp"
#include "io/output_file.hpp"
#include "mesh/errors.hpp"
#include "src/cli/console.hpp"
#include "src/cli/options.hpp"
#include "src/cli/run_display.hpp"
#include "src/post/report/pictures.hpp"
#include "src/post/report/plot_pictures.hpp"

namespace bladerow::cli {
namespace {

namespace fs = std::filesystem;

/// File name to bytes.
using Files = std::map<std::string, std::string>;

std::pair<double, double> parse_range(const std::string& text) {
  const auto ends = input::split(text, ':');
  if (ends.size() == 2) {
    const std::pair range{parse_real("range", ends[0]), parse_real("range", ends[1])};
    if (range.first < range.second) return range;
  }
  throw InputError(fmt::format("--range needs a lower and a higher number, such as 0:1.4, not '{}'.", text));
}

/// The --set options, and --isosurface as one more.
std::vector<std::string> output_settings(const Arguments& arguments) {
  std::vector<std::string> settings = arguments.all("set");
  for (const std::string& setting : settings) {
    if (setting.starts_with("output.") || setting.starts_with("output=")) continue;
    if (setting.starts_with("rows.") && setting.find(".measured") < setting.find('=')) continue;
    throw InputError(fmt::format(
        "--set {}: post can change only the output keys and a row's measured data. To solve a changed case, "
        "use: bladerow run CASE --restart {}",
        setting, arguments.operands[0]));
  }
  std::vector<std::string> surfaces;
  for (const std::string& surface : arguments.all("isosurface")) {
    const std::size_t sign = surface.find('=');
    const std::string level =
        sign == std::string::npos
            ? ""
            : fmt::format(", level: {}", parse_real("isosurface", surface.substr(sign + 1)));
    surfaces.push_back(fmt::format("{{field: {}{}}}", field_info(surface.substr(0, sign)).name, level));
  }
  if (!surfaces.empty())
    settings.push_back(fmt::format("output.isosurfaces=[{}]", fmt::join(surfaces, ", ")));
  return settings;
}

Files draw(const Solution& solution, const Arguments& arguments, const PictureOptions& options) {
  std::vector<std::string> cuts = arguments.all("cut");
  if (cuts.empty()) cuts = {"span=0.5"};
  Files pictures = arguments.has("plot") ? plot_pngs(solution, arguments.all("plot")) : Files();
  for (const std::string& field : arguments.all("field")) {
    for (const std::string& text : cuts) {
      const Cut cut = parse_cut(text);
      pictures[fmt::format("{}-{}.png", field, cut_file_name(cut))] =
          field_png(solution, field, cut, options);
    }
  }
  if (arguments.has("vortex")) pictures["vortex.png"] = vortex_png(solution);
  return pictures;
}

int post(const Arguments& arguments) {
  if (!arguments.has("field") && (arguments.has("cut") || arguments.has("range"))) {
    throw InputError("--cut and --range need a field to draw, as in: --field mach --cut span=0.5");
  }
  PictureOptions picture_options;
  if (const auto count = arguments.integer("passages", 1, 360)) picture_options.passages = *count;
  if (const auto text = arguments.text("range")) picture_options.range = parse_range(*text);
  const std::vector<std::string> settings = output_settings(arguments);
  const BackendOptions backend = backend_options(arguments);
  const ThreadLimit limit(backend.threads);

  std::error_code error;
  fs::path stored = arguments.operands[0];
  if (fs::is_directory(stored, error)) stored /= "solution.cgns";
  const fs::path folder =
      arguments.text("out").value_or(stored.has_parent_path() ? stored.parent_path() : ".");
  Solution solution = read_solution(stored, false);
  if (!settings.empty())
    solution.setup = parse_stored_case(solution.setup.resolved_text, stored.filename(), settings);
  // Whatever the run left out is what this command is for.
  solution.setup.output.fields = true;
  solution.setup.output.report = !arguments.has("no-report");
  if (arguments.has("list-plots")) {
    for (const std::string& name : plot_names(solution)) say(name);
    return exit_code::done;
  }
  check_output(solution.setup, folder);

  Files asked = draw(solution, arguments, picture_options);
  for (BladeStl& stl : asked_stls(arguments, solution.setup)) asked[stl.name] = std::move(stl.bytes);
  WrittenResults written;
  if (asked.empty() || !settings.empty()) {
    const bool on_gpu = arguments.has("backend") && choose_backend(backend).kind == BackendKind::cuda;
    written = write_post(solution, stored, folder,
                         {on_gpu ? Processor::gpu : Processor::cpu, picture_options.passages.value_or(1)});
  }
  for (const auto& [name, bytes] : asked) {
    replace_file(folder / name, bytes);
    written.files.push_back(name);
  }
  for (const std::string& warning : written.figures.warnings) warn(warning);
  say_written(written, folder);
  return exit_code::done;
}

}  // namespace

Command post_command() {
  std::vector<std::string_view> fields = {"schlieren"};
  for (const FieldInfo& field : known_fields()) fields.push_back(field.name);
  return {
      .name = "post",
      .operands = "RESULT.cgns",
      .summary = "make the report, streamlines, isosurfaces or pictures from a stored result",
      .details =
          "Writes report.html, view.py and, in 3D, the streamlines and isosurfaces. With --field, --plot, "
          "--vortex "
          "or --stl it writes only what they ask for. The stored result is left alone.\n\n" +
          fmt::format("Fields: {}", fmt::join(fields, ", ")),
      .options = shared_options(
          {"threads", "stl", "stl-tolerance", "quiet"},
          {{"out", "DIR", "where to write; beside the result by default"},
           {"field", "NAME", "draw this field as a PNG on each cut", true},
           {"cut", "CUT", "span=0.5 (the default), axial=0.7, axial=0.7,row=1, pitch=0.5 or meridional",
            true},
           {"range", "LOW:HIGH", "the ends of the colour bar"},
           {"plot", "NAME",
            "draw the report's plot of this name as a PNG, or all that have it in theirs, or all", true},
           {"list-plots", "", "print the names of the report's plots, and write nothing"},
           {"vortex", "", "draw the 3D view of the streamlines and vortex cores as vortex.png"},
           {"passages", "N", "show this many passages, in a picture or in passages.cgns for ParaView"},
           {"isosurface", "FIELD[=LEVEL]", "extract this surface", true},
           {"no-report", "", "leave out report.html"},
           {"set", "KEY=VALUE", "change an output key, or a row's measured", true},
           {"backend", "auto|cuda|cpu", "where to compute vortex fields and isosurfaces; cpu by default"}}),
      .run = post};
}

}  // namespace bladerow::cli
