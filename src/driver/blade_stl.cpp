#include "src/driver/blade_stl.hpp"

#include <fmt/format.h>

#include "io/stl.hpp"
#include "mesh/errors.hpp"
#include "src/driver/build_mesh.hpp"

namespace bladerow {

std::vector<BladeStl> blade_stls(const Case& setup, std::optional<double> tolerance) {
  const MeshPlan plan = plan_mesh(setup);
  std::vector<BladeStl> files;
  for (std::size_t row = 0; row < plan.rows.size(); ++row) {
    const BladeStack& stack = plan.rows[row].given;
    if (stack.sections.empty()) continue;
    const Block& frame = plan.blocks[row].frame;
    const SectionFacts& facts = frame.sections[frame.sections.size() / 2];
    FlowPath path = plan.blocks[row].path;
    if (frame.two_dimensional()) path.casing = {{0, facts.trailing_x - facts.leading_x}};
    const double within = tolerance.value_or(1e-4 * facts.chord);
    // The file holds single precision, and the spline is stored to about 1e-7 of the chord.
    const double finest =
        1e-6 *
        std::max(facts.chord, norm(plan.blocks[row].point(frame.blade.trailing, 0, frame.shape.nk - 1)));
    if (tolerance && !(within >= finest)) {
      throw InputError(
          fmt::format("an STL tolerance of {:.3g} m is finer than the format can hold for this blade; "
                      "give at least {:.2g} m",
                      within, 1.1 * finest));
    }
    const std::vector<BladeStack>& splitters = plan.rows[row].given_splitters;
    for (std::size_t n = 0; n <= splitters.size(); ++n) {
      const TriangleMesh mesh = tessellate_blade(n == 0 ? stack : splitters[n - 1], path,
                                                 setup.rows[row].tip_gap, setup.rows[row].hub_gap, within);
      const std::string name =
          fmt::format("blade{}{}.stl", plan.rows.size() == 1 ? "" : fmt::format("-{}", row + 1),
                      n == 0 ? "" : fmt::format("-splitter-{}", n));
      files.push_back(
          {name, stl_bytes(mesh, fmt::format("bladerow blade, format 1, metres, tolerance {:.3g}", within)),
           fmt::format("{}: {} triangles, within {:.3g} mm of the blade's surface", name,
                       mesh.triangles.size(), 1e3 * within)});
    }
  }
  return files;
}

}  // namespace bladerow
