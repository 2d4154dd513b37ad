#include "src/cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "io/input/text.hpp"
#include "mesh/errors.hpp"
#include "src/cli/console.hpp"
#include "src/driver/run_case.hpp"
#include "src/driver/solve_case.hpp"

namespace bladerow::cli {
namespace {

std::array<int, 3> parse_tile(const std::string& text) {
  const auto parts = input::split(text, 'x');
  if (parts.size() != 3) {
    throw InputError(fmt::format("--tile needs three numbers such as 16x10x5, not '{}'.", text));
  }
  std::array<int, 3> tile{};
  for (std::size_t n = 0; n < 3; ++n) tile[n] = static_cast<int>(parse_integer("tile", parts[n], 1, 4096));
  return tile;
}

}  // namespace

std::vector<Option> shared_options(std::initializer_list<std::string_view> names,
                                   const std::vector<Option>& own) {
  static const std::vector<Option> known = {
      {"out", "DIR", "where to write; results/<name> by default"},
      {"set", "KEY=VALUE", "change a key of the case, as in --set outlet.isentropic_mach=1.06", true},
      {"backend", "auto|cuda|cpu|reference", "auto, the default, is cuda if there is a usable GPU, else cpu"},
      {"precision", "single|double", "single by default, but double on the reference backend"},
      {"threads", "N", "CPU threads; all the cores by default"},
      {"kernels", "fused|split", "one GPU kernel for the whole step, or one for each stage"},
      {"tile", "IxJxK", "the sub-block that a GPU thread block marches through, such as 16x10x5"},
      {"steps", "N", "take exactly N fine-mesh steps, with no coarse-mesh start-up"},
      {"stl", "", "write each row's blade as a closed STL surface, in metres"},
      {"stl-tolerance", "METRES",
       "how far its triangles may lie from the blade; 1e-4 of the chord by default"},
      {"quiet", "", "print only warnings and errors"}};
  std::vector<Option> options;
  for (const std::string_view name : names) {
    const auto option = std::ranges::find(known, name, &Option::name);
    if (option == known.end()) throw std::logic_error(fmt::format("no shared option is called {}", name));
    options.push_back(*option);
  }
  options.insert(options.end(), own.begin(), own.end());
  return options;
}

BackendOptions backend_options(const Arguments& arguments) {
  BackendOptions options;
  if (const auto name = arguments.text("backend")) options.kind = backend_named(*name);
  if (const auto name = arguments.text("precision")) options.precision = precision_named(*name);
  if (const auto count = arguments.integer("threads", 1, 1024)) options.threads = static_cast<int>(*count);
  if (const auto name = arguments.text("kernels")) {
    options.kernels = *name == "fused" ? Kernels::fused : Kernels::split;
  }
  if (const auto text = arguments.text("tile")) options.tile = parse_tile(*text);
  return options;
}

std::optional<long> steps_option(const Arguments& arguments) {
  return arguments.integer("steps", 0, 1'000'000'000);
}

std::vector<BladeStl> asked_stls(const Arguments& arguments, const Case& setup) {
  if (!arguments.has("stl") && !arguments.has("stl-tolerance")) return {};
  std::vector<BladeStl> stls = blade_stls(setup, arguments.number("stl-tolerance"));
  for (const BladeStl& stl : stls) say(stl.note);
  return stls;
}

std::filesystem::path output_folder(const Arguments& arguments, const Case& setup) {
  return arguments.text("out").value_or(default_folder(setup.name));
}

}  // namespace bladerow::cli
