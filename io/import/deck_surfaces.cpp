#include <fmt/format.h>

#include <algorithm>

#include "io/import/deck.hpp"
#include "mesh/outline.hpp"

// A section's cards, and what Multall makes of them.
namespace bladerow::foreign {
namespace {

constexpr int most_design_points = 1000;

/// Each pass moves a point a quarter of the way to the line between its neighbours.
void smooth(Polyline& line, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    const Polyline old = line;
    for (std::size_t n = 1; n + 1 < old.size(); ++n) {
      const double share = (old[n].x - old[n - 1].x) / (old[n + 1].x - old[n - 1].x);
      line[n].y = std::lerp(old[n].y, std::lerp(old[n - 1].y, old[n + 1].y, share), 0.25);
    }
  }
}

double camber_theta(const Station& station) {
  return (station.upper - station.thickness / 2) / station.place.y;
}

/// Turns a whole section about the axis.
void turn(Surface& surface, double angle) {
  for (Station& station : surface) station.upper += angle * station.place.y;
}

void require_valid(const Cards& cards, const Surface& surface) {
  for (const Station& station : surface) {
    const bool finite =
        std::abs(station.place.x) + std::abs(station.upper) + std::abs(station.thickness) < 1e6;
    if (!finite || !(station.place.y > 0 && station.place.y < 1e6))
      cards.fail("the radii" + cards.part +
                 " must be above 0, and all lengths under 1e6 m. Check the scale factors.");
  }
}

Surface read_coordinates(Cards& cards, std::size_t count, Scales& scales) {
  const auto read = [&](const std::string& what, bool shifts, Scale& scale) {
    const auto given =
        cards.numbers(shifts ? 2 : 1, (shifts ? "the scale and shift of " : "the scale of ") + what);
    scale = {given[0], shifts ? given[1] : 0};
    std::vector<double> values = cards.numbers(count, what);
    for (double& value : values) value = scale.of(value);
    return values;
  };
  Scale other;
  const auto x = read("the x coordinates", true, scales.x);
  const auto upper = read("the r-theta coordinates", true, other);
  const auto thickness = read("the thicknesses", false, other);
  const auto r = read("the radii", true, scales.r);
  Surface surface;
  for (std::size_t n = 0; n < count; ++n) surface.push_back({{x[n], r[n]}, upper[n], thickness[n]});
  return surface;
}

/// The stream surface of a new design, against the distance from the leading edge in chords.
struct DesignSurface {
  Polyline x, r, spacing;
  double chord = 0;
};

DesignSurface read_design_surface(Cards& cards) {
  const auto given = cards.label().numbers(3, "N_SS, N_LE and N_TE");
  const int count = cards.within(given[0], 2, most_design_points, "N_SS");
  const int leading = cards.within(given[1], 1, count - 1, "N_LE");
  const int trailing = cards.within(given[2], leading + 1, count, "N_TE");
  Polyline places;
  std::vector<double> spacings;
  cards.label();
  for (int n = 0; n < count; ++n) {
    const auto point = cards.numbers(3, "x, r and the spacing on the stream surface");
    places.push_back({point[0], point[1]});
    spacings.push_back(point[2]);
  }
  const std::vector<double> along = arc_lengths(places);
  DesignSurface surface = {.chord = along[trailing - 1] - along[leading - 1]};
  for (int n = 0; n < count; ++n) {
    const double at = (along[n] - along[leading - 1]) / surface.chord;
    surface.x.push_back({at, places[n].x});
    surface.r.push_back({at, places[n].y});
    surface.spacing.push_back({at, spacings[n]});
  }
  require_rising(cards, surface.x, "the distances along the stream surface");
  return surface;
}

/// Each station's distance from the leading edge, in chords. Those off the blade only mark out the walls.
std::vector<double> design_stations(const Polyline& spacing, const Stations& stations, double ahead,
                                    double behind) {
  const auto [count, leading, trailing] = stations;
  const auto step = [&](std::size_t n) {
    const double at =
        static_cast<double>(n - stations.leading) / static_cast<double>(stations.trailing - stations.leading);
    return std::max(interpolate(spacing, at), 1e-6);
  };
  std::vector<double> along(count);
  for (std::size_t n = leading + 1; n <= trailing; ++n) along[n] = along[n - 1] + step(n - 1) + step(n);
  for (std::size_t n = leading + 1; n <= trailing; ++n) along[n] /= along[trailing];
  for (std::size_t n = 0; n < leading; ++n)
    along[n] = -ahead * static_cast<double>(leading - n) / static_cast<double>(leading);
  for (std::size_t n = trailing + 1; n < count; ++n)
    along[n] = 1 + behind * static_cast<double>(n - trailing) / static_cast<double>(count - 1 - trailing);
  return along;
}

/// From the camber line's angle, and the tangential thickness on each side of it.
Surface read_design(Cards& cards, const Stations& stations) {
  const DesignSurface stream = read_design_surface(cards);
  const auto given = cards.label().numbers(2, "NNEW and NSMOOTH");
  const int count = cards.within(given[0], 2, most_design_points, "NNEW");
  const int passes = cards.within(given[1], 0, most_design_points, "NSMOOTH");
  std::array<Polyline, 3> columns;
  cards.label();
  for (int n = 0; n < count; ++n) {
    const auto point = cards.numbers(4, "the fraction of chord, the angle and the two thicknesses");
    for (int column = 0; column < 3; ++column) columns[column].push_back({point[0], point[column + 1]});
  }
  require_rising(cards, columns[0], "the fractions of chord");
  for (Polyline& column : columns) smooth(column, passes);
  const auto& [angle, above, below] = columns;
  const auto extent = cards.label().numbers(3, "FRAC_CHORD_UP, FRAC_CHORD_DWN and RTHETA_MID");

  const std::vector<double> along = design_stations(stream.spacing, stations, extent[0], extent[1]);
  Surface surface;
  double theta = 0;
  double last_slope = 0;
  for (std::size_t n = 0; n < along.size(); ++n) {
    const Vec2 place = {interpolate(stream.x, along[n]), interpolate(stream.r, along[n])};
    const double slope = std::tan(degree * interpolate(angle, std::clamp(along[n], 0.0, 1.0))) / place.y;
    if (n > 0) theta += (slope + last_slope) / 2 * (along[n] - along[n - 1]) * stream.chord;
    last_slope = slope;
    const double size = n > stations.leading && n <= stations.trailing ? stream.chord : 0;
    const double upper = size * interpolate(above, along[n]);
    surface.push_back({place, theta * place.y + upper, upper + size * interpolate(below, along[n])});
  }
  const Station middle = surface[(stations.leading + stations.trailing) / 2];
  turn(surface, extent[2] / middle.place.y - camber_theta(middle));
  return surface;
}

/// Takes an angle off the camber line everywhere, keeping the stations and the thickness square to it.
void restagger(Cards& cards, Surface& surface, const Stations& stations) {
  const auto given = cards.label().settings({0, 0.5}, "ROTATE and FRACX_ROT");
  const double rotation = given[0] * degree;
  const Surface old = surface;
  const std::size_t last = old.size() - 1;
  const std::vector<double> along = arc_lengths(meridional_line(old));
  const auto angle = [&](std::size_t n) {
    n = std::clamp<std::size_t>(n, 1, last - 1);
    return std::atan2(old[n].place.y * (camber_theta(old[n + 1]) - camber_theta(old[n - 1])),
                      along[n + 1] - along[n - 1]);
  };
  double theta = 0;
  for (std::size_t n = 0; n <= last; ++n) {
    const bool on_blade = n >= stations.leading && n <= stations.trailing;
    if (on_blade && std::abs(angle(n) - rotation) >= 89 * degree)
      cards.fail("ROTATE" + cards.part + " turns the blade past the tangential direction.");
    if (on_blade && n > 0)
      theta +=
          (along[n] - along[n - 1]) * std::tan((angle(n) + angle(n - 1)) / 2 - rotation) / old[n - 1].place.y;
    if (on_blade) surface[n].thickness *= std::cos(angle(n)) / std::cos(angle(n) - rotation);
    surface[n].upper = theta * old[n].place.y + surface[n].thickness / 2;
  }
  const double held = std::lerp(along[stations.leading], along[stations.trailing], given[1]);
  const std::size_t pivot = std::clamp<std::size_t>(std::ranges::upper_bound(along, held) - along.begin(),
                                                    stations.leading, stations.trailing);
  turn(surface, camber_theta(old[pivot]) - camber_theta(surface[pivot]));
}

/// The unit vector along a surface.
Vec2 direction_at(const Surface& surface, std::size_t n) {
  const Vec2 step = surface[std::min(n + 1, surface.size() - 1)].place - surface[n == 0 ? 0 : n - 1].place;
  return (1 / std::max(norm(step), 1e-300)) * step;
}

/// Multall measures height along (dr, dx), not the hub's normal, so in radial flow its lean changes sign.
void lean(Cards& cards, Surface& surface, const Surface& hub) {
  const double angle = cards.label().settings({0}, "ANGLEAN")[0] * degree;
  for (std::size_t n = 0; n < surface.size(); ++n) {
    const Vec2 along = direction_at(hub, n);
    surface[n].upper += angle * dot(surface[n].place - hub[n].place, Vec2{along.y, along.x});
  }
}

}  // namespace

Polyline meridional_line(const Surface& surface) {
  Polyline line(surface.size());
  std::ranges::transform(surface, line.begin(), &Station::place);
  return line;
}

double interpolate(const Polyline& line, double x) {
  const auto size = static_cast<std::ptrdiff_t>(line.size());
  const std::ptrdiff_t after = std::ranges::upper_bound(line, x, {}, &Vec2::x) - line.begin();
  const std::ptrdiff_t count = std::min<std::ptrdiff_t>(size, after == 0 || after == size ? 2 : 4);
  const std::ptrdiff_t first = std::clamp<std::ptrdiff_t>(after - 2, 0, size - count);
  double sum = 0;
  for (std::ptrdiff_t n = first; n < first + count; ++n) {
    double term = line[n].y;
    for (std::ptrdiff_t m = first; m < first + count; ++m) {
      if (m != n) term *= (x - line[m].x) / (line[n].x - line[m].x);
    }
    sum += term;
  }
  return sum;
}

void require_rising(const Cards& cards, const Polyline& line, const std::string& what) {
  for (std::size_t n = 1; n < line.size(); ++n) {
    if (!(line[n].x > line[n - 1].x)) cards.fail(what + cards.part + " must rise from each to the next.");
  }
}

Surface read_surface(Cards& cards, const DeckRow& row, Scales& scales) {
  const auto flags = cards.label().label().settings({0, 0, 0}, "IF_DESIGN, IF_RESTAGGER and IF_LEAN");
  Surface surface =
      flags[0] != 0 ? read_design(cards, row.stations) : read_coordinates(cards, row.stations.count, scales);
  require_valid(cards, surface);
  if (flags[1] != 0) restagger(cards, surface, row.stations);
  if (flags[2] != 0) lean(cards, surface, row.surfaces.empty() ? surface : row.surfaces[0]);
  require_valid(cards, surface);
  return surface;
}

Surface read_stream_tube(Cards& cards, const Surface& surface, double length) {
  cards.label().numbers(1, "Q3DFORCE");
  const int count = cards.within(cards.numbers(1, "NSS")[0], 1, most_design_points, "NSS");
  Polyline given;
  for (const double at : cards.numbers(count, "the fractions along the stream surface"))
    given.push_back({at, 0});
  require_rising(cards, given, "the fractions along the stream surface");
  const auto depths = cards.numbers(count, "the stream surface's thicknesses");
  if (std::ranges::min(depths) <= 0) cards.fail("the stream surface's thicknesses must be above 0.");
  for (int n = 0; n < count; ++n) given[n].y = 0.05 * length * depths[n] / depths[0];

  const std::vector<double> along = arc_lengths(meridional_line(surface));
  Polyline depth;
  for (const double at : along) depth.push_back({at, interpolate(given, at / along.back())});
  smooth(depth, 5);
  depth.front().y = depth[1].y;
  depth.back().y = depth[depth.size() - 2].y;
  Surface far = surface;
  for (std::size_t n = 0; n < far.size(); ++n) {
    const Vec2 ahead = direction_at(surface, n);
    far[n].place = far[n].place + depth[n].y * Vec2{-ahead.y, ahead.x};
    far[n].upper *= far[n].place.y / surface[n].place.y;
  }
  require_valid(cards, far);
  return far;
}

}  // namespace bladerow::foreign
