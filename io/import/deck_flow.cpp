#include <fmt/format.h>

#include <algorithm>

#include "io/case.hpp"
#include "io/import/deck.hpp"
#include "mesh/outline.hpp"

namespace bladerow::foreign {
namespace {

double at_mid_span(const Polyline& line) { return ordinate(line, 0.5); }

/// One point if the value does not vary, or if the run has no span.
Polyline simplified(const Deck& deck, const Polyline& line) {
  const bool uniform = std::ranges::all_of(line, [&](Vec2 point) { return point.y == line[0].y; });
  return uniform || deck.blade_to_blade() ? Polyline{{0, at_mid_span(line)}} : line;
}

void set_gas(const Deck& deck, Machine& machine, OperatingPoint& flow) {
  const double temperature = at_mid_span(deck.total_temperature);
  const std::vector<double>& given = deck.specific_heat;
  const double rise = temperature - given[3];
  const double heat = given[0] + rise * (given[1] + rise * given[2]);
  flow.gas_constant = given[4];
  if (!(heat > flow.gas_constant && flow.gas_constant > 0))
    fail(machine.file, 0, "the specific heat at the inlet must be above RGAS, and RGAS above 0.");
  flow.gamma = deck.gamma > 0 ? deck.gamma : heat / (heat - flow.gas_constant);
  if (deck.gamma == 0) {
    machine.assume("gas",
                   fmt::format("the specific heat varies in the deck, and is held at its inlet value of "
                               "{:.5g} J/kg/K.",
                               heat));
  }
  if (!deck.density) return;
  const double density = at_mid_span(deck.total_pressure) / (flow.gas_constant * temperature);
  const std::string both =
      fmt::format("incompressible at {:g} kg/m3 (ITIMST = 6), and its gas has {:.4g} kg/m3 at the inlet",
                  *deck.density, density);
  if (std::abs(*deck.density / density - 1) > 0.25)
    fail(machine.file, 0, "the deck is " + both + ". bladerow solves gases only.");
  machine.assume("gas", "the flow is compressible. The deck is " + both + ".");
}

void set_swirl(const Deck& deck, Machine& machine, OperatingPoint& flow) {
  const double speed = deck.rows[0].rpm * per_minute;
  const bool relative = deck.swirl_mode == 2 && speed != 0;
  flow.swirl_is_velocity = deck.swirl_mode == 1 || relative;
  Polyline swirl = deck.swirl_mode == 1 ? deck.swirl_velocity : deck.swirl_angle;
  for (std::size_t n = 0; n < swirl.size() && deck.swirl_mode != 1; ++n) {
    swirl[n].y *= degree;
    if (!relative) continue;
    swirl[n].y = deck.meridional_velocity[n].y * std::tan(swirl[n].y) +
                 speed * std::lerp(machine.hub[0].y, machine.casing[0].y, swirl[n].x);
  }
  flow.swirl = simplified(deck, swirl);
  if (relative) {
    machine.assume(
        "inlet",
        "the deck holds the relative flow angle (IN_VTAN = 2). The swirl velocity that this gives at "
        "the deck's meridional velocity is held instead.");
  }
}

void check_pitch_angle(const Deck& deck, Machine& machine) {
  const auto slope = [](const Polyline& wall) {
    return std::atan2(wall[1].y - wall[0].y, wall[1].x - wall[0].x);
  };
  double most = 0;
  for (const Vec2 point : deck.pitch_angle) {
    const double flare = std::remainder(slope(machine.casing) - slope(machine.hub), 360 * degree);
    most = std::max(most,
                    std::abs(std::remainder(point.y - (slope(machine.hub) + point.x * flare) / degree, 360)));
  }
  if (!deck.holds_pitch_angle || most < 3) return;
  machine.leave_out("inlet",
                    fmt::format("the meridional pitch angle. The inflow follows the walls, which is up "
                                "to {:.0f} degrees from it.",
                                most));
}

void set_exit(const Deck& deck, Machine& machine, OperatingPoint& flow) {
  flow.exit_pressure = deck.exit_pressure;
  if (deck.exit_mode == 0) flow.exit_pressure.resize(1);
  if (deck.exit_mode == -1) {
    if (flow.exit_pressure[0].y <= 0) flow.exit_pressure[0].y = flow.exit_pressure[1].y;
    machine.assume(
        "outlet",
        "the pressure is linear from the deck's hub value to its casing value. The deck holds only "
        "the casing's, with radial equilibrium (IPOUT = -1).");
  }
  if (deck.blade_to_blade()) flow.exit_pressure = {{0, at_mid_span(flow.exit_pressure)}};
}

/// Multall's Reynolds number is on the first row's chord and exit flow, which is not known until it is
/// solved.
double viscosity_from_reynolds(const Deck& deck, Machine& machine, const OperatingPoint& flow) {
  const DeckRow& row = deck.rows[0];
  Polyline middle;
  const Surface& below = row.surfaces[(row.surfaces.size() - 1) / 2];
  const Surface& above = row.surfaces[row.surfaces.size() / 2];
  for (std::size_t n = row.stations.leading; n <= row.stations.trailing; ++n)
    middle.push_back(0.5 * (below[n].place + above[n].place));
  const double total = at_mid_span(deck.total_temperature);
  const double inflow = std::abs(at_mid_span(deck.meridional_velocity));
  const double swirl =
      flow.swirl_is_velocity ? at_mid_span(flow.swirl) : inflow * std::tan(at_mid_span(flow.swirl));
  const bool alone = deck.rows.size() == 1 && row.rpm == 0;
  const double pressure = alone ? at_mid_span(flow.exit_pressure) : row.guessed_exit_pressure;
  const double temperature =
      total * std::pow(pressure / at_mid_span(deck.total_pressure), 1 - 1 / flow.gamma);
  const double heat = flow.gas_constant * flow.gamma / (flow.gamma - 1);
  const double speed = row.rpm * per_minute;
  const double squared = 2 * (heat * (total - temperature) - speed * middle.front().y * swirl) +
                         std::pow(speed * middle.back().y, 2);
  const double relative = squared > 0 ? std::sqrt(squared) : inflow;
  const double viscosity =
      pressure / (flow.gas_constant * temperature) * relative * arc_lengths(middle).back() / deck.reynolds;
  if (!(viscosity > 0)) {
    fail(machine.file, 0,
         "REYNO gives no viscosity, since the first row's guessed pressures give it no exit flow. Correct "
         "PTEROW.");
  }
  machine.assume("gas",
                 fmt::format("the viscosity gives the deck's Reynolds number of {:g} on the first row's "
                             "meridional chord, at an estimated exit speed of {:.0f} m/s.",
                             deck.reynolds, relative));
  return viscosity * air_viscosity(total) / air_viscosity(temperature);
}

void set_viscosity(const Deck& deck, Machine& machine, OperatingPoint& flow) {
  flow.prandtl = std::clamp(deck.prandtl, 0.5, 2.0);
  if (flow.prandtl != deck.prandtl)
    machine.assume("gas", fmt::format("the Prandtl number is the nearest allowed to {:g}.", deck.prandtl));
  if (deck.reynolds > 100) {
    flow.viscosity = viscosity_from_reynolds(deck, machine, flow);
    return;
  }
  const double warming = deck.reynolds < 0 ? std::pow(at_mid_span(deck.total_temperature) / 288, 0.62) : 1;
  flow.viscosity = 1e-5 * std::abs(deck.reynolds) * warming;
  machine.assume("gas",
                 "the viscosity is the deck's at the inlet, and varies from there by Sutherland's law.");
}

}  // namespace

OperatingPoint deck_flow(const Deck& deck, Machine& machine) {
  OperatingPoint flow = {.total_pressure = simplified(deck, deck.total_pressure),
                         .total_temperature = simplified(deck, deck.total_temperature)};
  set_gas(deck, machine, flow);
  set_swirl(deck, machine, flow);
  check_pitch_angle(deck, machine);
  set_exit(deck, machine, flow);
  if (deck.viscous) set_viscosity(deck, machine, flow);
  return flow;
}

}  // namespace bladerow::foreign
