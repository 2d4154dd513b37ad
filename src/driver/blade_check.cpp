#include "src/driver/blade_check.hpp"

#include <functional>

#include "io/figures.hpp"
#include "mesh/loft.hpp"
#include "mesh/section_shape.hpp"

namespace bladerow {
namespace {

/// One spanwise mesh surface of a row.
struct Cut {
  SectionFacts facts;
  double pitch = 0;
  double blade_speed = 0;
  double span = 0;
  double inlet_radius = 0;
  double exit_radius = 0;
  SectionSizes sizes;
};

Cut cut_at(const BlockPlan& plan, double wanted_span) {
  const Block& frame = plan.frame;
  const int middle = (frame.blade.leading + frame.blade.trailing) / 2;
  const double bottom = plan.line(middle, 0).height;
  const double height = plan.line(middle, frame.shape.nk - 1).height - bottom;
  const auto span = [&](int k) { return height > 0 ? (plan.line(middle, k).height - bottom) / height : 0.5; };
  int k = 0;
  while (k + 1 < frame.shape.nk && span(k) + span(k + 1) < 2 * wanted_span) ++k;
  Polyline radii;
  for (int i = frame.blade.leading; i <= frame.blade.trailing; ++i) {
    const PitchLine& line = plan.line(i, k);
    radii.push_back({frame.bent() ? frame.along(i, k) : line.x, plan.arm(line)});
  }
  const SectionFacts& facts = frame.sections[k];
  const double inlet_radius = radii.front().y;
  // The mesh's trailing edge is the tip of any cusp.
  const double exit_radius = ordinate(radii, facts.trailing_x);
  return {facts,
          frame.pitch * plan.arm(plan.line(middle, k)),
          frame.speed * inlet_radius,
          span(k),
          inlet_radius,
          exit_radius};
}

/// Only the first row's inflow is known before solving, and a rotor's not without the axial speed.
template <class Add>
void add_inflow(const InletInput& inlet, bool moving, bool bent, const Add& add) {
  Polyline angles;
  for (std::size_t n = 0; n < inlet.profile.flow_angle.size(); ++n) {
    angles.push_back({inlet.profile.span[n], inlet.profile.flow_angle[n]});
  }
  if (angles.empty()) angles = {{0, inlet.flow_angle}};
  if (!inlet.profile.tangential_velocity.empty()) return;
  if (!moving && !inlet.tangential_velocity) {
    add("incidence", "incidence", "deg", 2, [&](const Cut& cut) {
      const double sense = cut.facts.exit_metal_angle > cut.facts.inlet_metal_angle ? -1 : 1;
      return sense * (ordinate(angles, cut.span) - cut.facts.inlet_metal_angle) / degree;
    });
    return;
  }
  add("axial_speed_for_no_incidence",
      bent ? "meridional speed for no incidence" : "axial speed for no incidence", "m/s", 1,
      [&](const Cut& cut) {
        const double swirl_slope = inlet.tangential_velocity ? 0 : std::tan(ordinate(angles, cut.span));
        const double speed = (inlet.tangential_velocity.value_or(0) - cut.blade_speed) /
                             (std::tan(cut.facts.inlet_metal_angle) - swirl_slope);
        return speed > 0 ? speed : no_figure;
      });
}

/// In a bent passage no one radius will do, so the camber line and the thickness are each laid out at the
/// local one. That keeps the blade's lengths, angles and area.
Section section_at(const MeshPlan& plan, std::size_t row, double span) {
  const BladeStack& stack = plan.rows[row].given;
  const FlowPath& path = plan.blocks[row].path;
  Section section = unrolled_section(stack, path, span).section;
  if (!path.bend) return section;
  const std::vector<LoftLine> lines = loft_lines(stack, path, static_cast<int>(section.upper.size()) - 1);
  double camber = 0;
  Station last = lines.front().at(span);
  for (std::size_t n = 0; n < lines.size(); ++n) {
    const Station at = lines[n].at(span);
    const double radius = path.arm(at.x, at.height);
    camber += (radius + path.arm(last.x, last.height)) * (at.upper + at.lower - last.upper - last.lower) / 4;
    section.upper[n].y = camber + radius * (at.upper - at.lower) / 2;
    section.lower[n].y = camber - radius * (at.upper - at.lower) / 2;
    last = at;
  }
  return section;
}

}  // namespace

std::vector<BladeFigure> blade_figures(const Case& setup, const MeshPlan& plan, std::size_t row,
                                       const std::vector<double>& spans) {
  const BlockPlan& block = plan.blocks[row];
  if (block.frame.sections.empty()) return {};
  std::vector<Cut> cuts;
  for (const double span : spans) {
    Cut& cut = cuts.emplace_back(cut_at(block, span));
    cut.sizes = section_sizes(section_at(plan, row, cut.span));
  }
  std::vector<BladeFigure> figures;
  const auto add = [&](const char* key, const char* label, const std::string& unit, int decimals,
                       const std::function<double(const Cut&)>& value) {
    figures.push_back({key, label, unit, unit == "mm" ? 1e3 : unit == "mm^2" ? 1e6 : 1, decimals});
    for (const Cut& cut : cuts) figures.back().values.push_back(value(cut));
  };
  const bool bent = block.frame.bent();
  add("chord", "chord", "mm", 3, [](const Cut& cut) { return cut.facts.chord; });
  add("axial_chord", bent ? "meridional chord" : "axial chord", "mm", 3,
      [](const Cut& cut) { return cut.facts.trailing_x - cut.facts.leading_x; });
  add("stagger", "stagger", "deg", 2, [](const Cut& cut) { return cut.sizes.stagger / degree; });
  add("max_thickness", "max thickness", "mm", 3, [](const Cut& cut) { return cut.sizes.max_thickness; });
  add("trailing_edge_thickness", "trailing-edge thickness", "mm", 3,
      [](const Cut& cut) { return cut.sizes.trailing_edge_thickness; });
  add("area", "area", "mm^2", 2, [](const Cut& cut) { return cut.sizes.area; });
  add("pitch", "pitch", "mm", 3, [](const Cut& cut) { return cut.pitch; });
  add("throat", "throat", "mm", 3, [](const Cut& cut) { return cut.facts.throat; });
  if (bent) {
    add("inlet_radius", "inlet radius", "mm", 3, [](const Cut& cut) { return cut.inlet_radius; });
    add("exit_radius", "exit radius", "mm", 3, [](const Cut& cut) { return cut.exit_radius; });
  } else {
    add("throat_angle", "acos(throat / pitch)", "deg", 2,
        [](const Cut& cut) { return std::acos(cut.facts.throat / cut.pitch) / degree; });
  }
  add("inlet_metal_angle", "inlet metal angle", "deg", 2,
      [](const Cut& cut) { return cut.facts.inlet_metal_angle / degree; });
  add("exit_metal_angle", "exit metal angle", "deg", 2,
      [](const Cut& cut) { return cut.facts.exit_metal_angle / degree; });
  add("turning", "turning", "deg", 2, [](const Cut& cut) {
    return std::abs(cut.facts.exit_metal_angle - cut.facts.inlet_metal_angle) / degree;
  });
  const bool moving = block.frame.speed != 0;
  if (moving) add("blade_speed", "blade speed", "m/s", 1, [](const Cut& cut) { return cut.blade_speed; });
  if (moving && bent) {
    add("exit_blade_speed", "exit blade speed", "m/s", 1,
        [&](const Cut& cut) { return block.frame.speed * cut.exit_radius; });
  }
  if (row == 0) add_inflow(setup.inlet, moving, bent, add);
  return figures;
}

Polyline blade_outline(const MeshPlan& plan, std::size_t row, double span) {
  return plan.blocks[row].frame.sections.empty() ? Polyline() : section_at(plan, row, span).loop();
}

}  // namespace bladerow
