#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <span>

#include "io/input/case_parts.hpp"
#include "mesh/spline.hpp"

// Angles that look like radians, or seem to have the wrong sign. Any of them may be meant, so all are
// warnings.
namespace bladerow::input {
namespace {

constexpr const char* convention =
    "Angles are from the axial direction towards +y or +theta, and a positive speed moves the row that way "
    "too.";

/// People give degrees in round steps, so 0.61 is suspect and 0.5 is not.
void check_radians(Reading& reading, const std::string& key, double angle) {
  const double given = angle / degree;
  const bool round = std::abs(4 * given - std::round(4 * given)) < 1e-9;
  if (round || std::abs(given) > std::numbers::pi / 2 || !reading.bare.contains(key)) return;
  reading.warn(
      key, fmt::format("{0:g} is read as degrees. If it is in radians ({1:.1f} degrees), write `{0:g} rad`; "
                       "`{0:g} deg` says that it is not.",
                       given, given / degree));
}

/// Whether a section speeds the flow up without turning it through the axial direction.
bool turns_little(const SectionDesign& design) {
  const double in = design.inlet_angle / degree;
  const double out = design.exit_angle / degree;
  return in * out > 0 && std::abs(in) >= 20 && std::abs(out) > std::abs(in) + 15;
}

/// Such a section is usual in a turbine rotor, whose flow leaves against its motion, and part of the way up
/// any twisted blade.
bool has_doubtful_exit(const SectionDesign& design, std::span<const SectionDesign> blade, double speed) {
  return turns_little(design) && !(speed * design.exit_angle < 0) &&
         std::ranges::none_of(blade, [&](const SectionDesign& other) {
           return other.exit_angle * design.exit_angle > 0 && !turns_little(other);
         });
}

void check_design(Reading& reading, const std::string& path, const SectionDesign& design,
                  std::span<const SectionDesign> blade, double speed) {
  check_radians(reading, path + ".inlet_angle", design.inlet_angle);
  check_radians(reading, path + ".exit_angle", design.exit_angle);
  check_radians(reading, path + ".stagger", design.stagger.value_or(0));
  const double in = design.inlet_angle / degree;
  const double out = design.exit_angle / degree;
  if (has_doubtful_exit(design, blade, speed)) {
    reading.warn(
        path + ".exit_angle",
        fmt::format("from {:g} to {:g} degrees the blade turns the flow by only {:g}; a turbine would more "
                    "often have {:g} here. {}",
                    in, out, std::abs(out - in), -out, convention));
  }
  const double stagger = design.stagger.value_or(0) / degree;
  if (stagger * (in + out) < 0 && std::abs(stagger - (in + out) / 2) > 30) {
    reading.warn(path + ".stagger",
                 fmt::format("{:g} degrees leans against the metal angles, {:g} and {:g}. {}", stagger, in,
                             out, convention));
  }
}

/// Half way between the two surfaces.
double camber_at(const std::vector<Vec2>& loop, double x) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (std::size_t n = 0; n < loop.size(); ++n) {
    const Vec2 a = loop[n];
    const Vec2 b = loop[(n + 1) % loop.size()];
    if ((a.x < x) == (b.x < x)) continue;
    const double y = a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
    low = std::min(low, y);
    high = std::max(high, y);
  }
  return (low + high) / 2;
}

/// The camber line's slope near the nose: only good enough to tell which way the blade faces. NaN if there is
/// none.
double rough_inlet_angle(const std::vector<Vec2>& loop) {
  const auto [front, back] =
      std::minmax_element(loop.begin(), loop.end(), [](Vec2 a, Vec2 b) { return a.x < b.x; });
  const double chord = back->x - front->x;
  return std::atan2(camber_at(loop, front->x + 0.15 * chord) - camber_at(loop, front->x + 0.03 * chord),
                    0.12 * chord);
}

struct Nose {
  double angle = std::numeric_limits<double>::quiet_NaN();
  double radius = 1;  ///< turns the row's speed into m/s
};

/// Near mid-span.
Nose find_nose(const Case& read, const BladeInput& blade) {
  Nose nose;
  const PassageInput& passage = read.passage;
  if (passage.annular()) {
    const Vec2 hub =
        passage.hub[0].y > 0 ? passage.hub[0] : std::ranges::max(passage.hub, {}, &Vec2::y);  // a spinner
    nose.radius = (hub.y + passage.casing[0].y) / 2;
  }
  if (const auto* design = std::get_if<SectionDesign>(&blade)) nose.angle = design->inlet_angle;
  if (const auto* outline = std::get_if<Outline>(&blade)) nose.angle = rough_inlet_angle(outline->points);
  if (const auto* stack = std::get_if<StackedDesigns>(&blade)) {
    const std::size_t last = stack->designs.size() - 1;
    nose.angle = (stack->designs[last / 2].inlet_angle + stack->designs[(last + 1) / 2].inlet_angle) / 2;
  }
  if (const auto* stack = std::get_if<StackedLoops>(&blade)) {
    const auto& loop = stack->loops[stack->loops.size() / 2];
    const Vec2 first = {loop[0].y, loop[0].z};
    if (passage.annular()) nose.radius = norm(first);
    std::vector<Vec2> flat;
    flat.reserve(loop.size());
    for (const Vec3& point : loop) {
      const Vec2 across = {point.y, point.z};
      flat.push_back({point.x, passage.annular()
                                   ? nose.radius * std::atan2(cross(first, across), dot(first, across))
                                   : point.y});
    }
    nose.angle = rough_inlet_angle(flat);
  }
  return nose;
}

/// The inflow's pitchwise velocity at mid-span.
double inlet_swirl(const InletInput& inlet, double axial) {
  const InletProfile& profile = inlet.profile;
  const auto middle = [&](const std::vector<double>& column) {
    Polyline line;
    for (std::size_t n = 0; n < column.size(); ++n) line.push_back({profile.span[n], column[n]});
    return ordinate(line, 0.5);
  };
  if (!profile.tangential_velocity.empty()) return middle(profile.tangential_velocity);
  if (!profile.flow_angle.empty()) return axial * std::tan(middle(profile.flow_angle));
  return inlet.tangential_velocity.value_or(axial * std::tan(inlet.flow_angle));
}

/// The least size of the incidence, in degrees, at any likely axial speed.
double least_incidence(const Case& read, double metal_angle, double swirl_sign, double blade_speed) {
  const double sound = std::sqrt(read.gas.gamma * read.gas.gas_constant * read.inlet.total_temperature);
  const auto incidence = [&](double axial) {
    const double swirl = inlet_swirl(read.inlet, axial);
    return (std::atan2(swirl_sign * swirl - blade_speed, axial) - metal_angle) / degree;
  };
  const double slow = incidence(0.02 * sound);
  const double fast = incidence(0.9 * sound);
  return slow * fast < 0 ? 0 : std::min(std::abs(slow), std::abs(fast));
}

/// Only the first row's inflow is known before solving.
void check_incidence(Reading& reading) {
  const Case& read = reading.result;
  const Nose nose = find_nose(read, read.rows[0].blade);
  if (std::isnan(nose.angle)) return;
  const double speed = read.rows[0].speed * nose.radius;
  const double incidence = least_incidence(read, nose.angle, 1, speed);
  if (incidence < 35) return;

  std::string key = read.inlet.tangential_velocity ? "inlet.tangential_velocity" : "inlet.flow_angle";
  const InletProfile& profile = read.inlet.profile;
  if (!profile.flow_angle.empty() || !profile.tangential_velocity.empty()) key = "inlet.profile";
  const double swirl_reversed = least_incidence(read, nose.angle, -1, speed);
  const double speed_reversed = least_incidence(read, nose.angle, 1, -speed);
  if (speed_reversed < std::min(incidence, swirl_reversed))
    key = reading.annular ? "rows.0.rpm" : "rows.0.blade_speed";
  const bool wrong_sign = std::min(swirl_reversed, speed_reversed) < incidence - 10;
  reading.warn(
      key,
      fmt::format("extreme incidence, of roughly {:.0f} degrees, on a leading edge that points at roughly "
                  "{:.0f}.{} {}",
                  incidence, nose.angle / degree,
                  wrong_sign ? " The opposite sign would suit the blade." : "", convention));
}

}  // namespace

void check_angles(Reading& reading) {
  const Case& read = reading.result;
  check_radians(reading, "inlet.flow_angle", read.inlet.flow_angle);
  for (std::size_t n = 0; n < read.rows.size(); ++n) {
    const BladeInput& blade = read.rows[n].blade;
    if (const auto* design = std::get_if<SectionDesign>(&blade)) {
      check_design(reading, fmt::format("rows.{}.profile", n), *design, {}, read.rows[n].speed);
    }
    if (const auto* stack = std::get_if<StackedDesigns>(&blade)) {
      for (std::size_t k = 0; k < stack->designs.size(); ++k) {
        check_design(reading, fmt::format("rows.{}.sections.{}", n, k), stack->designs[k], stack->designs,
                     read.rows[n].speed);
      }
    }
  }
  if (!read.passage.bent) check_incidence(reading);
}

}  // namespace bladerow::input
