#include "src/driver/build_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "io/stream_tube.hpp"
#include "mesh/errors.hpp"
#include "mesh/h_mesh.hpp"
#include "mesh/loft.hpp"
#include "mesh/quality.hpp"
#include "mesh/section_shape.hpp"
#include "src/post/traverse.hpp"
#include "src/solver/viscous_setup.hpp"

namespace bladerow {
namespace {

FlowPath flow_path(const PassageInput& passage) {
  if (passage.annular()) return {passage.hub, passage.casing, true};
  return {{{0, 0}}, {{0, passage.span.value_or(0)}}, false};
}

double pitch_of(const RowInput& row, const FlowPath& path) {
  return path.annular ? 360 * degree / row.blade_count : row.pitch;
}

/// "file:line: rows.N.profile", or the row's `sections`.
std::string blade_place(const Case& setup, std::size_t row) {
  const BladeInput& blade = setup.rows[row].blade;
  if (std::holds_alternative<std::monostate>(blade)) return setup.where(fmt::format("rows.{}", row));
  const bool stacked =
      std::holds_alternative<StackedLoops>(blade) || std::holds_alternative<StackedDesigns>(blade);
  return setup.where(fmt::format("rows.{}.{}", row, stacked ? "sections" : "profile"));
}

/// Does some work on a row's blade, and adds the place in the case to any refusal.
template <class Work>
void for_each_row(const Case& setup, const Work& work) {
  for (std::size_t row = 0; row < setup.rows.size(); ++row) {
    try {
      work(row);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", blade_place(setup, row), error.what()));
    }
  }
}

/// The x that a blade covers over the whole span, and its largest axial chord.
struct Reach {
  double front = std::numeric_limits<double>::max();
  double back = std::numeric_limits<double>::lowest();
  double chord = 0;
};

Reach reach_of(const BladeStack& stack, const FlowPath& path) {
  constexpr int parts = 64;
  const LoftLine leading(stack, path, 0);
  const LoftLine trailing(stack, path, 1);
  Reach reach;
  for (int k = 0; k <= parts; ++k) {
    const double front = leading.at(static_cast<double>(k) / parts).x;
    const double back = trailing.at(static_cast<double>(k) / parts).x;
    reach = {std::min(reach.front, front), std::max(reach.back, back), std::max(reach.chord, back - front)};
  }
  return reach;
}

/// An empty passage has no chord, so the span stands in for it, or in 2D the pitch.
Reach empty_reach(const RowInput& row, const FlowPath& path) {
  const double span = path.span(row.axial_offset);
  const double chord = span > 0 ? span : row.pitch;
  return {row.axial_offset, row.axial_offset + chord, chord};
}

/// Warns of sections that leave much of the span to extrapolation.
void check_coverage(const Case& setup, std::size_t row, const FlowPath& path, MeshPlan& plan) {
  const auto& sections = plan.rows[row].given.sections;
  if (sections.size() < 2) return;
  const auto fraction = [&](const StackedSection& stacked) {
    const double x = stacked.section.leading_x() + stacked.section.axial_chord() / 2;
    return (stacked.upper_height(x) - path.height(x, 0)) / path.span(x);
  };
  const double from = fraction(sections.front());
  const double to = fraction(sections.back());
  const std::string cover =
      fmt::format("the sections run from {:.4g} to {:.4g} % of the span", 100 * from, 100 * to);
  if (!(from < 1 && to > 0)) {
    throw InputError(cover + ", and so miss the passage. Check their units and the passage's");
  }
  if (from > 0.15 || to < 0.85) {
    plan.warnings.push_back(
        fmt::format("{}: {}; the rest of the blade is extrapolated", blade_place(setup, row), cover));
  }
}

void shape_row(const Case& setup, std::size_t row, const FlowPath& path, MeshPlan& plan) {
  const RowInput& input = setup.rows[row];
  RowGeometry& geometry = plan.rows[row];
  geometry.given = stack_blade(input.blade, path, pitch_of(input, path), input.axial_offset);
  geometry.given.lean = input.lean;
  geometry.given.sweep = input.sweep;
  geometry.given.compound_lean = input.compound_lean;
  for (StackedSection& stacked : geometry.given.sections) reshape(stacked.section, input.shape);
  geometry.meshed = geometry.given;
  if (geometry.given.sections.empty()) return;
  check_coverage(setup, row, path, plan);
  if (std::holds_alternative<Outline>(input.blade) || std::holds_alternative<StackedLoops>(input.blade)) {
    plan.notes.push_back(fmt::format(
        "{}: the fitted blade passes within {:.2g} mm of its points, with {} corner{}", input.name,
        1e3 * geometry.given.deviation, geometry.given.corners, geometry.given.corners == 1 ? "" : "s"));
  }
  if (input.trailing_edge != TrailingEdge::cusp) return;
  if (const Cusp cusp = add_cusps(geometry.meshed); cusp.thickness > 0) {
    plan.notes.push_back(
        fmt::format("{}: the trailing edge, {:.3g} mm thick, is replaced by a cusp that ends {:.3g} mm "
                    "beyond it",
                    input.name, 1e3 * cusp.thickness, 1e3 * std::max(cusp.length, 0.0)));
  }
}

/// The x of the inlet, each mixing plane and the outlet.
std::vector<double> bounding_planes(const Case& setup, const FlowPath& path, MeshPlan& plan) {
  std::vector<Reach> given;
  std::vector<Reach> meshed;
  for_each_row(setup, [&](std::size_t row) {
    const bool empty = plan.rows[row].given.sections.empty();
    given.push_back(empty ? empty_reach(setup.rows[row], path) : reach_of(plan.rows[row].given, path));
    meshed.push_back(empty ? given.back() : reach_of(plan.rows[row].meshed, path));
  });
  std::vector<double> planes = {given.front().front - setup.mesh.upstream * given.front().chord};
  for (std::size_t row = 1; row < meshed.size(); ++row) {
    const double gap = meshed[row].front - meshed[row - 1].back;
    if (gap < 0.01 * given[row].chord) {
      throw InputError(fmt::format(
          "{}: the row starts at x = {:.6g} m, but the one before it, with any cusp, reaches x = {:.6g} m, "
          "which "
          "leaves no room for a mixing plane. An axial_offset of {:.4g} m would leave a quarter of a chord",
          setup.where(fmt::format("rows.{}.axial_offset", row)), meshed[row].front, meshed[row - 1].back,
          setup.rows[row].axial_offset - gap + given[row].chord / 4));
    }
    planes.push_back(meshed[row].front - gap / 2);
  }
  // A long cusp must not use up a short outlet.
  const double behind = setup.mesh.downstream * given.back().chord;
  planes.push_back(std::max(given.back().back + behind, meshed.back().back + behind / 2));

  if (meshed.size() == 1 && plan.rows.front().given.sections.empty() &&
      path.hub.size() + path.casing.size() > 2) {
    planes = {std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};  // the whole duct
  }
  for (const auto& [key, wall] : {std::pair{"passage.hub", &path.hub}, {"passage.casing", &path.casing}}) {
    if (wall->size() < 2) continue;
    planes.front() = std::max(planes.front(), wall->front().x);
    planes.back() = std::min(planes.back(), wall->back().x);
    const bool ahead = plan.rows.front().given.sections.empty() || planes.front() < meshed.front().front;
    const bool after = plan.rows.back().given.sections.empty() || planes.back() > meshed.back().back;
    if (!ahead || !after || std::ranges::adjacent_find(planes, std::greater_equal{}) != planes.end()) {
      throw InputError(fmt::format(
          "{}: the line runs from x = {:.6g} to {:.6g} m, but the blades, with any cusp, from "
          "{:.6g} to {:.6g} m. Extend it beyond them, and check the units of both",
          setup.where(key), wall->front().x, wall->back().x, meshed.front().front, meshed.back().back));
    }
  }
  for (const Vec2 point : path.hub) {
    const double x = std::clamp(point.x, planes.front(), planes.back());
    if (!path.annular || ordinate(path.hub, x) > 0) continue;
    throw InputError(fmt::format(
        "{}: the line meets the axis at x = {:.6g} m, and the mesh runs from {:.6g} to {:.6g} m. "
        "Shorten the mesh with mesh.upstream or mesh.downstream, or give the hub a small radius there",
        setup.where("passage.hub"), x, planes.front(), planes.back()));
  }
  return planes;
}

void check_cells(const std::string& name, const BlockPlan& block, std::vector<std::string>& warnings) {
  constexpr int fewest_along_blade = 24;
  constexpr int fewest_across_passage = 8;
  if (has_folded_cells(block)) warnings.push_back(name + ": some cells are inside out.");
  const int along = block.frame.blade.trailing - block.frame.blade.leading;
  const int across = block.frame.shape.nj - 1;
  if (along == 0 || (along >= fewest_along_blade && across >= fewest_across_passage)) return;
  warnings.push_back(fmt::format("{}: only {}, too few to trust the answer. Raise mesh.nodes.", name,
                                 along < fewest_along_blade
                                     ? fmt::format("{} cells lie along the blade", along)
                                     : fmt::format("{} cells lie across the passage", across)));
}

/// Each row's RowLayout::wall_cell. It moves in steps, so that nearby operating points share a mesh.
std::vector<double> wall_cells(const Case& setup, const std::vector<BlockPlan>& blocks) {
  std::vector<RowMesh> rows;
  for (const BlockPlan& plan : blocks)
    rows.push_back({plan.frame, [&plan](int i, int j, int k) { return plan.point(i, j, k); }});
  const FirstGuess guess(setup, rows);
  const Fluid<double> fluid = case_fluid(setup, guess);
  std::vector<double> cells;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double length = viscous_length(setup, fluid, guess, row);
    cells.push_back(aimed_y_plus(setup) * std::exp2(std::round(2 * std::log2(length)) / 2));
  }
  return cells;
}

}  // namespace

MeshPlan plan_mesh(const Case& setup) {
  const FlowPath path = flow_path(setup.passage);
  MeshPlan plan;
  plan.rows.resize(setup.rows.size());
  for_each_row(setup, [&](std::size_t row) { shape_row(setup, row, path, plan); });
  plan.blade_warnings = plan.warnings;
  const std::vector<double> planes = bounding_planes(setup, path, plan);
  const auto plan_rows = [&](const std::vector<double>& wall_cells) {
    plan.blocks.resize(setup.rows.size());
    for_each_row(setup, [&](std::size_t row) {
      const RowInput& input = setup.rows[row];
      const RowLayout layout{input.nodes,     pitch_of(input, path), input.tip_gap,          planes[row],
                             planes[row + 1], wall_cells[row],       endwall_friction(setup)};
      plan.blocks[row] = plan_h_mesh(plan.rows[row].given, plan.rows[row].meshed, path, layout);
      plan.blocks[row].frame.speed = input.speed;
    });
    const StreamTube tube = stream_tube(setup, plan.blocks.front().frame, plan.blocks.back().frame);
    for (BlockPlan& block : plan.blocks) block.frame.tube = tube;
  };
  // The walls' cells follow from a first guess of the flow, which needs a mesh.
  plan_rows(std::vector<double>(setup.rows.size()));
  if (setup.viscous()) plan_rows(wall_cells(setup, plan.blocks));
  for_each_row(setup,
               [&](std::size_t row) { check_cells(setup.rows[row].name, plan.blocks[row], plan.warnings); });
  Mesh outline;
  for (const BlockPlan& block : plan.blocks) outline.push_back(block.frame);
  place_traverses(setup, outline,
                  [&](std::size_t row, int i, int k) { return plan.blocks[row].point(i, 0, k); });
  return plan;
}

BuiltMesh build_mesh(const Case& setup) {
  MeshPlan plan = plan_mesh(setup);
  BuiltMesh built{{}, std::move(plan.notes), std::move(plan.warnings)};
  for (const BlockPlan& block : plan.blocks) built.mesh.push_back(fill_block(block));
  return built;
}

}  // namespace bladerow
