#include "io/import/operating_point.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <tuple>

#include "io/import/lines.hpp"
#include "io/import/meridional.hpp"

// A mean line through the machine, with no loss.
namespace bladerow::foreign {
namespace {

constexpr double total_pressure = 101325;
constexpr double total_temperature = 288.15;
constexpr double gas_constant = 287.05;
constexpr double heat = 3.5 * gas_constant;

/// The highest Mach number of the mean line, where the speeds are ours to choose.
constexpr double modest_mach = 0.45;

/// A row meets its flow well enough within this.
constexpr double fair_incidence = 12 * degree;

/// One end of a section.
struct Edge {
  Vec2 place;
  double tangent = 0;  ///< of the camber line's angle
};

std::array<Edge, 2> section_edges(const Loop& loop, const Polyline& hub) {
  const auto [leading, trailing] = edges_of(loop, hub);
  std::array<Polyline, 2> sides;
  double chord = 0;
  for (const std::size_t step : {std::size_t{1}, loop.size() - 1}) {
    Polyline& side = sides[step == 1 ? 0 : 1];
    side.push_back({0, loop[leading].theta});
    for (std::size_t n = leading; n != trailing; n = (n + step) % loop.size()) {
      const Point& next = loop[(n + step) % loop.size()];
      side.push_back({side.back().x + norm(next.meridional() - loop[n].meridional()), next.theta});
    }
    chord += side.back().x / 2;
  }
  const auto edge = [&](std::size_t n, double from, double to) {
    const auto camber = [&](double share) {
      return (ordinate(sides[0], share * sides[0].back().x) + ordinate(sides[1], share * sides[1].back().x)) /
             2;
    };
    return Edge{loop[n].meridional(),
                std::clamp(loop[n].r * (camber(to) - camber(from)) / ((to - from) * chord), -6.0, 6.0)};
  };
  if (!(chord > 0)) return {};
  return {edge(leading, 0.03, 0.13), edge(trailing, 0.85, 0.97)};
}

/// The annulus at one end of a row.
struct End {
  std::vector<Edge> edges;
  double radius = 0;
  double hub_radius = 0;
  double area = 0;
  double tangent = 0;
  double slope = 0;  ///< of the meridional flow: 0 if axial, and a right angle if radial
};

struct MeanRow {
  std::array<End, 2> ends;
  std::optional<double> speed;
  double slip = 0;      ///< the swirl that an impeller fails to give, over its rim speed
  bool wheel = false;   ///< its flow turns between axial and radial, as only a rotor's does
  bool radial = false;  ///< its flow is nearer radial than axial at both ends
};

MeanRow mean_row(const Machine& machine, const Row& row) {
  constexpr std::size_t most_sections = 40;
  MeanRow mean;
  for (std::size_t n = 0; n < row.blade.size(); n += 1 + row.blade.size() / most_sections) {
    const auto edges = section_edges(row.blade[n], machine.hub);
    for (int end = 0; end < 2; ++end) mean.ends[end].edges.push_back(edges[end]);
  }
  for (End& end : mean.ends) {
    Vec2 middle;
    const double share = 1 / static_cast<double>(end.edges.size());
    double angle = 0;
    for (const Edge& edge : end.edges) {
      middle = middle + share * edge.place;
      angle += share * std::atan(edge.tangent);
    }
    const Foot hub = foot_on(machine.hub, middle);
    const Foot casing = foot_on(machine.casing, middle);
    end.radius = middle.y;
    end.hub_radius = hub.point.y;
    end.area = std::numbers::pi * (hub.point.y + casing.point.y) * (hub.distance + casing.distance);
    end.tangent = std::tan(angle);
    end.slope = std::atan2(std::abs(casing.point.x - hub.point.x), std::abs(casing.point.y - hub.point.y));
    if (!(end.area > 0 && end.radius > 0))
      fail(machine.file, 0,
           "a blade has no chord, or no passage around it. Check the axis and the sections.");
  }
  if (row.rpm) mean.speed = *row.rpm * per_minute;
  const auto [inner, outer] = std::ranges::minmax(mean.ends, {}, &End::radius);
  mean.wheel = outer.radius > 1.25 * inner.radius && outer.slope > inner.slope + 25 * degree;
  mean.radial = std::min(inner.slope, outer.slope) > 45 * degree;
  // Wiesner's rule, for as much of the row as is radial.
  const double radial = std::clamp(2 * (1 - mean.ends[0].radius / mean.ends[1].radius), 0.0, 1.0);
  const double blades = row.blade_count * static_cast<double>(1 + row.splitters.size());
  mean.slip = radial * std::sqrt(std::cos(std::atan(mean.ends[1].tangent))) / std::pow(blades, 0.7);
  return mean;
}

/// The tangent of the inflow's angle, and the shaft speed over the meridional velocity.
struct Approach {
  double tangent = 0;
  double speed = 0;
};

double incidence(const End& inlet, Approach approach) {
  double sum = 0;
  for (const Edge& edge : inlet.edges)
    sum += std::pow(std::atan(approach.tangent - approach.speed * edge.place.y) - std::atan(edge.tangent), 2);
  return std::sqrt(sum / static_cast<double>(inlet.edges.size()));
}

/// The first of these that suits the leading edge: a vane in axial flow, a rotor in axial flow, a vane in
/// swirl, and a rotor in swirl. Where two do, the one that suits it much better.
Approach first_approach(const MeanRow& row) {
  const End& inlet = row.ends[0];
  const bool still = row.speed ? row.speed == 0 : row.radial && !row.wheel;
  const bool may_be_still = still || (!row.speed && !row.wheel);
  if (incidence(inlet, {}) < fair_incidence && may_be_still) return {};
  const Approach vane = {inlet.tangent, 0};
  if (still) return vane;
  const Approach rotor = {0, -inlet.tangent / inlet.radius};
  const bool compresses = std::abs(row.ends[1].tangent) < std::abs(inlet.tangent) || row.slip > 0.02;
  const bool turns_that_way = row.speed.value_or(rotor.speed) * rotor.speed > 0;
  if (row.wheel && row.slip > 0 && turns_that_way) return rotor;
  if (!row.wheel && compresses && turns_that_way && incidence(inlet, rotor) < fair_incidence &&
      (row.speed || incidence(inlet, rotor) < incidence(inlet, vane)))
    return rotor;
  if (may_be_still && incidence(inlet, vane) < fair_incidence) return vane;
  // A turbine moves against its exit flow, and leaves little swirl.
  const double turbine = -row.ends[1].tangent / row.ends[1].radius;
  if (row.speed.value_or(turbine) * turbine <= 0) return turns_that_way ? rotor : Approach{};
  return {inlet.tangent + turbine * inlet.radius, turbine};
}

struct MeanFlow {
  std::vector<double> speeds;
  double highest_mach = 0;
  double first_rotor_incidence = std::numeric_limits<double>::infinity();
  double rise = 0;  ///< of static temperature, from the inlet's total to the hub behind the last row
  bool chokes = false;
};

double density_at(double temperature) {
  return total_pressure / (gas_constant * total_temperature) *
         std::pow(std::max(temperature, 1.0) / total_temperature, 2.5);
}

/// Rows with no speed of their own turn if they need to, all on the first one's shaft.
MeanFlow follow(const std::vector<MeanRow>& rows, Approach approach, double mass_flow) {
  MeanFlow flow;
  double total = total_temperature;
  double swirl = 0;
  double through = 0;
  double temperature = 0;
  // The slower flow that has this swirl, plus `tangent` times its meridional velocity, in a turning frame.
  const auto pass = [&](const End& end, double rothalpy, double frame, double offset, double tangent) {
    through = 0;
    for (int n = 0; n < 40; ++n) {
      temperature = rothalpy + (frame * frame - through * through - std::pow(offset + tangent * through, 2)) /
                                   (2 * heat);
      through = std::min(mass_flow / (end.area * density_at(temperature)), 1e3);
    }
    const double sound = std::sqrt(1.4 * gas_constant * std::max(temperature, 1.0));
    flow.chokes = flow.chokes || through * std::hypot(1, tangent) > sound;
    swirl = frame + offset + tangent * through;
  };
  const auto note_mach = [&](double frame) {
    flow.highest_mach =
        std::max(flow.highest_mach, std::hypot(through, swirl - frame) /
                                        std::sqrt(1.4 * gas_constant * std::max(temperature, 1.0)));
  };
  double shaft = 0;
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const auto& [inlet, exit] = rows[n].ends;
    pass(inlet, total, 0, n == 0 ? 0 : swirl * rows[n - 1].ends[1].radius / inlet.radius,
         n == 0 ? approach.tangent : 0);
    const auto missed = [&, &end = inlet](double speed) {
      return std::abs(std::atan((swirl - speed * end.radius) / through) - std::atan(end.tangent));
    };
    double speed = n == 0       ? approach.speed * through
                   : shaft != 0 ? shaft
                                : (swirl - through * inlet.tangent) / inlet.radius;
    const bool meets_still = missed(0) < std::max(missed(speed), shaft == 0 ? 2 * fair_incidence : 0);
    if (n > 0 && !rows[n].wheel && (meets_still || rows[n].radial)) speed = 0;
    speed = rows[n].speed.value_or(speed);
    if (shaft == 0 && speed != 0) flow.first_rotor_incidence = missed(shaft = speed);
    flow.speeds.push_back(speed);
    note_mach(speed * inlet.radius);

    // A diffusing row turns its flow by less than its metal.
    const double metal = std::atan(exit.tangent);
    const double camber = std::atan(inlet.tangent) - metal;
    const bool diffuses = std::abs(exit.tangent) < std::abs(inlet.tangent) && rows[n].slip < 0.02;
    const double rothalpy = total - speed * inlet.radius * swirl / heat;
    const double frame = speed * exit.radius;
    // At a negative incidence the throat is narrower than the stream that comes to it.
    pass(inlet, rothalpy, speed * inlet.radius, 0, inlet.tangent);
    note_mach(speed * inlet.radius);
    pass(exit, rothalpy, frame, -rows[n].slip * frame, std::tan(metal + (diffuses ? 0.2 * camber : 0)));
    total = rothalpy + frame * swirl / heat;
    note_mach(frame);
    note_mach(0);
  }
  const End& exit = rows.back().ends[1];
  flow.rise = temperature -
              swirl * swirl * std::log(exit.radius / std::max(exit.hub_radius, 0.3 * exit.radius)) / heat -
              total_temperature;
  return flow;
}

/// With a known speed, the flow that meets the first rotor squarely; or else one that is modest.
double chosen_flow(const std::vector<MeanRow>& rows, Approach approach) {
  const bool known = std::ranges::any_of(rows, [](const MeanRow& row) { return row.speed.value_or(0) != 0; });
  constexpr int tries = 400;
  const double step = 240 * rows[0].ends[0].area / tries;  // air chokes at 241 kg/s a square metre
  double best = step;
  double least = std::numeric_limits<double>::infinity();
  for (int n = 1; n <= tries; ++n) {
    const MeanFlow flow = follow(rows, approach, n * step);
    // A fast compressor's rear rows choke at low flows too.
    if (flow.chokes) continue;
    const double miss = known ? flow.first_rotor_incidence : std::abs(flow.highest_mach - modest_mach);
    if (miss < least) std::tie(least, best) = std::pair(miss, n * step);
  }
  return best;
}

double rounded(double value, int figures) {
  if (value == 0) return 0;
  const double step = std::pow(10, std::floor(std::log10(std::abs(value))) + 1 - figures);
  return std::round(value / step) * step;
}

}  // namespace

void assume_operating_point(Machine& machine) {
  std::vector<MeanRow> rows;
  rows.reserve(machine.rows.size());
  for (const Row& row : machine.rows) rows.push_back(mean_row(machine, row));
  Approach approach = first_approach(rows[0]);
  const double angle = std::clamp(std::round(std::atan(approach.tangent) / degree), -78.0, 78.0) * degree;
  approach.tangent = std::tan(angle);
  const double mass_flow = rounded(chosen_flow(rows, approach), 3);
  const MeanFlow mean = follow(rows, approach, mass_flow);

  OperatingPoint& flow = machine.flow.emplace(OperatingPoint{.total_pressure = {{0, total_pressure}},
                                                             .total_temperature = {{0, total_temperature}},
                                                             .swirl = {{0, angle}}});
  machine.assume("inlet",
                 fmt::format("the {} holds no operating point. This one is standard air, with no viscosity, "
                             "at a flow angle that suits the first blade. Replace it with your own.",
                             machine.format));
  if (mean.highest_mach < 0.7) {
    flow.mass_flow = mass_flow;
    machine.assume("outlet", "a mass flow that meets the blades with little incidence.");
  } else {
    // Near choke a mass flow may be out of reach, and too high a pressure would stall a compressor.
    const double rise = mean.rise > 0 ? 0.5 * mean.rise : mean.rise;
    flow.exit_pressure = {
        {0, rounded(total_pressure * std::pow(std::max(1 + rise / total_temperature, 0.3), 3.5), 3)}};
    machine.assume(
        "outlet",
        "a pressure from the blades' angles and speeds, on the low side so as to keep clear of stall.");
  }
  if (std::isfinite(mean.first_rotor_incidence) && mean.first_rotor_incidence > 3 * fair_incidence) {
    machine.assume("inlet",
                   fmt::format("this flow misses the first rotor's blades by {:.0f} degrees, and none does "
                               "better. Check the sign and the size of its rpm.",
                               mean.first_rotor_incidence / degree));
  }
  for (std::size_t n = 0; n < rows.size(); ++n) {
    Row& row = machine.rows[n];
    if (!row.rpm) {
      row.rpm = rounded(mean.speeds[n] / per_minute, 3);
      machine.assume(row_key(n),
                     row.rpm == 0
                         ? "the file gives no speed, and the blade's angles suit a row that stands still."
                         : "the file gives no speed. The blade's angles suit a rotor, and this rpm "
                           "suits the assumed flow. Replace it with your own.");
    }
    if (row.rpm != 0 && row.tip_gap == Gap{})
      machine.assume(row_key(n), "no tip gap, since the file gives none.");
  }
}

}  // namespace bladerow::foreign
