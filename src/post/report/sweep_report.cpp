#include "src/post/report/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <functional>
#include <map>
#include <optional>
#include <span>

#include "io/plot/plot.hpp"
#include "src/post/report/overlay.hpp"

namespace bladerow {
namespace {

using plot::element;
using plot::Html;
using plot::Plot;
using Row = SweepRow;

struct SweepTable : SweepPoints {
  const std::vector<Row>& rows;
};

struct Figure {
  std::string name;
  std::string unit;
  std::string column;
  int decimals;  ///< negative for five significant figures

  std::string label() const { return unit.empty() ? name : fmt::format("{} ({})", name, unit); }
};

/// The unit of a bare number given for a key, where the key's name tells it.
std::string bare_unit(std::string_view key) {
  constexpr std::pair<std::string_view, std::string_view> endings[] = {
      {"angle", "deg"},   {"stagger", "deg"},    {"lean", "deg"},     {"sweep", "deg"},
      {"pressure", "Pa"}, {"temperature", "K"},  {"velocity", "m/s"}, {"blade_speed", "m/s"},
      {"pitch", "m"},     {"chord", "m"},        {"tip_gap", "m"},    {"radius", "m"},
      {"throat", "m"},    {"passage.span", "m"}, {"offset", "m"}};
  if (key.find("shape.bend_") != std::string_view::npos) return "deg";
  for (const auto& [ending, unit] : endings) {
    if (key.ends_with(ending)) return std::string(unit);
  }
  return "";
}

/// A key's values along an axis: as numbers if all are numbers in one unit, else in the order first met.
struct KeyAxis {
  KeyAxis(const SweepTable& table, std::size_t key) : axis{table.keys[key]} {
    std::optional<std::string> unit;
    for (const Row& row : table.rows) {
      const std::string& text = table.values[row.point].at(key);
      double number = 0;
      const auto [end, error] =
          std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), text.data() + text.size(), number);
      std::string rest(end, text.data() + text.size());
      std::erase(rest, ' ');
      numeric = numeric && error == std::errc() && std::isfinite(number) && rest == unit.value_or(rest);
      unit = rest;
      if (places.try_emplace(text, number).second) axis.names.push_back(text);
    }
    if (numeric) {
      axis.names.clear();
      if (unit && unit->empty()) unit = bare_unit(table.keys[key]);
      if (unit && !unit->empty()) axis.label += " (" + *unit + ")";
    }
    for (std::size_t n = 0; n < axis.names.size(); ++n) places[axis.names[n]] = static_cast<double>(n);
  }

  plot::PlotAxis axis;
  std::map<std::string, double> places;
  bool numeric = true;
};

/// The points that differ only in one key, in order along it.
struct Family {
  std::string label;
  std::vector<const Row*> rows;
};

std::vector<Family> families(const SweepTable& table, std::size_t key, const KeyAxis& along) {
  std::vector<Family> all;
  std::map<std::string, std::size_t> numbers;
  for (const Row& row : table.rows) {
    std::vector<std::string> others;
    for (std::size_t n = 0; n < table.keys.size(); ++n) {
      if (n != key) others.push_back(table.keys[n] + " = " + table.values[row.point].at(n));
    }
    const std::string label = fmt::format("{}", fmt::join(others, ", "));
    const auto [entry, is_new] = numbers.try_emplace(label, all.size());
    if (is_new) all.push_back({label});
    all[entry->second].rows.push_back(&row);
  }
  for (Family& family : all) {
    std::ranges::stable_sort(family.rows, {},
                             [&](const Row* row) { return along.places.at(table.values[row->point][key]); });
  }
  return all;
}

/// Lines join the sound points of each family. The others are crosses, and break the line.
template <class Place>
Plot curves(Plot plot, const std::vector<Family>& all, bool joined, const Place& place) {
  constexpr std::size_t most_colours = 7;
  constexpr std::size_t most_labels = 12;
  const bool scattered =
      std::ranges::all_of(all, [](const Family& family) { return family.rows.size() == 1; });
  plot::Curve unsound{{}, {plot::rgb(0xc0311a), 0}, "Not converged, or choked", plot::Marker::cross};
  for (std::size_t n = 0; n < all.size(); ++n) {
    const double share = static_cast<double>(n) / static_cast<double>(all.size());
    const plot::Colour colour = scattered ? plot::series_colour(0)
                                : all.size() > most_colours
                                    ? plot::map_colour(plot::ColourMap::sequential, share)
                                    : plot::series_colour(n);
    const bool named = !scattered && (n % (1 + (all.size() - 1) / most_labels) == 0 || n + 1 == all.size());
    plot::Curve& curve = plot.curves.emplace_back(
        plot::Curve{{},
                    {colour, joined ? 1.6 : 0},
                    named ? all[n].label : "",
                    joined && all[n].rows.size() > 60 ? plot::Marker::none : plot::Marker::dot});
    for (const Row* row : all[n].rows) {
      const Vec2 point = place(*row);
      curve.points.push_back(row->succeeded() ? point : Vec2{no_figure, no_figure});
      if (!row->succeeded() && std::isfinite(point.x + point.y)) unsound.points.push_back(point);
    }
  }
  if (!unsound.points.empty()) plot.curves.push_back(unsound);

  return plot;
}

Html point_table(const SweepTable& table, const std::vector<Figure>& figures) {
  std::vector<std::vector<Html>> lines{{"Point"}};
  for (const std::string& key : table.keys) lines[0].emplace_back(key);
  lines[0].emplace_back("Status");
  for (const Figure& figure : figures) lines[0].emplace_back(figure.label());
  Html failures;
  for (const Row& row : table.rows) {
    const std::string number = std::to_string(lines.size());
    std::vector<Html> line{row.has_report ? plot::file_link(row.folder + "/report.html", number)
                                          : Html(number)};
    line.insert(line.end(), table.values[row.point].begin(), table.values[row.point].end());
    line.push_back(element("span", row.status, row.succeeded() ? "" : "failed"));
    for (const Figure& figure : figures) {
      const double value = row.figure(figure.column);
      line.emplace_back(figure.decimals < 0 ? significant(value, 5, Signs::typeset)
                                            : fixed(value, figure.decimals, Signs::typeset));
    }
    lines.push_back(line);
    if (!row.succeeded() && !row.message.empty())
      failures += element("p", "Point " + number + ": " + row.message, "note");
  }
  return plot::table(lines) + failures;
}

/// Each warning once, with the points that it is about.
Html warning_notes(const SweepTable& table) {
  std::vector<std::string> in_order;
  std::map<std::string, std::vector<std::size_t>> points;
  for (std::size_t n = 0; n < table.rows.size(); ++n) {
    for (const std::string& warning : table.rows[n].warnings) {
      if (!points.contains(warning)) in_order.push_back(warning);
      points[warning].push_back(n + 1);
    }
  }
  Html notes;
  for (const std::string& warning : in_order) {
    const std::vector<std::size_t>& numbers = points[warning];
    const std::string which =
        numbers.size() == table.rows.size()
            ? "Every point"
            : fmt::format("Point{} {}", numbers.size() == 1 ? "" : "s", fmt::join(numbers, ", "));
    notes += element("p", fmt::format("{}: {}", which, warning), "note");
  }
  return notes;
}

Html tally(const SweepTable& table) {
  std::map<std::string, int> counts;
  for (const Row& row : table.rows) ++counts[row.status];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) parts.push_back(fmt::format("{} {}", count, status));
  const auto warned = std::ranges::count_if(table.rows, [](const Row& row) { return !row.warnings.empty(); });
  return element(
      "p",
      element("b", fmt::format("{} point{}", table.rows.size(), table.rows.size() == 1 ? "" : "s")) +
          fmt::format("{}{}.", parts.empty() ? "" : ": ", fmt::join(parts, ", ")) +
          (warned == 0 ? "" : fmt::format(" {} with a warning, listed at the end.", warned)),
      std::ranges::all_of(table.rows, &Row::succeeded) ? "good" : "caution");
}

}  // namespace

std::string sweep_report_html(const Case& setup, const SweepPoints& points, const std::vector<SweepRow>& rows,
                              const std::vector<ResultTables>& overlaid) {
  const SweepTable table{points, rows};
  const bool flat = !setup.passage.annular() && !setup.passage.span;
  const bool diffuses = std::ranges::any_of(
      rows, [](const Row& row) { return row.figure("exit_mach") < row.figure("inlet_mach"); });
  const auto given = [&](const Figure& figure) {
    return std::ranges::any_of(table.rows,
                               [&](const Row& row) { return std::isfinite(row.figure(figure.column)); });
  };
  const Figure flow{"Mass flow", flat ? "kg/s per m" : "kg/s", "mass_flow", -1};
  const Figure ratio{"Total pressure ratio", "", "total_pressure_ratio", 5};
  const Figure efficiency{"Isentropic efficiency", "", "isentropic_efficiency", 4};
  std::vector<Figure> figures{
      flow,
      {"Exit angle", "deg", "exit_angle", 2},
      {"Loss coefficient", "", "loss_coefficient", 4},
      {"Compressor loss coefficient", "", diffuses ? "compressor_loss_coefficient" : "", 4},
      ratio,
      efficiency,
      {"Deviation", "deg", setup.rows.size() == 1 ? "deviation" : "", 2},
      {"Peak isentropic Mach", "", setup.rows.size() == 1 ? "peak_isentropic_mach" : "", 3},
      {"Transition, upper side", "x / cx", "transition_upper", 3},
      {"Transition, lower side", "x / cx", "transition_lower", 3},
      {"Separation, upper side", "x / cx", "separation_upper", 3},
      {"Separation, lower side", "x / cx", "separation_lower", 3}};
  std::erase_if(figures, std::not_fn(given));

  std::vector<plot::Section> sections;
  // A speed line runs along the outlet condition, or failing that the key with the most values.
  std::vector<Family> speed_lines;
  std::size_t best_rank = 0;
  for (std::size_t key = 0; key < table.keys.size(); ++key) {
    const KeyAxis along(table, key);
    if (along.places.size() < 2 && table.rows.size() > 1) continue;
    const std::vector<Family> all = families(table, key, along);
    std::vector<Plot> plots;
    plots.reserve(figures.size());
    for (const Figure& figure : figures) {
      plots.push_back(
          curves({figure.name, along.axis, {figure.label()}}, all, along.numeric, [&](const Row& row) {
            return Vec2{along.places.at(table.values[row.point][key]), row.figure(figure.column)};
          }));
    }
    sections.push_back({"Against " + table.keys[key], plot::svg_row(plots)});
    const std::size_t rank =
        along.places.size() + (table.keys[key].starts_with("outlet.") ? table.rows.size() : 0);
    if (rank > best_rank) speed_lines = all;
    best_rank = std::max(best_rank, rank);
  }
  if (given(efficiency)) {
    std::vector<Plot> plots;
    for (const Figure& figure : {ratio, efficiency}) {
      plots.push_back(
          curves({figure.name, {flow.label()}, {figure.label()}}, speed_lines, true, [&](const Row& row) {
            return Vec2{row.figure(flow.column), row.figure(figure.column)};
          }));
    }
    sections.insert(sections.begin(), {"Speed lines", plot::svg_row(plots)});
  }
  for (plot::Section& section : overlay_sections(overlaid, true)) {
    if (!section.content.empty() && overlaid.size() < rows.size())
      section.content += element(
          "p",
          fmt::format("{} of the {} points are shown. For others, give their folders to `bladerow overlay`.",
                      overlaid.size(), rows.size()),
          "note");
    sections.push_back(std::move(section));
  }
  sections.push_back({"Points", point_table(table, figures)});
  sections.push_back({"Warnings", warning_notes(table)});
  const bool inviscid = !setup.viscous() && !given({"", "", "reynolds", 0});
  return plot::page("Sweep of " + setup.name,
                    tally(table) + (inviscid ? element("p", inviscid_note, "note") : Html()), sections);
}

std::string map_report_html(const Case& setup, const SweepPoints& points, const std::vector<SweepRow>& rows) {
  const SweepTable table{points, rows};
  const bool flat = !setup.passage.annular() && !setup.passage.span;
  const Figure flow{"Mass flow", flat ? "kg/s per m" : "kg/s", "mass_flow", -1};
  const std::vector<Figure> figures{flow,
                                    {"Total pressure ratio", "", "total_pressure_ratio", 4},
                                    {"Isentropic efficiency", "", "isentropic_efficiency", 4},
                                    {"Mean exit static pressure", "Pa", "exit_static_pressure", 0},
                                    {"Incidence", "deg", "incidence", 1}};
  std::vector<Family> lines = families(table, 1, KeyAxis(table, 1));
  Html limits =
      element("p",
              "Each line ends at the last point with a steady solution. That is a numerical limit, not a "
              "measured stall: it moves with the mesh and the flow model, and a real machine may stall "
              "before it or after it.",
              "note");
  for (Family& line : lines) {
    const Row& last = *line.rows.back();
    line.label = points.values[last.point][0] + " % speed";
    if (!last.succeeded()) continue;
    limits += element(
        "p", fmt::format("{}, at {:.1f} % of the line's greatest flow. {}", line.label,
                         100 * last.figure(flow.column) / line.rows[0]->figure(flow.column), last.message));
  }
  std::vector<Plot> plots;
  for (const Figure& figure : std::span(figures).subspan(1)) {
    const auto place = [&](const Row& row) {
      return Vec2{row.figure(flow.column), row.figure(figure.column)};
    };
    plots.push_back(curves({figure.name, {flow.label()}, {figure.label()}}, lines, true, place));
    plot::Curve limit{{},
                      {plot::ink, plots.size() == 1 ? 1.0 : 0.0, true},
                      "Last steady point (numerical)",
                      plot::Marker::circle};
    for (const Family& line : lines) {
      if (line.rows.back()->succeeded()) limit.points.push_back(place(*line.rows.back()));
    }
    plots.back().curves.push_back(limit);
  }
  return plot::page("Map of " + setup.name, tally(table),
                    {{"Speed lines", plot::svg_row(plots) + limits},
                     {"Points", point_table(table, figures)},
                     {"Warnings", warning_notes(table)}});
}

}  // namespace bladerow
