#include "io/input/keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/case.hpp"
#include "io/input/text.hpp"

namespace bladerow::input {
namespace {

using enum Quantity;
using Type = Key::Type;

constexpr Range from(double low, double high) { return {low, high}; }
constexpr Range above(double low, double high) { return {low, high, true}; }
constexpr Range within(double size) { return {-size, size, true, true}; }
constexpr Range any_length = above(0, 1e6);

Key number(const char* name, Quantity quantity, Range range, const char* help) {
  return {name, Type::number, help, quantity, range};
}
Key whole(const char* name, Range range, const char* help, std::vector<std::string> words = {}) {
  return {name, Type::whole, help, plain, range, std::move(words)};
}
Key word(const char* name, std::vector<std::string> words, const char* help) {
  return {.name = name, .type = Type::word, .help = help, .words = std::move(words)};
}
Key flag(const char* name, const char* help) { return {name, Type::flag, help}; }
Key text(const char* name, const char* help) { return {name, Type::text, help}; }
Key compound(const char* name, const char* form, const char* help) {
  return {.name = name, .help = help, .form = form};
}

Key required(Key key) {
  key.required = true;
  return key;
}

template <class T>
Key by_default(T value, Key key) {
  key.fallback = fmt::format("{}", value);
  return key;
}

Keys joined(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Keys table_keys() {
  return {text("file", "The table's file, relative to the case file."),
          text("table", "The table's own text, in place of a file."),
          compound("columns", "columns",
                   "Names of the columns in order, in place of a header; `skip` ignores one.")};
}

Key units() { return word("units", unit_names(length), "The unit of the lengths in the table."); }
Key scale() { return number("scale", plain, above(0, 1e6), "Multiplies every length, after `units`."); }
Key axis() {
  return word("axis", {"x", "y", "z"}, "The axis of rotation of a TurboGrid curve, in place of its .inf's.");
}
Key fit() {
  return by_default("smooth", word("fit", {"smooth", "exact", "linear"},
                                   "A spline near the points, a spline through them, or straight lines."));
}
Key nodes() {
  return compound("nodes", "nodes", "Axial, pitchwise and spanwise node counts; two numbers mean 2D.");
}

}  // namespace

std::string Key::allowed() const {
  switch (type) {
    case Type::flag:
      return "true or false";
    case Type::word:
      return listed(words);
    case Type::text:
      return "one line of text";
    case Type::whole: {
      auto choices = words;
      choices.push_back(range.low == range.high
                            ? fmt::format("{}", range.low)
                            : fmt::format("a whole number from {} to {}", range.low, range.high));
      return listed(choices);
    }
    case Type::compound:
      return {};
    case Type::number:
      break;
  }
  const std::string bare =
      bare_unit(quantity).name.empty() ? "" : fmt::format(" {}", bare_unit(quantity).name);
  const char* const low = range.high_excluded ? "between" : range.low_excluded ? "above" : "from";
  const char* const high = range.high_excluded ? "and" : range.low_excluded ? "and up to" : "to";
  return fmt::format("{} {} {:g} {} {:g}{}{}", describe(quantity), low, range.low, high, range.high, bare,
                     bare.empty() ? "" : fmt::format(" (units: {})", listed(unit_names(quantity))));
}

const Keys& keys::top() {
  static const Keys keys = {
      whole("format", from(1, 1), "The version of the case format."),
      text("name", "Names the results; the file's stem if absent."),
      word("flow", {"euler", "laminar", "turbulent", "transitional"},
           "The equations; euler, with no viscosity, if absent."),
      number("reynolds", plain, from(1, 1e10),
             "Sets the viscosity. It is on the first row's chord, at its isentropic exit state or else at "
             "inlet.mach."),
      compound("gas", "gas", "A perfect gas; air if absent."),
      compound("passage", "passage", "The endwalls; leave out for a 2D cascade."),
      required(compound("rows", "rows", "The blade rows, upstream first.")),
      required(compound("inlet", "inlet", "The inflow: total_pressure, total_temperature and flow_angle.")),
      compound("outlet", "outlet",
               "One of isentropic_mach, static_pressure and mass_flow, unless a subsonic inlet.mach sets the "
               "flow."),
      compound("mesh", "mesh", "The mesh's size and extent."),
      compound("solver", "solver", "Numerical settings, all optional."),
      compound("output", "output", "What a run writes.")};
  return keys;
}

const Keys& keys::gas() {
  static const Keys keys = {
      by_default(GasInput{}.gamma, number("gamma", plain, above(1, 3), "The ratio of specific heats.")),
      by_default(GasInput{}.gas_constant,
                 number("gas_constant", gas_constant, above(0, 1e5), "The specific gas constant.")),
      number("viscosity", viscosity, above(0, 1e3), "At the inlet's total temperature; air's if absent."),
      number("prandtl", plain, from(0.5, 2), "The Prandtl number; 0.72 if absent.")};
  return keys;
}

const Keys& keys::passage() {
  static const Keys keys = {
      number("span", length, any_length, "Between the endwalls of a linear cascade."),
      compound("hub", "annulus_line", "One radius, a list of [x, r], or a file of them."),
      compound("casing", "annulus_line", "One radius, a list of [x, r], or a file of them."),
      compound("slip", "slip", "The endwalls that have no friction in viscous flow: hub, casing or both."),
      number("avdr", plain, from(0.25, 4),
             "In 2D, exit over inlet axial mass flux: the stream tube contracts by this along the blade.")};
  return keys;
}

const Keys& keys::annulus_line() {
  static const Keys keys = joined(table_keys(), {units(), scale(), axis()});
  return keys;
}

const Keys& keys::row() {
  static const Keys keys = {
      text("name", "Names the row in the results; row1, row2 and so on if absent."),
      number("pitch", length, any_length, "From one blade to the next along y, in a linear cascade."),
      whole("blade_count", from(2, 1e6), "Blades round an annulus, not counting splitters."),
      compound("profile", "profile", "A file of x, y; a section to generate; or none for an empty passage."),
      compound("sections", "sections", "A 3D blade, hub first: a file, or a list of sections to generate."),
      by_default("cusp",
                 word("trailing_edge", {"cusp", "as_given"}, "Whether a blunt trailing edge gets a wedge.")),
      number("rpm", rotation, from(-1e7, 1e7), "In an annulus; positive turns towards +theta."),
      number("blade_speed", speed, from(-1e4, 1e4), "In a linear cascade; positive moves towards +y."),
      compound("splitters", "splitters", "Shorter blades between the main ones: a list."),
      compound("tip_gap", "gap", "Between the blade's tip and the casing: a length, or [leading, trailing]."),
      compound("hub_gap", "gap", "The same between the blade and the hub."),
      number("restagger", angle, within(90), "Turns each section about its centroid, towards +y or +theta."),
      number("lean", angle, within(90), "Tilts the stacking line towards +y or +theta."),
      number("compound_lean", angle, within(90),
             "Bows the blade: it leaves both endwalls at this angle, towards +y or +theta."),
      compound("shape", "shape", "Smooth changes that bend and thicken each section."),
      number("sweep", angle, within(90), "Tilts the stacking line towards +x."),
      number("axial_offset", length, from(-1e6, 1e6), "Moves the row along x."),
      compound("hub", "endwall", "How the hub moves beside this row; with the row if absent."),
      compound("casing", "endwall",
               "How the casing moves; with the row, or still over a tip gap, if absent."),
      compound("transition", "transition", "Fixes where the boundary layer on either side turns turbulent."),
      nodes(),
      compound("measured", "measured", "Files of surface readings, to draw over the computed ones.")};
  return keys;
}

const Keys& keys::splitter() {
  static const Keys keys = {
      compound("sections", "sections", "The splitter's own sections, placed as given."),
      number("start", fraction, from(0, 0.9),
             "Or else the main blade, cut back by this part of its meridional chord."),
      number("position", fraction, {0, 1, true, true},
             "With start: the part of the pitch from the main blade towards +y or +theta; evenly spaced if "
             "absent.")};
  return keys;
}

const Keys& keys::camber_design() {
  static const Keys keys = {
      number("span", fraction, from(0, 1),
             "The fraction of the span, from the hub; not needed for one alone."),
      number("leading_x", length, from(-1e6, 1e6), "The x of the leading edge."),
      number("leading_r", length, any_length, "Its radius, in place of leading_x."),
      number("trailing_x", length, from(-1e6, 1e6), "The x of the trailing edge."),
      number("trailing_r", length, any_length, "Its radius, in place of trailing_x."),
      required(compound("angles", "distribution",
                        "Metal angles, evenly spread along the meridional chord, from the meridional "
                        "direction towards +theta.")),
      required(compound("thickness", "distribution",
                        "Square to the camber line: one, or a list spread likewise.")),
      number("leading_theta", angle, from(-360, 360), "Places the section by its leading edge."),
      number("trailing_theta", angle, from(-360, 360),
             "Places it by its trailing edge; 0 if both are absent.")};
  return keys;
}

const Keys& keys::shape() {
  constexpr Range bend = from(-45, 45);
  constexpr Range more = from(-0.9, 1);
  static const Keys keys = {
      number("bend_inlet", angle, bend, "Added to the camber line's angle at the leading edge."),
      number("bend_front", angle, bend, "The same at a quarter of the axial chord."),
      number("bend_middle", angle, bend, "The same at half of it."),
      number("bend_rear", angle, bend, "The same at three quarters."),
      number("bend_exit", angle, bend, "The same at the trailing edge."),
      number("thicken_inlet", fraction, more, "The fraction by which the leading edge thickens."),
      number("thicken_front", fraction, more, "The same at a quarter of the axial chord."),
      number("thicken_middle", fraction, more, "The same at half of it."),
      number("thicken_rear", fraction, more, "The same at three quarters."),
      number("thicken_exit", fraction, more, "The same at the trailing edge.")};
  return keys;
}

const Keys& keys::endwall() {
  static const Keys keys = {
      number("rpm", rotation, from(-1e7, 1e7), "In an annulus; 0 for a wall that stands still."),
      number("speed", speed, from(-1e4, 1e4), "In a linear cascade, towards +y."),
      number("from", length, from(-1e6, 1e6), "The x ahead of which the wall stands still."),
      number("to", length, from(-1e6, 1e6), "The x behind which the wall stands still.")};
  return keys;
}

const Keys& keys::transition() {
  static const Keys keys = {
      number("upper", fraction, from(0, 1),
             "In axial chords from the leading edge, on the side of greater y or theta."),
      number("lower", fraction, from(0, 1), "The same on the other side.")};
  return keys;
}

const Keys& keys::outline() {
  static const Keys keys = joined(
      table_keys(), {compound("points", "pairs", "A list of [x, y], in place of a file."), units(), scale(),
                     number("stagger", angle, from(-360, 360), "Turns the points anticlockwise."), fit()});
  return keys;
}

const Keys& keys::design() {
  static const Keys keys = {
      required(number("axial_chord", length, any_length, "The section's length along x.")),
      required(number("inlet_angle", angle, within(90),
                      "The metal angle at the leading edge, from +x towards +y.")),
      required(number("exit_angle", angle, within(90),
                      "The metal angle at the trailing edge, from +x towards +y.")),
      number("stagger", angle, within(90), "The chord line's angle, from +x towards +y."),
      number("max_thickness", length, any_length, "The greatest thickness."),
      number("throat", length, any_length, "The narrowest gap to the next blade, in place of max_thickness."),
      number("leading_edge_radius", length, from(0, 1e6), "The radius of the leading edge."),
      number("trailing_edge_radius", length, from(0, 1e6), "The radius of the trailing edge; 0 is sharp.")};
  return keys;
}

const Keys& keys::stacked_design() {
  static const Keys keys = joined(
      {required(number("span", fraction, from(0, 1), "The fraction of the span, from the hub."))}, design());
  return keys;
}

const Keys& keys::sections() {
  static const Keys keys = joined(
      table_keys(), {units(), scale(), fit(), axis(),
                     whole("row", from(1, 64), "Which row of a Multall deck or a geomTurbo file, from 1.")});
  return keys;
}

const Keys& keys::measured() {
  static const Keys keys = joined(
      table_keys(), {units(), text("label", "Names the readings in plots; the file's stem if absent."),
                     number("span", fraction, from(0, 1), "Where readings with no span of their own lie.")});
  return keys;
}

const Keys& keys::inlet() {
  static const Keys keys = {
      required(number("total_pressure", pressure, above(0, 1e10), "Absolute, in the free stream.")),
      required(number("total_temperature", temperature, above(0, 1e5), "In the free stream.")),
      number("flow_angle", angle, within(90),
             "From the meridional direction towards +y or +theta; 0 if absent."),
      number("tangential_velocity", speed, from(-1e4, 1e4),
             "In place of flow_angle, for a supersonic inflow with a subsonic axial part."),
      number("mach", plain, above(0, 20),
             "Below 1 it sets the flow, in place of an outlet. Above 1 it is for an inflow whose axial part "
             "is supersonic."),
      number("turbulence_intensity", fraction, above(0, 0.3),
             "At the leading edge, for transitional flow; 1 % if absent."),
      compound("profile", "inlet_profile", "A table of how the inflow varies along the span.")};
  return keys;
}

const Keys& keys::inlet_profile() {
  static const Keys keys = joined(
      table_keys(), {flag("extend", "Holds the end values of a table that stops short of the walls.")});
  return keys;
}

const Keys& keys::outlet() {
  static const Keys keys = {
      number("isentropic_mach", plain, above(0, 10), "Sets the static pressure from inlet.total_pressure."),
      number("static_pressure", pressure, above(0, 1e10), "The pitchwise mean; at the hub in an annulus."),
      number("mass_flow", mass_flow, above(0, 1e10),
             "For the whole annulus, or one passage of a linear cascade; per metre of span in 2D."),
      compound("profile", "inlet_profile",
               "A table of static pressure along the span, in place of radial equilibrium. With another key "
               "it gives only the shape.")};
  return keys;
}

const Keys& keys::mesh() {
  static const Keys keys = {
      nodes(),
      by_default(MeshInput{}.upstream,
                 number("upstream", plain, above(0, 100), "Axial chords ahead of the first row.")),
      by_default(MeshInput{}.downstream,
                 number("downstream", plain, above(0, 100), "Axial chords behind the last row.")),
      number("y_plus", plain, from(0.01, 1000),
             "Aimed at for the first node off a wall; chosen to suit the flow if absent.")};
  return keys;
}

const Keys& keys::solver() {
  static const Keys keys = {
      by_default("accurate", word("scheme", {"accurate", "classic"}, "The numerical scheme.")),
      by_default("auto", whole("multigrid", from(1, 16), "The number of mesh levels.", {"auto", "off"})),
      whole("max_steps", from(1, 1e9), "Gives up after this many steps."),
      number("cfl", plain, above(0, 1000), "The Courant number; the scheme's own if absent."),
      by_default(SolverInput{}.tolerance,
                 number("tolerance", plain, above(0, 1e6),
                        "Multiplies the drift in each figure that counts as converged.")),
      by_default(SolverInput{}.smoothing,
                 number("smoothing", plain, from(0, 100), "Multiplies the scheme's background smoothing.")),
      by_default(SolverInput{}.spanwise_mixing, number("spanwise_mixing", plain, from(0, 10),
                                                       "The strength of the mixing along the span."))};
  return keys;
}

const Keys& keys::output() {
  static const Keys keys = {
      by_default(OutputInput{}.fields, flag("fields", "Writes the CGNS and VTK files.")),
      by_default(OutputInput{}.report, flag("report", "Writes report.html.")),
      by_default(OutputInput{}.checkpoint_seconds, number("checkpoint_seconds", Quantity::time, from(0, 1e9),
                                                          "Between checkpoints; 0 for none.")),
      compound("streamline_seeds", "seeds", "A list of [x, y, z] from which streamlines start."),
      compound("isosurfaces", "isosurfaces", "A list of {field, level} to draw."),
      compound("traverses", "traverses", "A list of {name, x} or {name, r} at which to report the flow.")};
  return keys;
}

const Keys& keys::traverse() {
  static const Keys keys = {
      required(text("name", "Names it in summary.json, and its file traverse-NAME.csv.")),
      number("x", length, from(-1e6, 1e6), "The surface's axial position."),
      number("r", length, any_length, "Its radius, in place of x.")};
  return keys;
}

const Keys& keys::isosurface() {
  static const Keys keys = {
      required(text("field", "The field's name, such as mach.")),
      number("level", plain, from(-1e30, 1e30), "In SI; chosen to suit the flow if absent.")};
  return keys;
}

std::vector<std::string> homes_of(std::string_view key) {
  using namespace keys;
  const std::vector<std::pair<const char*, const Keys*>> maps = {
      {"the top level", &top()},
      {"gas", &gas()},
      {"passage", &passage()},
      {"rows.N", &row()},
      {"rows.N.profile with a file", &outline()},
      {"rows.N.profile with no file", &design()},
      {"rows.N.splitters.N", &splitter()},
      {"rows.N.sections.N with angles", &camber_design()},
      {"rows.N.shape", &shape()},
      {"rows.N.measured", &measured()},
      {"rows.N.hub or casing", &endwall()},
      {"rows.N.transition", &transition()},
      {"inlet", &inlet()},
      {"inlet.profile", &inlet_profile()},
      {"outlet", &outlet()},
      {"mesh", &mesh()},
      {"solver", &solver()},
      {"output", &output()},
      {"output.isosurfaces.N", &isosurface()},
      {"output.traverses.N", &traverse()}};
  std::vector<std::string> homes;
  for (const auto& [path, map] : maps) {
    if (std::any_of(map->begin(), map->end(), [&](const Key& k) { return k.name == key; }))
      homes.emplace_back(path);
  }
  return homes;
}

bool takes_table(std::string_view key) {
  return key == "profile" || key == "sections" || key == "hub" || key == "casing" || key == "measured" ||
         key.empty();
}

const std::vector<std::vector<std::string>>& rival_keys() {
  static const std::vector<std::vector<std::string>> sets = {
      {"isentropic_mach", "static_pressure", "mass_flow"},
      {"flow_angle", "tangential_velocity"},
      {"max_thickness", "throat"},
      {"profile", "sections"},
      {"x", "r"},
      {"leading_x", "leading_r"},
      {"trailing_x", "trailing_r"},
      {"leading_theta", "trailing_theta"},
      {"sections", "start"},
      {"file", "table", "points"}};
  return sets;
}

}  // namespace bladerow::input
