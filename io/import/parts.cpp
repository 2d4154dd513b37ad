#include "io/import/parts.hpp"

#include <fmt/format.h>

#include "io/import/case_writer.hpp"
#include "io/import/lines.hpp"
#include "io/import/meridional.hpp"
#include "io/import/turbogrid.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"

namespace bladerow::foreign {
namespace {

namespace fs = std::filesystem;
using Part = Request::Part;

std::size_t chosen_row(const Machine& machine, const Request& request) {
  const auto count = static_cast<int>(machine.rows.size());
  if (!request.row && count > 1)
    fail(machine.file, 0,
         fmt::format("the file has {} rows. Choose one, counting from 1: {{file: NAME, row: 1}}.", count));
  if (request.row > count)
    fail(machine.file, 0,
         fmt::format("there is no row {}; the file has {}.", request.row.value_or(0), count));
  return request.row.value_or(1) - 1;
}

/// A file of one blade may hold a splitter alone.
std::string splitter_table(const Machine& machine, const Row& row, std::size_t index) {
  if (row.splitters.empty()) return sections_table(row.blade);
  if (index >= row.splitters.size()) {
    fail(machine.file, 0,
         fmt::format("there is no splitter {}; the file's row has {}.", index + 1, row.splitters.size()));
  }
  return sections_table(row.splitters[index]);
}

std::string blade_table(const Machine& machine, const Request& request) {
  const Row& row = machine.rows[chosen_row(machine, request)];
  if (request.splitter) return splitter_table(machine, row, *request.splitter);
  if (!row.splitters.empty() && !request.row_has("splitters")) {
    request.warn(
        fmt::format("{}: the row has {} splitter{}, not used. Name this file again for each, as in "
                    "`splitters: [{{sections: NAME}}]`.",
                    machine.file, row.splitters.size(), row.splitters.size() == 1 ? "" : "s"));
  }
  for (const auto& [key, gap] : {std::pair{"hub_gap", row.hub_gap}, {"tip_gap", row.tip_gap}}) {
    if (gap == Gap{} || request.row_has(key)) continue;
    request.warn(fmt::format("{}: the row's gap is not used. Give the row `{}: {}`.", machine.file, key,
                             gap_text(gap)));
  }
  return sections_table(row.blade);
}

std::string machine_table(const Machine& machine, const Request& request) {
  // The walls take the notes on the passage, once, and a blade those on the whole file.
  for (const Note& note : machine.notes) {
    if (request.part == Part::hub ? note.key == "passage"
                                  : request.part == Part::blade && !request.splitter && note.key.empty())
      request.warn(machine.file + ": " + note_text(note));
  }
  if (request.part == Part::blade) return blade_table(machine, request);
  return wall_table(request.part == Part::hub ? machine.hub : machine.casing);
}

/// Of the first .inf beside a curve that names it.
std::optional<Information> information_on(const fs::path& curve) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(curve.parent_path() / ".", error); !error && entry != end(entry);
       entry.increment(error)) {
    std::error_code ignored;
    if (input::lower_case(entry->path().extension().string()) == ".inf" && entry->is_regular_file(ignored))
      files.push_back(entry->path());
  }
  std::ranges::sort(files);
  const auto names_it = [&](const std::string& path) {
    return input::lower_case(bare_name(path)) == input::lower_case(curve.filename().string());
  };
  for (const fs::path& file : files) {
    try {
      Information found = read_information({file.string(), input::read_text_file(file)});
      if (std::ranges::any_of(found.files, names_it)) return found;
    } catch (const InputError&) {
      continue;  // it may be another program's
    }
  }
  return std::nullopt;
}

/// Whether a curve cannot be an ordinary table, whose axis is x, and so has TurboGrid's usual axis. A wall's
/// z then varies, and a blade is stacked along x.
bool lies_along_z(const Text& text, Part part) {
  try {
    if (part != Part::blade) {
      const auto [low, high] = std::ranges::minmax(read_wall_curve(text, {}), {}, &Vec2::x);
      return low.x < high.x;
    }
    const Blade blade = read_profile_curves(text, {}, 0)[0];
    const auto centre = [](const Loop& loop) {
      Vec3 sum;
      for (const Point& point : loop)
        sum = sum + Vec3{point.r * std::cos(point.theta), point.r * std::sin(point.theta), point.x};
      return (1 / static_cast<double>(loop.size())) * sum;
    };
    const Vec3 span = centre(blade.back()) - centre(blade.front());
    return std::abs(span.x) > std::hypot(span.y, span.z);
  } catch (const InputError&) {
    return false;
  }
}

std::optional<std::string> curve_table(const fs::path& file, const Text& text, const Request& request) {
  const auto information = information_on(file);
  if (!information && !request.axis) {
    if (!lies_along_z(text, request.part)) return std::nullopt;
    request.warn(text.name + ": no .inf names this curve, so its axis is taken to be z. `axis: z` says so.");
  }
  const Information found = information.value_or(Information{});
  const Axes axes = {request.axis.value_or(found.axes.axis), found.axes.left_handed};
  Machine machine = {.file = text.name};
  if (request.part == Part::blade) {
    const std::vector<Blade> blades = read_profile_curves(text, axes, found.blades_in_set);
    machine.rows.push_back({.blade = blades[0], .splitters = {blades.begin() + 1, blades.end()}});
  } else {
    machine.hub = without_repeats(read_wall_curve(text, axes));
  }
  apply_unit(machine, request.unit.value_or(request.scaled ? 1 : found.unit.value_or(1)), {});
  return request.part == Part::blade ? blade_table(machine, request) : wall_table(machine.hub);
}

}  // namespace

std::optional<std::string> table_from(const fs::path& file, const Text& text, const Request& request) {
  const std::string extension = input::lower_case(file.extension().string());
  if (format_of(text.contents) != Format::unknown) {
    if (request.axis) fail(text.name, 0, "the file has its own axis. Remove the key `axis`.");
    return machine_table(read_machine(file, text, request.unit), request);
  }
  if (request.axis || extension == ".curve" || extension == ".crv") return curve_table(file, text, request);
  return std::nullopt;
}

}  // namespace bladerow::foreign
