#include "src/post/report/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/input/text.hpp"
#include "mesh/errors.hpp"
#include "src/post/figures.hpp"
#include "src/post/report/parts.hpp"

namespace bladerow {
namespace {

constexpr std::array<std::string_view, 4> kind_names = {"span", "axial", "pitch", "meridional"};

}  // namespace

Cut parse_cut(const std::string& text) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format(
        "cannot read the cut '{}': {}; write span=0.5, axial=0.7, axial=0.7,row=1, pitch=0.5 or meridional",
        text, cause));
  };
  std::string packed = text;
  std::erase(packed, ' ');
  if (packed == "meridional") return {Cut::Kind::meridional};
  const std::string_view first = std::string_view(packed).substr(0, packed.find(','));
  const std::string_view rest = std::string_view(packed).substr(first.size());
  const std::string_view name = first.substr(0, first.find('='));
  const auto kind = std::find(kind_names.begin(), kind_names.end() - 1, name);
  if (kind == kind_names.end() - 1) throw refusal("there is no such kind of cut");

  const auto position = input::parsed<double>(first.substr(std::min(name.size() + 1, first.size())));
  if (!position) throw refusal("its position must be a number");
  Cut cut{static_cast<Cut::Kind>(kind - kind_names.begin()), *position};
  const bool axial = cut.kind == Cut::Kind::axial;
  if (!axial && (cut.position < 0 || cut.position > 1))
    throw refusal("its position is a fraction from 0 to 1");
  if (rest.empty()) return cut;
  if (!axial || !rest.starts_with(",row="))
    throw refusal("only an axial cut takes more, and that is its row");
  cut.row = input::parsed<int>(rest.substr(5)).value_or(-1);
  if (cut.row < 0) throw refusal("rows are numbered from 0");
  return cut;
}

std::string cut_file_name(const Cut& cut) {
  std::string name(kind_names.at(static_cast<std::size_t>(cut.kind)));
  if (cut.kind != Cut::Kind::meridional) name += fmt::format("-{}", cut.position);
  if (cut.kind == Cut::Kind::axial && cut.row != 0) name += fmt::format("-row-{}", cut.row);
  std::erase(name, '+');
  return name;
}

std::string field_png(const Solution& solution, const std::string& field, const Cut& cut,
                      const PictureOptions& options) {
  plot::Plot plot = report::field_plot(FlowFields(solution), field, cut, {720, 620}, options);
  plot.title = plot::shortened(solution.setup.name, 14, 200) + " – " + plot.title;
  return plot::png({{plot}});
}

std::string mesh_png(const Case& setup, const Mesh& mesh) {
  return plot::png(report::mesh_plots(setup, mesh));
}

std::string vortex_png(const Solution& solution) {
  if (solution.mesh.front().two_dimensional()) {
    throw InputError("a 2D solution has no 3D view; draw a field on the cut span=0.5 instead");
  }
  const FlowFields fields(solution);
  return plot::model_png(report::vortex_model(fields, compute_figures(solution), make_scene(fields)));
}

}  // namespace bladerow
