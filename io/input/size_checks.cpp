#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "io/input/case_parts.hpp"

// Lengths that do not fit each other, most often because one of them is in millimetres.
namespace bladerow::input {
namespace {

constexpr const char* advice =
    "Lengths with no unit are in metres: write `57.5 mm`, or give a file as {file: NAME, units: mm}.";

struct Extent {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  bool empty() const { return low > high; }
  double size() const { return empty() ? 0 : high - low; }
};

/// Zero for no blade, or one that could not be read.
double axial_chord(const BladeInput& blade) {
  Extent x;
  if (const auto* design = std::get_if<SectionDesign>(&blade)) return design->axial_chord;
  if (const auto* stack = std::get_if<StackedDesigns>(&blade); stack != nullptr && !stack->designs.empty()) {
    return stack->designs[0].axial_chord;
  }
  if (const auto* outline = std::get_if<Outline>(&blade)) {
    for (const Vec2 point : outline->points) x.add(point.x);
  }
  if (const auto* stack = std::get_if<StackedLoops>(&blade); stack != nullptr && !stack->loops.empty()) {
    for (const Vec3& point : stack->loops[0]) x.add(point.x);
  }
  return x.size();
}

/// Along a polyline whose ends are held.
double radius_at(const std::vector<Vec2>& line, double x) {
  const auto after =
      std::lower_bound(line.begin(), line.end(), x, [](Vec2 point, double at) { return point.x < at; });
  if (after == line.begin()) return after->y;
  if (after == line.end()) return line.back().y;
  const Vec2 before = *(after - 1);
  return before.y + (after->y - before.y) * (x - before.x) / (after->x - before.x);
}

/// What the passage allows a blade: the range of z or r, and of the height between the walls.
struct Walls {
  Extent position;
  Extent height;
};

Walls check_passage(Reading& reading) {
  const PassageInput& passage = reading.result.passage;
  if (passage.span) return {{0, *passage.span}, {*passage.span, *passage.span}};
  if (passage.hub.empty() || passage.casing.empty()) return {};
  Walls walls;
  if (passage.bent) {  // whether its walls cross is found when it is meshed
    for (const auto* line : {&passage.hub, &passage.casing}) {
      for (const Vec2 point : *line) walls.position.add(point.y);
    }
    if (walls.position.high > 10)
      reading.warn("passage.casing",
                   fmt::format("the radius reaches {:g} m. {}", walls.position.high, advice));
    return walls;
  }
  for (const auto* line : {&passage.hub, &passage.casing}) {
    const auto& other = line == &passage.hub ? passage.casing : passage.hub;
    for (const Vec2 point : *line) {
      walls.position.add(point.y);
      if (other.size() > 1 && (point.x < other.front().x || point.x > other.back().x)) continue;
      const double hub = radius_at(passage.hub, point.x);
      const double casing = radius_at(passage.casing, point.x);
      if (line->size() > 1 && casing <= hub) {
        reading.fail("passage.casing",
                     fmt::format("at x = {:g} m the radius, {:g} m, is not above the hub's, {:g} m. {}",
                                 point.x, casing, hub, advice));
        return {};
      }
      walls.height.add(casing - hub);
    }
  }
  if (!walls.height.empty() && walls.height.high <= 0) {
    reading.fail("passage.casing", fmt::format("the radius, {:g} m, is not above the hub's, {:g} m. {}",
                                               passage.casing[0].y, passage.hub[0].y, advice));
    return {};
  }
  if (walls.position.high > 10) {
    reading.warn("passage.casing", fmt::format("the radius reaches {:g} m. {}", walls.position.high, advice));
  }
  if (const double hub = std::ranges::max(passage.hub, {}, &Vec2::y).y; hub < passage.casing[0].y / 100) {
    reading.warn("passage.hub", fmt::format("the radius is {:g} m, and the casing's {:g} m. {}", hub,
                                            passage.casing[0].y, advice));
  }
  return walls;
}

/// Warns beyond a factor of `odd` either way, and refuses beyond `absurd`. Gives whether the length is usual.
bool compare_with_chord(Reading& reading, const std::string& key, const char* what, double length,
                        double chord, double odd, double absurd) {
  if (length <= 0 || chord <= 0) return true;
  const double factor = std::max(length / chord, chord / length);
  if (factor <= odd) return true;
  const std::string message = fmt::format("the {}, {:g} m, is {:.4g} times the axial chord, {:g} m. {}", what,
                                          length, length / chord, chord, advice);
  if (factor > absurd) {
    reading.fail(key, message);
  } else {
    reading.warn(key, message);
  }
  return false;
}

/// Gives whether the sections lie where the passage is.
bool check_loops(Reading& reading, const std::string& key, const StackedLoops& stack, const Walls& walls) {
  Extent blade;
  for (const auto& loop : stack.loops) {
    for (const Vec3& point : loop) blade.add(reading.annular ? std::hypot(point.y, point.z) : point.z);
  }
  if (blade.empty() || walls.position.empty()) return true;
  if (blade.low < walls.position.high && blade.high > walls.position.low) return true;
  reading.fail(
      key, fmt::format("the sections lie at {} from {:g} to {:g} m, outside the passage's {:g} to {:g} m. {}",
                       reading.annular ? "radii" : "z", blade.low, blade.high, walls.position.low,
                       walls.position.high, advice));
  return false;
}

void check_design(Reading& reading, const std::string& path, const SectionDesign& design) {
  for (const auto& [key, value] : {std::pair{"max_thickness", design.max_thickness},
                                   {"leading_edge_radius", design.leading_edge_radius},
                                   {"trailing_edge_radius", design.trailing_edge_radius},
                                   {"throat", design.throat}}) {
    const double most = std::string_view(key) == "throat" ? 50 : 1;
    if (!value || design.axial_chord == 0 || *value <= most * design.axial_chord) continue;
    reading.fail(path + "." + key, fmt::format("{:g} m is {:.4g} times the axial chord, {:g} m. {}", *value,
                                               *value / design.axial_chord, design.axial_chord, advice));
  }
}

void check_row(Reading& reading, const std::string& path, const RowInput& row, const Walls& walls) {
  if (const auto* design = std::get_if<SectionDesign>(&row.blade))
    check_design(reading, path + ".profile", *design);
  if (const auto* stack = std::get_if<StackedDesigns>(&row.blade)) {
    for (std::size_t n = 0; n < stack->designs.size(); ++n) {
      check_design(reading, fmt::format("{}.sections.{}", path, n), stack->designs[n]);
    }
  }
  for (const auto& [key, gap] : {std::pair{".tip_gap", row.tip_gap}, {".hub_gap", row.hub_gap}}) {
    const double widest = std::max(gap.leading, gap.trailing);
    if (walls.height.empty() || widest < walls.height.high / 2) continue;
    reading.fail(path + key,
                 fmt::format("{:g} m is over half the span, {:g} m. {}", widest, walls.height.high, advice));
  }
  if (!row.splitters.empty() && reading.result.solver.scheme == Scheme::classic)
    reading.fail("solver.scheme", "classic is the paper's method, which has no splitters. Remove the key.");
  const auto* loops = std::get_if<StackedLoops>(&row.blade);
  if (loops != nullptr && !check_loops(reading, path + ".sections", *loops, walls)) return;

  if (loops != nullptr && reading.result.passage.bent) return;
  const double chord = axial_chord(row.blade);
  const std::string blade_key =
      path + (reading.result.places.contains(path + ".sections") ? ".sections" : ".profile");
  bool usual = true;
  if (!reading.annular) {
    usual = compare_with_chord(reading, path + ".pitch", "pitch", row.pitch, chord, 20, 100);
  } else if (row.blade_count > 0 && !walls.position.empty()) {
    const double pitch = std::numbers::pi * (walls.position.low + walls.position.high) / row.blade_count;
    usual = compare_with_chord(reading, blade_key, "pitch at mid-span", pitch, chord, 20, 100);
  }
  // A thin slice is a fair way to run a section in 3D, and a unit shows that a long blade is meant.
  if (const double span = reading.result.passage.span.value_or(0); usual && span > chord) {
    const double absurd =
        reading.bare.contains("passage.span") ? 100 : std::numeric_limits<double>::infinity();
    compare_with_chord(reading, "passage.span", "span", span, chord, 30, absurd);
  }
  if (usual && chord > 10)
    reading.warn(blade_key, fmt::format("the axial chord is {:g} m. {}", chord, advice));
  if (chord > 0 && std::abs(row.axial_offset) > 200 * chord) {
    reading.warn(path + ".axial_offset", fmt::format("{:g} m is {:.0f} axial chords. {}", row.axial_offset,
                                                     std::abs(row.axial_offset) / chord, advice));
  }
}

}  // namespace

void check_sizes(Reading& reading) {
  const Walls walls = check_passage(reading);
  const auto& rows = reading.result.rows;
  for (std::size_t n = 0; n < rows.size(); ++n) check_row(reading, fmt::format("rows.{}", n), rows[n], walls);
}

}  // namespace bladerow::input
