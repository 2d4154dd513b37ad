#include "io/import/turbogrid.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/import/lines.hpp"
#include "io/import/meridional.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"

namespace bladerow::foreign {
namespace {

using input::shown;

constexpr std::array<const char*, 3> file_keys = {"Hub Data File", "Shroud Data File", "Profile Data File"};

/// A word may follow the numbers, such as the `le` that marks a leading edge.
Point read_point(const std::string& file, const Line& line, Axes axes) {
  const auto values = coordinates_in(line.text, 3);
  if (!values)
    fail(file, line.number, fmt::format("expected the three numbers x y z, but found {}.", shown(line.text)));
  const double first = (*values)[(axes.axis + 1) % 3];
  const double second = (*values)[(axes.axis + 2) % 3];
  return {(*values)[axes.axis], std::hypot(first, second),
          (axes.left_handed ? -1 : 1) * std::atan2(second, first)};
}

/// A section need not repeat its first point, but one that stops far from it has lost its end.
void close_section(const std::string& file, int line, Loop& loop) {
  unwrap(loop);
  double longest = 0;
  double size = 0;
  for (std::size_t n = 1; n < loop.size(); ++n) {
    longest = std::max(longest, distance(loop[n], loop[n - 1]));
    size = std::max(size, distance(loop[n], loop[0]));
  }
  if (loop.size() >= 3 && distance(loop.back(), loop[0]) <= std::max(4 * longest, 0.3 * size)) return;
  fail(file, line,
       fmt::format(
           "the section that ends here, after {} points, does not come back to its start. The file may have "
           "been cut short.",
           loop.size()));
}

void read_entry(const std::string& file, const Line& line, Information& found) {
  const std::size_t colon = line.text.find(':');
  if (colon == std::string_view::npos)
    fail(file, line.number, fmt::format("expected 'key: value', but found {}.", shown(line.text)));
  const std::string_view name = input::trimmed(line.text.substr(0, colon));
  const std::string key = input::lower_case(name);
  std::string_view value = input::trimmed(line.text.substr(colon + 1));
  if (value.size() > 1 && value.front() == '"' && value.back() == '"')
    value = value.substr(1, value.size() - 2);
  const std::string word = input::lower_case(value);
  const auto require = [&](bool holds, const char* what) {
    if (!holds)
      fail(file, line.number, fmt::format("expected {} for {}, but found {}.", what, name, shown(value)));
  };
  const int count = input::parsed<int>(value).value_or(-1);
  if (key == "axis of rotation") {
    require(word == "x" || word == "y" || word == "z", "X, Y or Z");
    found.axes.axis = word[0] - 'x';
  } else if (key == "coordinate system orientation") {
    require(word.starts_with("right") || word.starts_with("left"), "Righthanded or Lefthanded");
    found.axes.left_handed = word.starts_with("left");
  } else if (key == "number of blade sets") {
    require(count >= 2 && count <= 1'000'000, "a whole number from 2 to 1000000");
    found.blade_sets = count;
  } else if (key == "number of blades per set") {
    require(count >= 0 && count <= 64, "a whole number up to 64");
    found.blades_in_set = count;
  } else if (key == "geometry units") {
    found.unit = length_named(word);
    require(found.unit || word == "unknown", "M, CM, MM, UM, IN, FT or Unknown");
  } else if (const auto at = std::ranges::find(file_keys, key, input::lower_case); at != file_keys.end()) {
    found.files[at - file_keys.begin()] = value;
  } else if (key != "blade loft direction" && !key.ends_with(" le") && !key.ends_with(" te") &&
             found.notes.size() < 20) {
    found.notes.push_back(
        {Note::Kind::left_out, "", fmt::format("line {} of the .inf, {}.", line.number, shown(line.text))});
  }
}

}  // namespace

Information read_information(const Text& inf) {
  Information found = {.axes = {-1}};
  const std::vector<Line> lines = lines_of(inf);
  for (Line line : lines) {
    line.text = input::trimmed(line.text.substr(0, line.text.find('!')));
    if (!line.text.empty()) read_entry(inf.name, line, found);
  }
  const auto require = [&](bool holds, const char* key) {
    if (!holds)
      fail(inf.name, static_cast<int>(lines.size()),
           fmt::format("the file ends here, but expected a line '{}: ...'.", key));
  };
  require(found.blade_sets > 0, "Number of Blade Sets");
  for (std::size_t n = 0; n < file_keys.size(); ++n) require(!found.files[n].empty(), file_keys[n]);
  if (found.axes.axis < 0) {
    found.axes.axis = 2;
    found.notes.push_back({Note::Kind::assumed, "", "the axis of rotation is z, since the .inf names none."});
  }
  return found;
}

std::string bare_name(const std::string& path) { return path.substr(path.find_last_of("/\\") + 1); }

Polyline read_wall_curve(const Text& curve, Axes axes) {
  Polyline wall;
  const std::vector<Line> lines = lines_of(curve);
  for (const Line& line : lines) {
    if (!line.text.empty() && line.text[0] != '#' && line.text[0] != '!')
      wall.push_back(read_point(curve.name, line, axes).meridional());
  }
  if (wall.size() < 2)
    fail(curve.name, static_cast<int>(lines.size()),
         "the file ends here, but expected two or more lines of x y z.");
  return wall;
}

std::vector<Blade> read_profile_curves(const Text& curves, Axes axes, int blades_in_set) {
  const std::vector<Line> lines = lines_of(curves);
  const bool captioned =
      std::ranges::any_of(lines, [](const Line& line) { return line.text.starts_with('#'); });
  std::vector<Blade> blades(1);
  Loop loop;
  int last_line = 0;
  const auto end_section = [&] {
    if (loop.empty()) return;
    close_section(curves.name, last_line, loop);
    blades.back().push_back(std::exchange(loop, {}));
  };
  for (const Line& line : lines) {
    if (line.text.starts_with('#') || (line.text.empty() && !captioned)) {
      end_section();
      if (line.text.starts_with("##") && !blades.back().empty()) blades.emplace_back();
    } else if (!line.text.empty() && line.text[0] != '!') {
      loop.push_back(read_point(curves.name, line, axes));
      last_line = line.number;
    }
  }
  end_section();

  // Some programs start every section with ##, and others list a splitter's straight after the main blade's.
  const auto wanted = static_cast<std::size_t>(blades_in_set);
  if (blades.size() > 1 &&
      std::ranges::all_of(blades, [](const Blade& blade) { return blade.size() == 1; })) {
    for (std::size_t n = 1; n < blades.size(); ++n) blades[0].push_back(std::move(blades[n][0]));
    blades.resize(1);
  }
  if (blades.size() == 1 && wanted > 1 && blades[0].size() % wanted == 0) {
    const Blade all = std::move(blades[0]);
    const auto each = static_cast<std::ptrdiff_t>(all.size() / wanted);
    blades.clear();
    for (std::ptrdiff_t n = 0; n < blades_in_set; ++n)
      blades.emplace_back(all.begin() + n * each, all.begin() + (n + 1) * each);
  }
  const int end = static_cast<int>(lines.size());
  if (wanted > 0 && blades.size() != wanted)
    fail(curves.name, end,
         fmt::format("the .inf has {} blades in a set, but this file has {}. A line of ## starts each.",
                     wanted, blades.size()));
  for (const Blade& blade : blades) {
    if (blade.size() < 2)
      fail(curves.name, end,
           fmt::format("expected two or more sections of each blade, each after a line of #, but one has {}.",
                       blade.size()));
  }
  return blades;
}

Machine read_turbogrid(const Text& inf, const std::function<Text(const std::string&)>& open,
                       std::optional<double> unit) {
  const Information found = read_information(inf);
  const auto curve = [&](std::size_t n) {
    try {
      return open(found.files[n]);
    } catch (const InputError& error) {
      fail(inf.name, 0, fmt::format("{}: {}", file_keys[n], error.what()));
    }
  };
  Machine machine = {.file = inf.name, .format = "TurboGrid .inf", .notes = found.notes};
  machine.hub = read_wall_curve(curve(0), found.axes);
  machine.casing = read_wall_curve(curve(1), found.axes);
  const std::vector<Blade> blades = read_profile_curves(curve(2), found.axes, found.blades_in_set);
  machine.rows.push_back(
      {.blade_count = found.blade_sets, .blade = blades[0], .splitters = {blades.begin() + 1, blades.end()}});
  apply_unit(machine, unit, found.unit);
  return machine;
}

}  // namespace bladerow::foreign
