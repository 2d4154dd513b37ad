#include "io/import/case_writer.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>

#include "io/import/course.hpp"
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

/// The cells in a gap cannot close up.
void open_gaps(Machine& machine) {
  for (std::size_t n = 0; n < machine.rows.size(); ++n) {
    for (const auto& [name, gap] :
         {std::pair{"hub", &machine.rows[n].hub_gap}, {"tip", &machine.rows[n].tip_gap}}) {
      const int narrow = (*gap)[0] < (*gap)[1] ? 0 : 1;
      const double least = (*gap)[1 - narrow] / 16;
      if ((*gap)[narrow] >= least) continue;
      machine.assume(
          row_key(n),
          fmt::format("the {} gap is {:.4g} mm at the {} edge, and not {:.4g} mm, since its cells "
                      "cannot close up.",
                      name, 1e3 * least, narrow == 0 ? "leading" : "trailing", 1e3 * (*gap)[narrow]));
      (*gap)[narrow] = least;
    }
  }
}

class Writer {
 public:
  explicit Writer(const Machine& machine) : machine_(machine), course_(machine) {}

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

  /// Only where it differs from what a case takes for granted, which in a bent passage is a disc as long as
  /// the blade.
  void write_wall(const Row& row, int wall) {
    const std::optional<WallMotion>& motion = row.walls[wall];
    if (!motion) return;
    const double usual = (wall == 0 ? row.hub_gap : row.tip_gap) != Gap{} ? 0 : row.rpm.value_or(0);
    std::string ends;
    if (motion->from) ends += fmt::format(", from: {:.6g} m", course_.along(*motion->from));
    if (motion->to) ends += fmt::format(", to: {:.6g} m", course_.along(*motion->to));
    if (ends.empty() && course_.bent() && motion->rpm != 0)
      ends = fmt::format(", from: {:.3f} m", course_.ends().x - 1e-3);
    if (motion->rpm != usual || !ends.empty())
      line(fmt::format("    {}: {{rpm: {:.9g}{}}}", wall == 0 ? "hub" : "casing", motion->rpm, ends));
  }

  void write_row(std::size_t index) {
    const Row& row = machine_.rows[index];
    const std::string name = row_name(index);
    line("  - name: " + name + (row.title.empty() ? "" : "   # " + input::excerpt(row.title)));
    notes(row_key(index), "    ");
    table("    sections", name + ".csv", sections_table(row.blade));
    if (!row.splitters.empty()) line("    splitters:");
    for (std::size_t n = 0; n < row.splitters.size(); ++n) {
      table("      - sections",
            fmt::format("{}_splitter{}.csv", name, row.splitters.size() > 1 ? std::to_string(n + 1) : ""),
            sections_table(row.splitters[n]));
    }
    line(fmt::format("    blade_count: {}", row.blade_count));
    line(fmt::format("    rpm: {:.9g}", row.rpm.value_or(0)));
    if (row.hub_gap != Gap{}) line("    hub_gap: " + gap_text(row.hub_gap));
    if (row.tip_gap != Gap{}) line("    tip_gap: " + gap_text(row.tip_gap));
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

  /// In chords: as far as the walls go if the conditions hold there, or else to where a bent passage is
  /// straightest; but short of where a spinner starts.
  double mesh_length(const Row& row, bool ahead) const {
    const Course::Reach blade = course_.reach(row.blade);
    const double edge = ahead ? blade.front : blade.back;
    const double chord = (ahead ? -1 : 1) * std::max(blade.chord, 1e-300);
    const double room = ((ahead ? course_.ends().x : course_.ends().y) - edge) / chord;
    double length = machine_.walls_end_at_ends ? std::ceil(10 * room) / 10 : 1;
    if (course_.bent() && !machine_.walls_end_at_ends) {
      length = std::ranges::min(std::array{0.5, 0.4, 0.3, 0.2}, {}, [&](double chords) {
        return std::max(course_.turning(edge + std::min(chords, room) * chord), 5 * degree);
      });
    }
    const double root = std::ranges::min(row.blade[0], {}, &Point::r).r;
    for (const Vec2 point : machine_.hub) {
      if (point.y >= 0.1 * root) continue;
      if (const double chords = (course_.along(point) - edge) / chord; chords > 0)
        length = std::min(length, 0.7 * chords);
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
  Course course_;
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

std::string gap_text(const Gap& gap) {
  const std::string leading = fmt::format("{:.5g} mm", 1e3 * gap[0]);
  const std::string trailing = fmt::format("{:.5g} mm", 1e3 * gap[1]);
  return leading == trailing ? leading : fmt::format("[{}, {}]", leading, trailing);
}

CaseFiles write_case(Machine machine, const std::string& name) {
  open_gaps(machine);
  if (!machine.flow) assume_operating_point(machine);
  return Writer(machine).write(machine.flow.value_or(OperatingPoint{}), name);
}

}  // namespace bladerow::foreign
