#include "io/import/geomturbo_channel.hpp"

#include <fmt/format.h>

#include <map>

#include "io/import/meridional.hpp"
#include "io/input/text.hpp"
#include "mesh/outline.hpp"

namespace bladerow::foreign {
namespace {

constexpr std::size_t most_vertices = 200;

struct Curve {
  Polyline line;
  bool spline = false;
  bool used = false;
};

using Curves = std::multimap<std::string, Curve>;

Curve read_curve(const std::string& file, const Block& block, std::size_t first, const std::string& what) {
  Curve curve;
  for (const Point& point : BlockReader(file, block, first).points(what))
    curve.line.push_back(point.meridional());
  curve.spline = input::lower_case(block.lines[first].text).find("polyline") == std::string::npos;
  return curve;
}

/// The part between two distances along a curve, in either direction.
Polyline part_of(const Polyline& line, double from, double to) {
  Polyline part = stretch(line, std::min(from, to), std::max(from, to));
  if (to < from) std::ranges::reverse(part);
  return part;
}

/// Each VERTEX is a place on a named curve. The wall goes from one to the next along the curve that has both.
Polyline follow_vertices(const std::string& file, const Block& block, Curves& curves) {
  Polyline wall;
  const Polyline* last = nullptr;
  double last_along = 0;
  std::size_t count = 0;
  for (const Line& line : block.lines) {
    std::string_view rest = line.text;
    if (input::lower_case(take_word(rest)) != "vertex") continue;
    if (++count > most_vertices)
      fail(file, line.number, fmt::format("a wall may have at most {} vertices.", most_vertices));
    const bool on_curve = input::lower_case(take_word(rest)) == "curve_p";
    const std::size_t split = std::min(rest.find_last_of(" \t"), rest.size());
    const auto share = number_in(input::trimmed(rest.substr(split)));
    if (!on_curve || !share || *share < 0 || *share > 1)
      fail(file, line.number,
           "expected VERTEX CURVE_P, a curve's name and a number from 0 to 1, but found " +
               input::shown(line.text) + ".");
    const std::string name = input::lower_case(input::trimmed(rest.substr(0, split)));
    if (curves.count(name) != 1)
      fail(file, line.number,
           fmt::format("expected one basic_curve named {}, but there are {}.", input::shown(name),
                       curves.count(name)));
    Curve& curve = curves.find(name)->second;
    curve.used = true;
    const double along = *share * arc_lengths(curve.line).back();
    Polyline part = {stretch(curve.line, along, along)[0]};
    if (last == &curve.line) {
      part = part_of(curve.line, last_along, along);
    } else if (last != nullptr) {
      const Foot on_new = foot_on(curve.line, wall.back());
      const Foot on_old = foot_on(*last, part[0]);
      part = on_new.distance <= on_old.distance ? part_of(curve.line, on_new.along, along)
                                                : part_of(*last, last_along, on_old.along);
    }
    wall.insert(wall.end(), part.begin(), part.end());
    last = &curve.line;
    last_along = along;
  }
  if (count < 2) fail(file, block.last_line, "expected two or more VERTEX lines in this channel_curve.");
  return wall;
}

bool is_coarse(const Polyline& line) {
  for (std::size_t n = 2; n < line.size(); ++n) {
    const Vec2 before = line[n - 1] - line[n - 2];
    const Vec2 after = line[n] - line[n - 1];
    if (std::abs(std::atan2(cross(before, after), dot(before, after))) > 10 * degree) return true;
  }
  return false;
}

Curves read_curves(const std::string& file, const Block& channel) {
  Curves curves;
  for (const Block& block : channel.blocks) {
    if (block.name != "basic_curve") continue;
    const auto name = block.find("name");
    const auto points = std::ranges::find(block.blocks, "zrcurve", &Block::name);
    if (!name || points == block.blocks.end())
      fail(file, block.first_line,
           "expected a NAME and a zrcurve block in this basic_curve. Curves in a CAD file cannot be read.");
    curves.emplace(input::lower_case(name->text),
                   read_curve(file, *points, 0, "curve " + input::shown(name->text)));
  }
  return curves;
}

void read_walls(const Block& channel, Machine& machine) {
  Curves curves = read_curves(machine.file, channel);
  for (const Block& block : channel.blocks) {
    if (block.name != "channel_curve") continue;
    const std::string name =
        block.argument.empty() ? input::lower_case(block.find("name").value_or(Line{}).text) : block.argument;
    if (name != "hub" && name != "shroud") {
      fail(machine.file, block.first_line,
           fmt::format("the channel has a third wall, {}, as a bypass has. bladerow solves one annulus.",
                       input::shown(name)));
    }
    (name == "hub" ? machine.hub : machine.casing) = follow_vertices(machine.file, block, curves);
  }
  if (machine.hub.empty() != machine.casing.empty() || (machine.hub.empty() && !curves.empty())) {
    fail(machine.file, channel.last_line,
         fmt::format("expected a block 'channel_curve {}' in the CHANNEL.",
                     machine.hub.empty() ? "hub" : "shroud"));
  }
  for (const auto& [name, curve] : curves) {
    if (!curve.used) {
      machine.leave_out("passage",
                        fmt::format("the curve {}, which is part of neither wall.", input::shown(name)));
    } else if (curve.spline && is_coarse(curve.line)) {
      machine.assume("passage",
                     fmt::format("the curve {} is straight between its points, which turn by over 10 "
                                 "degrees; AutoGrid would put a spline through them.",
                                 input::shown(name)));
    }
  }
}

}  // namespace

void read_channel(const Block& file, Machine& machine) {
  if (const auto channel = std::ranges::find(file.blocks, "channel", &Block::name);
      channel != file.blocks.end())
    return read_walls(*channel, machine);
  for (std::size_t n = 0; n < file.lines.size(); ++n) {
    const std::string name = input::lower_case(file.lines[n].text);
    if (name == "hub" || name == "shroud")
      (name == "hub" ? machine.hub : machine.casing) =
          read_curve(machine.file, file, n + 1, "the " + name).line;
  }
}

}  // namespace bladerow::foreign
