#include <fmt/format.h>

#include <algorithm>

#include "io/input/case_parts.hpp"
#include "io/input/text.hpp"

namespace bladerow::input {
namespace {

constexpr std::array<const char*, 2> endwall_names = {"hub", "casing"};

void check_gas(Reading& reading) {
  const Case& read = reading.result;
  const bool air = std::abs(read.gas.gas_constant / GasInput{}.gas_constant - 1) < 0.02 &&
                   std::abs(read.gas.gamma - 1.35) < 0.1;
  if (read.reynolds && read.gas.viscosity) {
    reading.fail("reynolds",
                 "this and gas.viscosity exclude each other, since it sets the viscosity. Keep one.");
  } else if (!read.reynolds && !read.gas.viscosity && !air && read.gas.gas_constant > 0) {
    reading.fail("gas.viscosity", fmt::format("missing. A gas constant of {:g} J/kg/K with a gamma of {:g} "
                                              "is not air's, so give the viscosity in Pa s, "
                                              "or `reynolds`.",
                                              read.gas.gas_constant, read.gas.gamma));
  }
  if (read.reynolds && std::ranges::any_of(read.rows, [](const RowInput& row) { return row.speed != 0; })) {
    reading.fail(
        "reynolds",
        "this is for rows that stand still. Remove it, and give gas.viscosity unless the gas is air.");
  }
  if (read.gas.viscosity > 1e-3 && reading.bare.contains("gas.viscosity")) {
    reading.warn("gas.viscosity",
                 fmt::format("{:g} Pa s is more than any gas has; air has 1.8e-5.", *read.gas.viscosity));
  }
}

}  // namespace

void read_flow_kind(const Section& top) {
  Case& result = top.reading().result;
  const std::string word = top.word("flow");
  for (const auto& [name, flow] : {std::pair{"laminar", Flow::laminar},
                                   {"turbulent", Flow::turbulent},
                                   {"transitional", Flow::transitional}}) {
    if (word == name) result.flow = flow;
  }
  result.reynolds = top.number("reynolds");
}

void read_slip(const Entry& entry) {
  const auto read_one = [](const Entry& item) {
    const auto found = std::ranges::find(endwall_names, lower_case(item.value.text));
    if (!item.value.is_scalar() || found == endwall_names.end()) return item.refuse("hub or casing.");
    item.reading.result.passage.slip[found - endwall_names.begin()] = true;
  };
  if (!entry.value.is_list()) return read_one(entry);
  for (std::size_t n = 0; n < entry.value.items.size(); ++n) read_one(entry.item(n));
}

void read_walls(const Section& section, RowInput& row) {
  if (section.has("transition")) {
    const Section sides = section.section("transition", keys::transition());
    row.transition = {sides.number("upper"), sides.number("lower")};
    if (const Flow flow = section.reading().result.flow; flow == Flow::euler || flow == Flow::laminar)
      section.reading().warn(section.path_of("transition"),
                             "not used, unless the flow is transitional or turbulent.");
  }
  const bool annular = section.reading().annular;
  for (int n = 0; n < 2; ++n) {
    if (!section.has(endwall_names[n])) continue;
    const Section wall = section.section(endwall_names[n], keys::endwall());
    row.endwalls[n] = {wall.number(annular ? "rpm" : "speed"), wall.number("from"), wall.number("to")};
    if (const char* wrong = annular ? "speed" : "rpm"; wall.has(wrong)) {
      wall.fail(wrong, annular ? "a wall of an annulus takes `rpm` instead."
                               : "a wall of a linear cascade takes `speed` instead.");
    }
    if (row.endwalls[n].to && row.endwalls[n].from >= row.endwalls[n].to)
      wall.fail("to", "it must be greater than `from`. For a wall that stands still, give a speed of 0.");
    if (row.nodes.nk == 1 || section.reading().result.passage.slip[n])
      section.reading().warn(section.path_of(endwall_names[n]), "not used, since this wall has no friction.");
  }
}

void check_viscous(Reading& reading) {
  const Case& read = reading.result;
  if (!read.viscous()) {
    for (const char* key : {"reynolds", "gas.viscosity", "mesh.y_plus"}) {
      if (read.places.contains(key) && !read.places.contains("flow"))
        reading.warn(key, "not used, since the flow is inviscid. Add `flow: turbulent` for viscous flow.");
    }
    return;
  }
  check_gas(reading);
  if (read.solver.scheme == Scheme::classic) {
    reading.fail("solver.scheme",
                 "classic is the paper's inviscid method. Remove the key, or set `flow: euler`.");
  }
  if (read.flow != Flow::transitional && read.places.contains("inlet.turbulence_intensity") &&
      !read.places.at("flow").starts_with("--set")) {
    reading.warn("inlet.turbulence_intensity", "not used, unless the flow is transitional.");
  }
  if (const double given = read.inlet.turbulence_intensity;
      given > 0.15 && reading.bare.contains("inlet.turbulence_intensity")) {
    reading.warn(
        "inlet.turbulence_intensity",
        fmt::format("{0:g} is read as {1:g} %. If it is in per cent, write `{0:g} %`.", given, 100 * given));
  }
  for (std::size_t n = 0; n < read.rows.size(); ++n) {
    if (read.rows[n].nodes.nk != 2 || (read.passage.slip[0] && read.passage.slip[1])) continue;
    reading.fail(
        read.nodes_key(n),
        "2 spanwise nodes leave none between the endwalls. Use more, or `passage.slip: [hub, casing]`.");
    break;
  }
}

}  // namespace bladerow::input
