#include <fmt/format.h>

#include <algorithm>

#include "io/import/deck.hpp"
#include "mesh/outline.hpp"

// The cards of one row.
namespace bladerow::foreign {
namespace {

int read_count(Cards& cards, int least, const std::string& what) {
  return cards.within(cards.numbers(1, what)[0], least, most_nodes, what);
}

Stations read_stations(Cards& cards) {
  const auto given = cards.label().numbers(3, "JM, JLE and JTE");
  const std::size_t count = cards.within(given[0], 3, most_nodes, "JM");
  const std::size_t leading = cards.within(given[1], 1, static_cast<int>(count) - 2, "JLE");
  const std::size_t trailing =
      cards.within(given[2], static_cast<int>(leading) + 2, static_cast<int>(count), "JTE");
  return {count, leading - 1, trailing - 1};
}

void read_gap(Cards& cards, const Deck& deck, DeckRow& row) {
  const auto ends = cards.label().whole_numbers(2, "KTIPS and KTIPE");
  if (deck.blade_to_blade()) return;
  row.gap_start = ends[0];
  if (ends[0] <= 0) return;
  std::ranges::copy(cards.label().numbers(2, "the gap at the leading and trailing edges"), row.gap.begin());
  if (std::ranges::min(row.gap) < 0 || std::ranges::max(row.gap) >= 0.5)
    cards.fail("the gap" + cards.part + " is a fraction of the span, and must be from 0 to 0.5.");
  if (ends[1] > 0) row.thinning = cards.label().numbers(deck.grid_spans.size(), "the thickness factors");
}

/// `scales` are the last section's factors and shifts, which Multall applies here too.
Polyline read_wall(Cards& cards, const Scales& scales, const std::string& name) {
  const int count = read_count(cards, 2, fmt::format("the number of {} points", name));
  const auto x = cards.numbers(count, fmt::format("the {}'s x", name));
  const auto r = cards.numbers(count, fmt::format("the {}'s radii", name));
  Polyline wall;
  for (int n = 0; n < count; ++n) wall.push_back({scales.x.of(x[n]), scales.r.of(r[n])});
  return wall;
}

/// Listed one by one, or if `count` is 0 as a few against the fraction of the way.
std::vector<double> read_spacings(Cards& cards, int count) {
  if (count > 0) return cards.numbers(count, "the new grid's spacings");
  count = read_count(cards, 2, "the new grid's number of points");
  Polyline given;
  while (given.empty() || given.back().x <= 0.9999) {
    const auto pair = cards.numbers(2, "a fraction and a spacing of the new grid");
    given.push_back({pair[0], pair[1]});
  }
  require_rising(cards, given, "the fractions of the new grid");
  std::vector<double> spacings(count);
  for (int n = 0; n < count; ++n) spacings[n] = interpolate(given, n / (count - 1.0));
  return spacings;
}

void read_new_grid(Cards& cards, DeckRow& row) {
  std::vector<int> counts;
  for (const double count : cards.label().numbers(3, "NUP, NON and NDOWN"))
    counts.push_back(cards.within(count, 0, most_nodes, "each of NUP, NON and NDOWN"));
  row.new_grid.assign(read_spacings(cards, counts[0]).size(), 0);
  for (const double step : read_spacings(cards, counts[1]))
    row.new_grid.push_back(row.new_grid.back() + step);
  if (!(row.new_grid.back() > 0)) cards.fail("the new grid's spacings" + cards.part + " must be above 0.");
  for (double& fraction : row.new_grid) fraction /= row.new_grid.back();
  read_spacings(cards, counts[2]);
  std::ranges::copy(cards.numbers(2, "UPEXT and DWNEXT"), row.reach.begin());
  if (std::ranges::min(row.reach) <= 0) cards.fail("UPEXT and DWNEXT" + cards.part + " must be above 0.");
}

}  // namespace

DeckRow read_row(Cards& cards, const Deck& deck, std::size_t& points) {
  const std::string part = cards.part = fmt::format(" of row {}", deck.rows.size() + 1);
  DeckRow row;
  row.title = cards.label().label().title("the title");
  row.blade_count =
      cards.within(cards.label().numbers(1, "the number of blades")[0], 2, 1'000'000, "the number of blades");
  row.stations = read_stations(cards);
  read_gap(cards, deck, row);
  row.transition = cards.label().whole_numbers(4, "the transition points");
  const bool new_grid = cards.label().whole_numbers(1, "NEW_GRID")[0] != 0;
  const auto speeds = cards.label().numbers(2, "RPMROW and RPMHUB");
  row.rpm = speeds[0];
  row.hub_rpm = speeds[1];
  row.turning = cards.label().whole_numbers(4, "JROTHS, JROTHE, JROTTS and JROTTE");
  row.guessed_exit_pressure = cards.label().numbers(4, "the guessed pressures")[2];

  const auto given =
      cards.label().settings({static_cast<double>(deck.working_sections), 0}, "NSECS_ROW and INSURF");
  int sections = std::max(cards.within(given[0], 1, most_nodes, "NSECS_ROW"), 2);
  if (deck.working_sections == 1 || deck.blade_to_blade()) sections = 2;
  const int walls = cards.within(given[1], 0, 9, "INSURF");
  points += 2 * row.stations.count * sections;
  if (points >= input::limits::table_lines)
    cards.fail(fmt::format("the blades pass the limit of {} points.", input::limits::table_lines));
  const auto options = cards.label().settings({0, 0}, "IF_CUSP and IF_ANGLES");
  row.new_cusp = cards.within(options[0], 0, 2, "IF_CUSP") != 0 && deck.shift_mode >= 2;
  if (options[0] == 1) cards.whole_numbers(3, "ICUSP, LCUSP and LCUSPUP");
  if (options[0] == 2) cards.numbers(5, "NUP_I1, NUP_IM, N_WAKE, SEP_THIK and SEP_DRAG");

  Scales scales;
  for (int n = 1; n <= (deck.blade_to_blade() ? 1 : sections); ++n) {
    cards.part = fmt::format(" of row {}, section {}", deck.rows.size() + 1, n);
    row.surfaces.push_back(read_surface(cards, row, scales));
  }
  cards.part = part;
  if (deck.blade_to_blade()) {
    const Surface& first = (deck.rows.empty() ? row : deck.rows[0]).surfaces[0];
    row.surfaces.push_back(
        read_stream_tube(cards, row.surfaces[0], arc_lengths(meridional_line(first)).back()));
  }
  if (walls == 1 || walls > 2) row.walls[0] = read_wall(cards, scales, "hub");
  if (walls >= 2) row.walls[1] = read_wall(cards, scales, "casing");
  if (options[1] > 0) {
    const int count = read_count(cards.label(), 1, "the number of grid angles");
    for (int list = 0; list < 4; ++list) cards.numbers(count, "the grid angles");
  }
  if (new_grid) read_new_grid(cards, row);
  return row;
}

}  // namespace bladerow::foreign
