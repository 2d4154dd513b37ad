#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "io/import/deck.hpp"
#include "io/import/meridional.hpp"
#include "mesh/outline.hpp"

// From a deck's rows, each with its own stretch of annulus, to one machine.
namespace bladerow::foreign {
namespace {

const Surface& wall_surface(const DeckRow& row, int wall) {
  return wall == 0 ? row.surfaces.front() : row.surfaces.back();
}

/// Moves each station of a separately given wall's section onto that wall, along the line from the section
/// next to it.
Polyline wall_line(const DeckRow& row, int wall) {
  Polyline line = meridional_line(wall_surface(row, wall));
  const Polyline& given = row.walls[wall];
  if (given.empty()) return line;
  const Surface& inner = row.surfaces[wall == 0 ? 1 : row.surfaces.size() - 2];
  for (std::size_t n = 0; n < line.size(); ++n) line[n] = crossing(given, line[n], line[n] - inner[n].place);
  return line;
}

/// With ISHIFT = 1 each row moves along x to start where the last one ends.
void close_up(Deck& deck) {
  for (std::size_t n = 1; n < deck.rows.size(); ++n) {
    const Polyline before = wall_line(deck.rows[n - 1], 0);
    const Polyline own = wall_line(deck.rows[n], 0);
    const double cells = before.back().x - before[before.size() - 2].x + own[1].x - own[0].x;
    const double shift = before.back().x + 0.01 * cells - own[0].x;
    for (Surface& surface : deck.rows[n].surfaces) {
      for (Station& station : surface) station.place.x += shift;
    }
    for (Polyline& wall : deck.rows[n].walls) {
      for (Vec2& point : wall) point.x += shift;
    }
  }
}

/// The wall between two blades, or a blade and an end. Neighbouring rows' stretches may overlap or not meet.
void add_gap(const Deck& deck, const Polyline& given, bool between_rows, Polyline& wall) {
  if (given.size() < 2) return wall.push_back(given[0]);
  const Vec2 across = given.back() - given.front();
  const Vec2 leaving = given[1] - given[0];
  const Vec2 arriving = given.back() - given[given.size() - 2];
  const bool bends = dot(leaving, arriving) < 0.5 * norm(leaving) * norm(arriving);
  const auto advances = [&](std::size_t n, Vec2 last) {
    if (bends) return dot(given[n] - last, given[n + 1] - given[n]) > 0;
    return dot(given[n] - last, across) > 0 && dot(given.back() - given[n], across) > 0;
  };
  Polyline gap = {given.front()};
  for (std::size_t n = 1; n + 1 < given.size() && deck.shift_mode != 3; ++n) {
    if (!between_rows || advances(n, gap.back())) gap.push_back(given[n]);
  }
  gap.push_back(given.back());
  for (int pass = 0; pass < 10 && between_rows && deck.shift_mode >= 2; ++pass) {
    for (std::size_t n = 1; n + 1 < gap.size(); ++n) gap[n] = 0.8 * gap[n] + 0.1 * (gap[n - 1] + gap[n + 1]);
  }
  wall.insert(wall.end(), gap.begin(), gap.end());
}

/// A stretch that starts at a blade, at a multiple of its length.
Polyline rescaled(Polyline line, double factor) {
  if (factor == 1 || line.size() < 2) return line;
  return stretch(line, 0, factor * arc_lengths(line).back());
}

Polyline joined_wall(const Deck& deck, int side) {
  Polyline wall;
  Polyline gap;
  for (const DeckRow& row : deck.rows) {
    const Polyline line = wall_line(row, side);
    const auto leading = line.begin() + static_cast<std::ptrdiff_t>(row.stations.leading);
    const auto trailing = line.begin() + static_cast<std::ptrdiff_t>(row.stations.trailing);
    const Polyline ahead = rescaled({std::make_reverse_iterator(leading + 1), line.rend()}, row.reach[0]);
    gap.insert(gap.end(), ahead.rbegin(), ahead.rend());
    add_gap(deck, gap, !wall.empty(), wall);
    wall.insert(wall.end(), leading + 1, trailing);
    gap = rescaled({trailing, line.end()}, row.reach[1]);
  }
  add_gap(deck, gap, false, wall);
  return without_repeats(wall);
}

/// Before it makes a cusp, Multall runs both sides straight on from where the trailing edge starts to close.
void square_off(Surface& surface, const Stations& stations) {
  const auto thickness = [&](std::size_t n) { return surface[n].thickness / surface[n].place.y; };
  const auto upper = [&](std::size_t n) { return surface[n].upper / surface[n].place.y; };
  std::size_t last = std::max(stations.leading + 21, stations.trailing) - 20;
  while (last < stations.trailing && thickness(last + 1) >= 0.9 * thickness(last)) ++last;
  if (last < stations.leading + 2) return;
  const std::vector<double> along = arc_lengths(meridional_line(surface));
  if (along[last] == along[last - 2]) return;
  for (std::size_t n = last + 1; n <= stations.trailing; ++n) {
    const double share = (along[n] - along[last - 2]) / (along[last] - along[last - 2]);
    const double width = std::lerp(thickness(last - 2), thickness(last), share);
    const double camber = std::lerp(upper(last - 2), upper(last), share) - width / 2;
    surface[n].thickness = std::max(width, 0.0) * surface[n].place.y;
    surface[n].upper = camber * surface[n].place.y + surface[n].thickness / 2;
  }
}

/// Multall takes a plate with no thickness, or sides that cross, where an outline must enclose something.
/// Gives whether the section had to be thickened.
bool thicken(Surface& surface, const Stations& stations) {
  const auto blade = std::span(surface).subspan(stations.leading, stations.trailing - stations.leading + 1);
  const double chord = norm(blade.back().place - blade.front().place);
  const double least = 1e-3 * chord;
  const auto [thinnest, thickest] = std::ranges::minmax(blade, {}, &Station::thickness);
  if (thinnest.thickness > -least && thickest.thickness >= least / 2) return false;
  for (Station& station : blade) {
    const double share = norm(station.place - blade.front().place) / std::max(chord, 1e-300);
    const double added = std::max(4 * least * share * (1 - share) - station.thickness, 0.0);
    station = {station.place, station.upper + added / 2, station.thickness + added};
  }
  return true;
}

/// Multall interpolates r theta along the span, and a bent passage's loft theta. With few sections the two
/// differ, so more are put between them.
std::vector<Surface> filled_in(const std::vector<Surface>& given) {
  const std::size_t parts = given.size() == 2 ? 4 : 2;
  std::vector<Surface> filled((given.size() - 1) * parts + 1);
  for (std::size_t j = 0; j < given[0].size(); ++j) {
    std::array<Polyline, 4> columns;
    double span = 0;
    for (std::size_t n = 0; n < given.size(); ++n) {
      const auto [place, upper, thickness] = given[n][j];
      const double step = n > 0 ? norm(place - given[n - 1][j].place) : 1;
      if (!(span + step > span)) return given;
      span += step;
      for (std::size_t column = 0; const double value : {place.x, place.y, upper, thickness})
        columns[column++].push_back({span, value});
    }
    for (std::size_t n = 0; n < filled.size(); ++n) {
      const std::size_t below = std::min(n / parts, given.size() - 2);
      const double at = std::lerp(columns[0][below].x, columns[0][below + 1].x,
                                  static_cast<double>(n - below * parts) / static_cast<double>(parts));
      const auto value = [&](int column) { return interpolate(columns[column], at); };
      if (!(value(1) > 0)) return given;
      filled[n].push_back({{value(0), value(1)}, value(2), value(3)});
    }
  }
  return filled;
}

Loop loop_of(const Surface& surface, const DeckRow& row) {
  const auto [count, leading, trailing] = row.stations;
  // Rounding leaves a closed edge a little open, or crossed.
  const double closed = 1e-4 * norm(surface[trailing].place - surface[leading].place);
  Loop loop;
  for (std::size_t n = leading; n <= trailing; ++n)
    loop.push_back({surface[n].place.x, surface[n].place.y, surface[n].upper / surface[n].place.y});
  for (std::size_t n = trailing + 1; n-- > leading;) {
    const auto [place, upper, thickness] = surface[n];
    if ((n == leading || n == trailing) && thickness < closed) continue;
    loop.push_back({place.x, place.y, (upper - std::max(thickness, 0.0)) / place.y});
  }
  return loop;
}

void set_gap(const Deck& deck, const DeckRow& given, Row& row, Machine& machine) {
  const std::string key = row_key(machine.rows.size());
  if (given.gap_start < 0)
    machine.leave_out(key, "the shroud's seal and its leakage; the blade meets both walls.");
  if (given.gap_start <= 0) return;
  const Polyline hub = wall_line(given, 0);
  const Polyline casing = wall_line(given, 1);
  const auto span = [&](std::size_t n) { return norm(casing[n] - hub[n]); };
  (given.gap_start == 1 ? row.hub_gap : row.tip_gap) =
      Gap{given.gap[0] * span(given.stations.leading), given.gap[1] * span(given.stations.trailing)};
  double reach = -1;
  for (std::size_t k = 0; k < given.thinning.size(); ++k) {
    if (given.thinning[k] != 1)
      reach = std::max(reach, given.gap_start == 1 ? deck.grid_spans[k] : 1 - deck.grid_spans[k]);
  }
  if (reach < 0) return;
  machine.leave_out(key,
                    fmt::format("the thickness factors, which thin the blade over {:.2g} % of the span from "
                                "its gap's wall. bladerow pinches the blade's end in its own way.",
                                100 * reach));
}

/// A wall turns strictly between two stations; 0, or too large a number, is the last.
WallMotion wall_motion(const DeckRow& row, int wall) {
  const int count = static_cast<int>(row.stations.count);
  const auto station = [&](int end) {
    const int given = row.turning[2 * wall + end];
    return given == 0 ? count : std::clamp(given, 1, count);
  };
  const double rpm = wall == 0 ? row.hub_rpm : row.rpm;
  if (rpm == 0 || station(1) - station(0) < 2) return {};
  const Polyline line = wall_line(row, wall);
  WallMotion motion = {rpm};
  if (station(0) > 1) motion.from = 0.5 * (line[station(0) - 1] + line[station(0)]);
  if (station(1) < count) motion.to = 0.5 * (line[station(1) - 2] + line[station(1) - 1]);
  return motion;
}

void set_transition(const DeckRow& given, Row& row, Machine& machine) {
  std::vector<double> fractions = given.new_grid;
  if (fractions.empty()) {
    const std::vector<double> along = arc_lengths(meridional_line(given.surfaces[given.surfaces.size() / 2]));
    const double start = along[given.stations.leading];
    for (std::size_t n = 0; n <= given.stations.trailing; ++n)
      fractions.push_back((along[n] - start) / (along[given.stations.trailing] - start));
  }
  const auto fraction = [&](int side) {
    return fractions[std::clamp(given.transition[side], 1, static_cast<int>(fractions.size())) - 1];
  };
  for (int side = 0; side < 2; ++side) {
    if (fraction(side) > 0) row.transition[side] = fraction(side);
  }
  if (!machine.stream_tube && std::max(given.transition[2], given.transition[3]) > 1)
    machine.leave_out(row_key(machine.rows.size()),
                      "the transition points on the endwalls, which are turbulent.");
}

void add_row(const Deck& deck, const DeckRow& given, Machine& machine) {
  Row row = {.title = given.title, .blade_count = given.blade_count, .rpm = given.rpm};
  bool thickened = false;
  const bool few = given.surfaces.size() < 5 && !machine.stream_tube && is_radial(machine);
  for (Surface surface : few ? filled_in(given.surfaces) : given.surfaces) {
    if (given.new_cusp) square_off(surface, given.stations);
    thickened = thicken(surface, given.stations) || thickened;
    row.blade.push_back(loop_of(surface, given));
  }
  if (thickened) {
    machine.assume(row_key(machine.rows.size()),
                   "where the deck's blade has no thickness, or less, it has up to 0.1 % of its chord.");
  }
  set_gap(deck, given, row, machine);
  if (deck.viscous) set_transition(given, row, machine);
  for (int wall = 0; wall < 2; ++wall) {
    if (deck.viscous && !machine.slip[wall]) row.walls[wall] = wall_motion(given, wall);
  }
  if (static_cast<int>(given.surfaces.size()) > std::max(deck.working_sections, 2)) {
    machine.assume(
        row_key(machine.rows.size()),
        fmt::format("all {} sections are used, where Multall would first reduce them to {} (NSECS_IN).",
                    given.surfaces.size(), deck.working_sections));
  }
  machine.rows.push_back(std::move(row));
}

}  // namespace

Machine read_multall(const Text& text) {
  Machine machine = {.file = text.name, .format = "Multall deck", .walls_end_at_ends = true};
  Cards cards(text);
  Deck deck = read_deck(cards, machine);
  if (deck.shift_mode == 1) close_up(deck);
  machine.hub = joined_wall(deck, 0);
  machine.casing = joined_wall(deck, 1);
  require_walls(machine);
  if (deck.blade_to_blade()) {
    machine.stream_tube = true;
    machine.slip = {true, true};
    machine.assume(
        "passage",
        "the deck is blade-to-blade (KM = 2), so the walls are the two faces of its stream tube, and "
        "have no friction. The mass flow is that of the tube.");
  }
  machine.assume(
      "rows",
      "each blade is a smooth curve through its stations from JLE to JTE, where Multall has straight "
      "lines. A blunt trailing edge gets bladerow's cusp in place of any in the deck.");
  for (const DeckRow& row : deck.rows) add_row(deck, row, machine);
  machine.flow = deck_flow(deck, machine);
  return machine;
}

}  // namespace bladerow::foreign
