#include "io/import/case_writer.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>

#include "io/import/lines.hpp"
#include "io/import/meridional.hpp"
#include "io/import/operating_point.hpp"
#include "io/input/text.hpp"

namespace bladerow::foreign {
namespace {

std::string in_quotes(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

struct Column {
  std::string heading;
  Polyline values;
};

/// The columns share their spans.
std::string profile_table(const std::vector<Column>& columns) {
  std::string text = "span";
  for (const Column& column : columns) text += ", " + column.heading;
  for (std::size_t n = 0; n < columns[0].values.size(); ++n) {
    text += fmt::format("\n{:.9g}", columns[0].values[n].x);
    for (const Column& column : columns) text += fmt::format(", {:.9g}", column.values[n].y);
  }
  return text + "\n";
}

/// What a case cannot say yet is refused, or brought to what it can.
void fit_to_case(Machine& machine) {
  require_axial(machine);
  for (std::size_t n = 0; n < machine.rows.size(); ++n) {
    Row& row = machine.rows[n];
    if (!row.splitters.empty())
      fail(machine.file, 0, fmt::format("row {} has splitter blades, which bladerow cannot mesh.", n + 1));
    if (row.hub_gap != Gap{})
      fail(machine.file, 0, fmt::format("row {} has a hub gap, and bladerow meshes only tip gaps.", n + 1));
    if (row.tip_gap[0] == row.tip_gap[1]) continue;
    machine.assume(
        row_key(n),
        fmt::format(
            "the tip gap is the mean of {:.4g} mm at the leading edge and {:.4g} mm at the trailing edge.",
            1e3 * row.tip_gap[0], 1e3 * row.tip_gap[1]));
    row.tip_gap.fill((row.tip_gap[0] + row.tip_gap[1]) / 2);
  }
}

class Writer {
 public:
  explicit Writer(const Machine& machine) : machine_(machine) {}

  CaseFiles write(const OperatingPoint& flow, const std::string& name) {
    const std::string source = std::filesystem::path(machine_.file).filename().string();
    comment("", fmt::format("Imported from the {} {}.", machine_.format, input::shown(source)));
    if (!machine_.title.empty()) comment("", "Its title: " + input::excerpt(machine_.title));
    notes("", "");
    line("name: " + in_quotes(name));
    notes("flow", "");
    line(flow.viscosity ? "flow: turbulent" : "flow: euler   # or turbulent");
    write_gas(flow);
    write_passage();
    open("rows");
    for (std::size_t n = 0; n < machine_.rows.size(); ++n) write_row(n);
    write_inlet(flow);
    write_outlet(flow);
    write_mesh(flow);
    return std::move(files_);
  }

 private:
  void line(const std::string& text) {
    files_.text += text + "\n";
    files_.whole_text += text + "\n";
  }

  void table(const std::string& start, const std::string& name, std::string contents) {
    files_.text += fmt::format("{}: {}\n", start, name);
    files_.whole_text += fmt::format("{}: {{table: {}}}\n", start, in_quotes(contents));
    files_.tables.push_back({name, std::move(contents)});
  }

  void comment(const std::string& indent, std::string_view text) {
    constexpr std::size_t width = 100;
    while (!text.empty()) {
      const std::size_t end =
          text.size() <= width ? text.size() : std::min(text.rfind(' ', width), text.size());
      line(fmt::format("{}# {}", indent, text.substr(0, end)));
      text.remove_prefix(std::min(end + 1, text.size()));
    }
  }

  void notes(const std::string& key, const std::string& indent) {
    for (const Note& note : machine_.notes) {
      if (note.key != key) continue;
      comment(indent, note_text(note));
      files_.notes.push_back((key.empty() ? "" : key + ": ") + note_text(note));
    }
  }

  void open(const std::string& key) {
    line("");
    line(key + ":");
    notes(key, "  ");
  }

  void write_gas(const OperatingPoint& flow) {
    open("gas");
    line(fmt::format("  gamma: {:.7g}", flow.gamma));
    line(fmt::format("  gas_constant: {:.7g} J/kg/K", flow.gas_constant));
    if (!flow.viscosity) return;
    line(fmt::format("  viscosity: {:.4g} Pa s", *flow.viscosity));
    line(fmt::format("  prandtl: {:g}", flow.prandtl));
  }

  void write_passage() {
    open("passage");
    table("  hub", "hub.csv", wall_table(machine_.hub));
    table("  casing", "casing.csv", wall_table(machine_.casing));
    const auto [hub, casing] = machine_.slip;
    if (hub || casing)
      line(fmt::format("  slip: [{}]", hub && casing ? "hub, casing" : hub ? "hub" : "casing"));
  }

  /// Such as "rotor", or "stator2" where there are several.
  std::string row_name(std::size_t index) const {
    const auto turns = [](const Row& row) { return row.rpm.value_or(0) != 0; };
    const auto alike = [&](const Row& row) { return turns(row) == turns(machine_.rows[index]); };
    std::string kind = turns(machine_.rows[index]) ? "rotor" : "stator";
    if (std::ranges::count_if(machine_.rows, alike) == 1) return kind;
    const auto first = machine_.rows.begin();
    return kind + std::to_string(1 + std::count_if(first, first + static_cast<std::ptrdiff_t>(index), alike));
  }

  /// Only where it differs from what a case takes for granted.
  void write_wall(const Row& row, int wall) {
    const std::optional<WallMotion>& motion = row.walls[wall];
    const double usual = wall == 1 && row.tip_gap != Gap{} ? 0 : row.rpm.value_or(0);
    if (!motion || (motion->rpm == usual && !motion->from && !motion->to)) return;
    std::string text = fmt::format("    {}: {{rpm: {:.9g}", wall == 0 ? "hub" : "casing", motion->rpm);
    if (motion->from) text += fmt::format(", from: {:.6g} m", motion->from->x);
    if (motion->to) text += fmt::format(", to: {:.6g} m", motion->to->x);
    line(text + "}");
  }

  void write_row(std::size_t index) {
    const Row& row = machine_.rows[index];
    const std::string name = row_name(index);
    line("  - name: " + name + (row.title.empty() ? "" : "   # " + input::excerpt(row.title)));
    notes(row_key(index), "    ");
    table("    sections", name + ".csv", sections_table(row.blade));
    line(fmt::format("    blade_count: {}", row.blade_count));
    line(fmt::format("    rpm: {:.9g}", row.rpm.value_or(0)));
    if (row.tip_gap != Gap{}) line(fmt::format("    tip_gap: {:.6g} mm", 1e3 * row.tip_gap[0]));
    for (int wall = 0; wall < 2; ++wall) write_wall(row, wall);
    const auto& [upper, lower] = row.transition;
    if (upper || lower) {
      line(fmt::format("    transition: {{upper: {:.3f}, lower: {:.3f}}}", std::min(upper.value_or(0), 1.0),
                       std::min(lower.value_or(0), 1.0)));
    }
  }

  void write_inlet(const OperatingPoint& flow) {
    open("inlet");
    std::vector<Column> columns;
    const auto add = [&](const std::string& key, const char* unit, const Polyline& values, bool required) {
      if (values.size() == 1 || required)
        line(fmt::format("  {}: {:.7g} {}", key, ordinate(values, 0.5), unit));
      if (values.size() == 1) return;
      // As ratios, so that the profile follows a change of the inlet's own value.
      Column& column =
          columns.emplace_back(Column{required ? key + "_ratio" : fmt::format("{} [{}]", key, unit), values});
      for (Vec2& point : column.values) point.y /= required ? ordinate(values, 0.5) : 1;
    };
    add("total_pressure", "Pa", flow.total_pressure, true);
    add("total_temperature", "K", flow.total_temperature, true);
    Polyline swirl = flow.swirl;
    for (Vec2& point : swirl) point.y /= flow.swirl_is_velocity ? 1 : degree;
    add(flow.swirl_is_velocity ? "tangential_velocity" : "flow_angle", flow.swirl_is_velocity ? "m/s" : "deg",
        swirl, false);
    if (!columns.empty()) table("  profile", "inlet.csv", profile_table(columns));
  }

  void write_outlet(const OperatingPoint& flow) {
    open("outlet");
    if (flow.exit_pressure.empty()) return line(fmt::format("  mass_flow: {:.6g} kg/s", flow.mass_flow));
    line(fmt::format("  static_pressure: {:.7g} Pa   # at the hub", flow.exit_pressure[0].y));
    if (flow.exit_pressure.size() > 1)
      table("  profile", "outlet.csv", profile_table({{"static_pressure [Pa]", flow.exit_pressure}}));
  }

  /// In chords: as far as the walls go if the conditions hold there, but short of where a spinner starts.
  double mesh_length(const Row& row, bool ahead) const {
    const Vec2 range = axial_range(row.blade);
    double chord = 0;
    for (const Loop& loop : row.blade) {
      const auto [front, back] = std::ranges::minmax(loop, {}, &Point::x);
      chord = std::max(chord, back.x - front.x);
    }
    const auto chords = [&](Vec2 point) { return (ahead ? range.x - point.x : point.x - range.y) / chord; };
    const auto end = [&](const Polyline& wall) { return chords(ahead ? wall.front() : wall.back()); };
    double length = machine_.walls_end_at_ends
                        ? std::ceil(10 * std::min(end(machine_.hub), end(machine_.casing))) / 10
                        : 1;
    for (const Vec2 point : machine_.hub) {
      if (chords(point) > 0 && point.y < 0.1 * row.blade[0][0].r)
        length = std::min(length, 0.7 * chords(point));
    }
    return std::clamp(length, 0.01, 100.0);
  }

  void write_mesh(const OperatingPoint& flow) {
    open("mesh");
    if (machine_.stream_tube) {
      line(flow.viscosity ? "  nodes: [241, 97, 2]" : "  nodes: [209, 65, 2]");
    }
    line(fmt::format("  upstream: {:.3g}", mesh_length(machine_.rows.front(), true)));
    line(fmt::format("  downstream: {:.3g}", mesh_length(machine_.rows.back(), false)));
  }

  const Machine& machine_;
  CaseFiles files_;
};

}  // namespace

std::string sections_table(const Blade& blade) {
  std::string text = "section, x, r, theta\n";
  for (std::size_t n = 0; n < blade.size(); ++n) {
    for (const Point& point : blade[n])
      text += fmt::format("{}, {:.10g}, {:.10g}, {:.10g}\n", n + 1, point.x, point.r, point.theta);
  }
  return text;
}

std::string wall_table(const Polyline& wall) {
  std::string text = "x, r\n";
  for (const Vec2 point : wall) text += fmt::format("{:.10g}, {:.10g}\n", point.x, point.y);
  return text;
}

std::string note_text(const Note& note) {
  return (note.kind == Note::Kind::assumed ? "assumed: " : "left out: ") + note.text;
}

void require_axial(const Machine& machine) {
  if (!is_radial(machine)) return;
  fail(machine.file, 0,
       "the machine is radial: its hub or casing runs square to the axis, or nearly. bladerow meshes only "
       "passages that advance along the axis.");
}

CaseFiles write_case(Machine machine, const std::string& name) {
  fit_to_case(machine);
  if (!machine.flow) assume_operating_point(machine);
  return Writer(machine).write(machine.flow.value_or(OperatingPoint{}), name);
}

}  // namespace bladerow::foreign
