#include <fmt/format.h>

#include <algorithm>

#include "io/import/deck.hpp"

// The cards ahead of and behind the rows. Those of Multall's own numerics are read only to be passed.
namespace bladerow::foreign {
namespace {

void pass(Cards& cards, std::size_t count, const std::string& what) {
  cards.label().settings(std::vector<double>(count), what);
}

/// From relative spacings. If the third is 0, the first is a growth from both ends and the second its limit.
std::vector<double> read_fractions(Cards& cards, int points, const std::string& what) {
  std::vector<double> steps = cards.label().numbers(points - 1, what);
  if (steps.size() > 2 && steps[2] <= 1e-5) {
    const double growth = steps[0];
    const double limit = steps[1];
    for (std::size_t n = 0; n < steps.size(); ++n) {
      steps[n] = std::min({std::pow(growth, n), std::pow(growth, steps.size() - 1 - n), limit});
    }
  }
  if (points == 2) return {0, 1};
  std::vector<double> fractions = {0};
  for (const double step : steps) {
    if (!(step > 0)) cards.fail(what + " must all be above 0.");
    fractions.push_back(fractions.back() + step);
  }
  for (double& fraction : fractions) fraction /= fractions.back();
  return fractions;
}

void read_gas(Cards& cards, Deck& deck) {
  const auto gas = cards.label().settings({1005, 1.4}, "CP and GAMMA", 2);
  if (gas[0] < 0) {
    deck.specific_heat =
        cards.settings({1272.5, 0.2125, 1.5625e-5, 1400, 287.15}, "CP1, CP2, CP3, TREF and RGAS", 5);
  } else {
    if (gas[0] == 0 || gas[1] <= 1) cards.fail("CP must be above 0 and GAMMA above 1.");
    deck.specific_heat = {gas[0], 0, 0, 0, gas[0] * (1 - 1 / gas[1])};
    deck.gamma = gas[1];
  }
  const int scheme = std::abs(cards.within(cards.label().settings({3}, "ITIMST")[0], -6, 6, "ITIMST"));
  if (scheme == 4) cards.numbers(5, "F1, F2EFF, F3, RSMTH and NRSMTH");
  if (scheme == 5) cards.numbers(4, "VSOUND, RF_PTRU, RF_VSOUND and VS_VMAX");
  if (scheme == 6) deck.density = cards.numbers(5, "VSOUND, RF_PTRU, RF_VSOUND, VS_VMAX and DENSTY")[4];
}

/// Gives the number of rows.
int read_grid(Cards& cards, Deck& deck) {
  pass(cards, 4, "CFL, DAMP, MACHLIM and F_PDOWN");
  pass(cards, 1, "IF_RESTART");
  pass(cards, 2, "NSTEPS_MAX and CONLIM");
  pass(cards, 4, "SFX, SFT, FAC_4TH and NCHANGE");
  const int rows = cards.within(cards.label().numbers(1, "the number of rows")[0], 1, input::limits::rows,
                                "the number of rows");
  const auto nodes = cards.label().numbers(2, "IM and KM");
  const int pitchwise = cards.within(nodes[0], 2, most_nodes, "IM");
  const int spanwise = cards.within(nodes[1], 2, most_nodes, "KM");
  if (pitchwise == 2) {
    cards.fail(
        "IM = 2 makes this a throughflow deck, whose flow follows given angles and not the blades. Import "
        "the "
        "3D deck of the same machine.");
  }
  cards.label().numbers(pitchwise - 1, "the pitchwise spacings");
  deck.grid_spans = read_fractions(cards, spanwise, "the spanwise spacings");
  pass(cards, 6, "the multigrid block sizes");
  pass(cards, 3, "the multigrid factors");
  if (cards.label().settings({1}, "IFMIX")[0] != 0) pass(cards, 4, "RFMIX, FEXTRAP, FSMTHB and FANGLE");
  return rows;
}

void read_extras(Cards& cards, Machine& machine) {
  const auto flags = cards.label().settings({0, 0, 0}, "IFCOOL, IFBLEED and IF_ROUGH", 1);
  if (flags[0] != 0) machine.leave_out("", "the cooling flows (IFCOOL).");
  if (flags[1] != 0) machine.leave_out("", "the bleed flows (IFBLEED).");
  if (flags[2] != 0) machine.leave_out("", "the surface roughness (IF_ROUGH); all walls are smooth.");
}

void read_end_modes(Cards& cards, Deck& deck, Machine& machine) {
  auto inlet =
      cards.label().settings({0, 0, 1, 0, 0, 0}, "IN_PRESS, IN_VTAN, IN_VR, IN_FLOW, IF_REPEAT and RFIN", 2);
  if (inlet[4] != std::floor(inlet[4])) {
    inlet[4] = 0;
    machine.assume("inlet", "the card of inlet options is a number short, and the missing one is IF_REPEAT.");
  }
  deck.swirl_mode = cards.within(inlet[1], 0, 2, "IN_VTAN");
  deck.holds_pitch_angle = inlet[2] > 0;
  deck.exit_mode =
      cards.within(cards.label().settings({1, 0, 0}, "IPOUT, SFEXIT and NSFEXIT", 1)[0], -1, 3, "IPOUT");
  const auto exit = cards.label().settings({0, 0}, "PLATE_LOSS and THROTTLE_EXIT");
  if (exit[0] > 0)
    machine.leave_out("outlet", fmt::format("the perforated plate (PLATE_LOSS = {:g}).", exit[0]));
  if (exit[1] > 0.001) {
    const auto throttle = cards.numbers(3, "THROTTLE_PRES, THROTTLE_MAS and RFTHROTL");
    machine.leave_out("outlet", fmt::format("the throttle line through {:g} Pa at {:g} kg/s; the deck's exit "
                                            "pressures are held instead.",
                                            throttle[0], throttle[1]));
  }
  if (inlet[3] != 0) {
    machine.leave_out("outlet",
                      fmt::format("the forcing of the mass flow (IN_FLOW). To hold the deck's FLOWIN, "
                                  "add `mass_flow: {:g}`.",
                                  cards.label().numbers(2, "FLOWIN and RFLOW")[0]));
  }
  if (inlet[4] != 0) {
    pass(cards, 2, "NINMOD and RFINBC");
    machine.leave_out("inlet",
                      "the repeating-stage condition (IF_REPEAT); the inlet keeps its first profile.");
  }
}

void read_viscous_model(Cards& cards, Deck& deck, Machine& machine) {
  const auto model = cards.label().settings({100, 5, 0}, "ILOS, NLOS and IBOUND", 1);
  deck.viscous = model[0] != 0;
  machine.slip = {model[2] == 1 || model[2] > 2, model[2] >= 2};
  if (!deck.viscous) return;
  const auto values = cards.label().settings({5e5, 0.5, 1e-4, 3000, 1, 0},
                                             "REYNO, RF_VIS, FTRANS, TURBVIS_LIM, PRANDTL and YPLUSWALL", 1);
  if (values[0] == 0) cards.fail("REYNO is 0. For inviscid flow set ILOS to 0.");
  deck.reynolds = values[0];
  deck.prandtl = values[4];
  if (model[0] >= 200) pass(cards, 8, "the Spalart-Allmaras factors");
  pass(cards, 2, "YPLAM and YPTURB");
  machine.assume("flow", fmt::format("bladerow's Spalart-Allmaras model and wall law stand for the deck's "
                                     "turbulence model (ILOS = {:g}) and its settings.",
                                     model[0]));
  if (values[2] > 1) {
    machine.leave_out("flow",
                      fmt::format("the transition criterion (FTRANS = {:g}). `flow: transitional` has a "
                                  "model of its own.",
                                  values[2]));
  }
}

void read_ends(Cards& cards, Deck& deck) {
  const int points = cards.within(cards.label().label().numbers(1, "the number of inlet points, KIN")[0], 2,
                                  most_nodes, "KIN");
  const std::vector<double> spans = read_fractions(cards, points, "the spacings of the inlet points");
  const auto profile = [&](const std::string& what, bool positive = false) {
    Polyline line;
    for (const double value : cards.label().numbers(spans.size(), what)) {
      if (positive && value <= 0) cards.fail(what + " must all be above 0.");
      line.push_back({spans[line.size()], value});
    }
    return line;
  };
  deck.total_pressure = profile("the inlet stagnation pressures", true);
  if (deck.exit_mode == 3) deck.exit_pressure = profile("the exit static pressures", true);
  deck.total_temperature = profile("the inlet stagnation temperatures", true);
  deck.swirl_velocity = profile("the inlet tangential velocities");
  deck.meridional_velocity = profile("the inlet meridional velocities");
  deck.swirl_angle = profile("the inlet yaw angles");
  deck.pitch_angle = profile("the inlet pitch angles");
  const auto exit = cards.label().numbers(2, "PDOWN_HUB and PDOWN_TIP");
  if (deck.exit_mode != 3) deck.exit_pressure = {{0, exit[0]}, {1, exit[1]}};
  // Reading on shows a deck that was cut within those last numbers.
  if (deck.viscous) pass(cards, 6, "the mixing-length limits");
}

}  // namespace

Deck read_deck(Cards& cards, Machine& machine) {
  Deck deck;
  machine.title = cards.title("the title");
  read_gas(cards, deck);
  const int rows = read_grid(cards, deck);
  read_extras(cards, machine);
  deck.working_sections = cards.within(cards.label().numbers(1, "NSECS_IN")[0], 1, most_nodes, "NSECS_IN");
  read_end_modes(cards, deck, machine);
  read_viscous_model(cards, deck, machine);
  deck.shift_mode = cards.within(cards.label().settings({2, 0, 0}, "ISHIFT, NEXTRAP_LE and NEXTRAP_TE", 1)[0],
                                 0, 4, "ISHIFT");
  pass(cards, rows, "the rows' stage numbers");
  pass(cards, 5, "the steps at which to print");
  pass(cards, 13, "the variables to print");
  pass(cards, deck.grid_spans.size(), "the surfaces to print");
  std::size_t points = 0;
  for (int row = 0; row < rows; ++row) deck.rows.push_back(read_row(cards, deck, points));
  cards.part.clear();
  read_ends(cards, deck);
  for (const std::string& text : cards.defaulted) machine.assume("", text);
  return deck;
}

}  // namespace bladerow::foreign
