#include "src/driver/build_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/stream_tube.hpp"
#include "mesh/blade_edits.hpp"
#include "mesh/errors.hpp"
#include "mesh/h_mesh.hpp"
#include "mesh/section_shape.hpp"
#include "mesh/splitter_plan.hpp"
#include "src/driver/mesh_checks.hpp"
#include "src/driver/row_bounds.hpp"
#include "src/post/traverse.hpp"
#include "src/solver/viscous_setup.hpp"

namespace bladerow {
namespace {

FlowPath flow_path(const Case& setup) {
  const PassageInput& passage = setup.passage;
  try {
    if (passage.bent) return FlowPath::bent(passage.hub, passage.casing);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", setup.where("passage.casing"), error.what()));
  }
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
      !std::holds_alternative<Outline>(blade) && !std::holds_alternative<SectionDesign>(blade);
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

/// Warns of sections that leave much of the span to extrapolation.
void check_coverage(const std::string& place, const BladeStack& stack, const FlowPath& path, MeshPlan& plan) {
  const auto& sections = stack.sections;
  if (sections.size() < 2) return;
  const auto fraction = [&](const StackedSection& stacked) {
    const double x = stacked.x_at(0.5);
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
    plan.warnings.push_back(fmt::format("{}: {}; the rest of the blade is extrapolated", place, cover));
  }
}

/// The x of the middle of the last blade before a row.
double blade_before(const MeshPlan& plan, std::size_t row) {
  while (row-- > 0) {
    const auto& sections = plan.rows[row].given.sections;
    if (!sections.empty()) return sections[sections.size() / 2].x_at(0.5);
  }
  return -HUGE_VAL;
}

void shape_splitters(const Case& setup, std::size_t row, const FlowPath& path, MeshPlan& plan) {
  const RowInput& input = setup.rows[row];
  RowGeometry& geometry = plan.rows[row];
  const double pitch = pitch_of(input, path);
  for (const SplitterInput& splitter : input.splitters) {
    const std::size_t number = geometry.given_splitters.size();
    if (std::holds_alternative<std::monostate>(splitter.blade)) {
      geometry.given_splitters.emplace_back(cut_back(geometry.given, path, splitter.start)).turn =
          splitter.position * pitch;
      continue;
    }
    try {
      BladeStack& stack = geometry.given_splitters.emplace_back(
          stack_blade(splitter.blade, path, pitch, input.axial_offset, blade_before(plan, row)));
      stack.lean = input.lean;
      stack.compound_lean = input.compound_lean;
      stack.sweep = input.sweep;
      check_coverage(setup.where(fmt::format("rows.{}.splitters.{}", row, number)), stack, path, plan);
    } catch (const InputError& error) {
      throw InputError(fmt::format("splitters.{}: {}", number, error.what()));
    }
  }
  order_splitters(geometry, path, pitch);
  geometry.meshed_splitters = geometry.given_splitters;
}

void shape_row(const Case& setup, std::size_t row, const FlowPath& path, MeshPlan& plan) {
  const RowInput& input = setup.rows[row];
  RowGeometry& geometry = plan.rows[row];
  geometry.given =
      stack_blade(input.blade, path, pitch_of(input, path), input.axial_offset, blade_before(plan, row));
  geometry.given.lean = input.lean;
  geometry.given.sweep = input.sweep;
  geometry.given.compound_lean = input.compound_lean;
  for (StackedSection& stacked : geometry.given.sections) reshape(stacked.section, input.shape);
  if (input.restagger != 0) restagger(geometry.given, input.restagger);
  geometry.meshed = geometry.given;
  if (geometry.given.sections.empty()) return;
  check_coverage(blade_place(setup, row), geometry.given, path, plan);
  shape_splitters(setup, row, path, plan);
  if (std::holds_alternative<Outline>(input.blade) || std::holds_alternative<StackedLoops>(input.blade)) {
    plan.notes.push_back(fmt::format(
        "{}: the fitted blade passes within {:.2g} mm of its points, with {} corner{}", input.name,
        1e3 * geometry.given.deviation, geometry.given.corners, geometry.given.corners == 1 ? "" : "s"));
  }
}

void sharpen_row(const Case& setup, std::size_t row, const FlowPath& path, MeshPlan& plan) {
  const RowInput& input = setup.rows[row];
  RowGeometry& geometry = plan.rows[row];
  if (geometry.given.sections.empty() || input.trailing_edge != TrailingEdge::cusp) return;
  if (input.speed != 0 && ends_radially(geometry.given, path)) {
    for (BladeStack& splitter : geometry.meshed_splitters) taper_tails(splitter);
    if (const double length = taper_tails(geometry.meshed); length > 0) {
      plan.notes.push_back(fmt::format(
          "{}: the last {:.3g} mm of the blade are thinned to a point, which keeps its exit radius",
          input.name, 1e3 * length));
    }
    return;
  }
  // A long cusp closes gently, and so makes no spike in inviscid flow. Boundary layers do that for a short
  // one, and would only grow thicker on a long one. It leaves most of the way to whatever comes next.
  const CuspReach reach = setup.viscous() ? CuspReach{CuspReach::shortest}
                                          : CuspReach{.room = 0.4 * room_behind(setup, path, plan.rows, row)};
  const double pitch = pitch_of(input, path) / static_cast<double>(1 + input.splitters.size());
  for (BladeStack& splitter : geometry.meshed_splitters) add_cusps(splitter, pitch, reach);
  if (const Cusp cusp = add_cusps(geometry.meshed, pitch, reach); cusp.thickness > 0) {
    plan.notes.push_back(
        fmt::format("{}: the trailing edge, {:.3g} mm thick, is replaced by a cusp that ends {:.3g} mm "
                    "beyond it",
                    input.name, 1e3 * cusp.thickness, 1e3 * std::max(cusp.length, 0.0)));
  }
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
  const FlowPath path = flow_path(setup);
  MeshPlan plan;
  plan.rows.resize(setup.rows.size());
  for_each_row(setup, [&](std::size_t row) { shape_row(setup, row, path, plan); });
  for_each_row(setup, [&](std::size_t row) { sharpen_row(setup, row, path, plan); });
  plan.blade_warnings = plan.warnings;
  const std::vector<Polyline> planes = row_bounds(setup, path, plan.rows);
  const auto plan_rows = [&](const std::vector<double>& wall_cells) {
    plan.blocks.resize(setup.rows.size());
    for_each_row(setup, [&](std::size_t row) {
      const RowInput& input = setup.rows[row];
      const RowLayout layout{input.nodes, pitch_of(input, path), input.hub_gap,   input.tip_gap,
                             planes[row], planes[row + 1],       wall_cells[row], endwall_friction(setup)};
      plan.blocks[row] = plan_h_mesh(plan.rows[row], path, layout);
      plan.blocks[row].frame.speed = input.speed;
    });
    const StreamTube tube = stream_tube(setup, plan.blocks.front().frame, plan.blocks.back().frame);
    for (BlockPlan& block : plan.blocks) block.frame.tube = tube;
  };
  // The walls' cells follow from a first guess of the flow, which needs a mesh.
  plan_rows(std::vector<double>(setup.rows.size()));
  if (setup.viscous()) plan_rows(wall_cells(setup, plan.blocks));
  for (std::size_t row = 0; row < setup.rows.size(); ++row) {
    check_row(setup, row, plan.blocks[row], plan.warnings);
    if (const double shift = plan.blocks[row].edge_shift; shift > 1e-6) {
      plan.notes.push_back(fmt::format(
          "{}: a splitter's edge is moved by up to {:.2g} mm, to share a mesh line with the next blade's",
          setup.rows[row].name, 1e3 * shift));
    }
  }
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
