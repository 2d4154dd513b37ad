#include "src/driver/mesh_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mesh/errors.hpp"
#include "mesh/quality.hpp"
#include "src/solver/viscous_setup.hpp"

namespace bladerow {
namespace {

void check_cells(const Case& setup, std::size_t row, const BlockPlan& block,
                 std::vector<std::string>& warnings) {
  const std::string& name = setup.rows[row].name;
  constexpr int fewest_along_blade = 24;
  constexpr int fewest_across_passage = 8;
  if (has_folded_cells(block)) warnings.push_back(name + ": some cells are inside out.");
  const int along = block.frame.blade.trailing - block.frame.blade.leading;
  const int across = block.frame.shape.nj / block.frame.channels() - 1;
  if (along == 0 || (along >= fewest_along_blade && across >= fewest_across_passage)) return;
  warnings.push_back(fmt::format("{}: only {}, too few to trust the answer. Raise {}.", name,
                                 along < fewest_along_blade
                                     ? fmt::format("{} cells lie along the blade", along)
                                     : fmt::format("{} cells lie across the passage", across),
                                 setup.nodes_key(row)));
}

/// The moving part of each endwall must meet the mesh.
void check_moving_walls(const Case& setup, std::size_t row, const BlockPlan& block,
                        std::vector<std::string>& warnings) {
  const Block& frame = block.frame;
  for (int wall = 0; wall < 2; ++wall) {
    if (!endwall_friction(setup)[wall]) continue;
    const int k = wall * (frame.shape.nk - 1);
    const auto place = [&](int i) { return frame.bent() ? frame.along(i, k) : block.line(i, k).x; };
    const double first = place(0);
    const double last = place(frame.shape.ni - 1);
    const double from = setup.rows[row].endwalls[wall].from.value_or(first);
    const double to = setup.rows[row].endwalls[wall].to.value_or(last);
    const std::string message = fmt::format(
        "{}: the wall moves from {:g} to {:g} m, and the row's mesh runs from {:.4g} to {:.4g} m. Check the "
        "units.",
        setup.where(fmt::format("rows.{}.{}", row, wall == 0 ? "hub" : "casing")), from, to, first, last);
    if (from >= last || to <= first) throw InputError(message);
    if (to - from > 20 * (last - first)) warnings.push_back(message);
  }
}

/// A compressor takes its flow in against its motion, and a turbine sends it out so. In an axial passage the
/// case's reader checks the incidence instead.
void check_sense(const Case& setup, std::size_t row, const Block& frame, std::vector<std::string>& warnings) {
  if (!frame.bent() || frame.speed == 0 || frame.sections.empty()) return;
  const SectionFacts& section = frame.sections[frame.sections.size() / 2];
  const double sense = std::copysign(1 / degree, setup.rows[row].speed);
  const auto [least, most] =
      std::minmax({sense * section.inlet_metal_angle, sense * section.exit_metal_angle});
  if (least < -10 || most < 25) return;
  warnings.push_back(
      fmt::format("{}: the blade, at {:.0f} to {:.0f} degrees, points the way that it moves. The opposite "
                  "sign would suit "
                  "the blade.",
                  setup.where(fmt::format("rows.{}.rpm", row)), section.inlet_metal_angle / degree,
                  section.exit_metal_angle / degree));
}

}  // namespace

void check_row(const Case& setup, std::size_t row, const BlockPlan& block,
               std::vector<std::string>& warnings) {
  check_cells(setup, row, block, warnings);
  check_moving_walls(setup, row, block, warnings);
  check_sense(setup, row, block.frame, warnings);
}

}  // namespace bladerow
