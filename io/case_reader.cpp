#include "io/case_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "io/import/formats.hpp"
#include "io/input/case_parts.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"

namespace bladerow {
namespace {

using namespace input;
using Kind = Value::Kind;

void read_solver(const Section& section) {
  SolverInput& solver = section.reading().result.solver;
  if (section.word("scheme") == "classic") solver.scheme = Scheme::classic;
  const std::string multigrid = lower_case(section.value().find("multigrid")->text);
  if (multigrid == "off" || multigrid == "false") {  // a YAML 1.1 tool rewrites off as false
    solver.levels = 1;
  } else if (multigrid != "auto") {
    solver.levels = section.whole("multigrid");
  }
  solver.max_steps = section.whole("max_steps");
  solver.cfl = section.number("cfl");
  solver.tolerance = section.number("tolerance").value_or(solver.tolerance);
  solver.smoothing = section.number("smoothing").value_or(solver.smoothing);
  solver.spanwise_mixing = section.number("spanwise_mixing").value_or(solver.spanwise_mixing);
  if (solver.tolerance < 1e-3) {
    section.reading().warn(
        "solver.tolerance",
        fmt::format("this multiplies the usual drift and is not a residual: 1 is the default, and "
                    "{:g} may never be met.",
                    solver.tolerance));
  }
}

IsosurfaceInput read_isosurface(const Section& section) {
  IsosurfaceInput surface = {section.text("field").value_or(""), section.number("level")};
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (!std::all_of(surface.field.begin(), surface.field.end(), in_name)) {
    section.fail("field", shown(surface.field) +
                              " is not a field's name, which has only letters, digits and underscores.");
  }
  return surface;
}

void read_traverse(const Section& section) {
  constexpr std::size_t longest_name = 100;
  std::vector<TraverseInput>& traverses = section.reading().result.output.traverses;
  const TraverseInput traverse = {section.text("name").value_or(""), section.has("r"),
                                  section.number(section.has("r") ? "r" : "x").value_or(0)};
  if (!section.attempted("x") && !section.attempted("r")) section.fail("give its place, as x or r.");
  if (traverse.radial && !section.reading().annular) section.fail("r", "a cascade has no radius. Give x.");
  // Some file systems make no difference between upper and lower case.
  const auto same = [&](const TraverseInput& other) {
    return lower_case(other.name) == lower_case(traverse.name);
  };
  if (traverse.name.size() > longest_name || traverse.name.find_first_of("/\\") != std::string::npos) {
    section.fail(
        "name", fmt::format("{} becomes part of a file's name, so it can have no slash and at most {} bytes.",
                            shown(traverse.name), longest_name));
  } else if (!traverse.name.empty() && std::ranges::any_of(traverses, same)) {
    section.fail("name", shown(traverse.name) + " is already a traverse's name. Give each its own.");
  }
  traverses.push_back(traverse);
}

void read_traverses(const Entry& list) {
  constexpr std::size_t most = 1000;
  if (!list.value.is_list() || list.value.items.size() > most)
    return list.refuse(fmt::format("a list of up to {}, such as [{{name: exit, x: 60 mm}}].", most));
  for (std::size_t n = 0; n < list.value.items.size(); ++n) read_traverse({list.item(n), keys::traverse()});
}

void read_output(const Section& section) {
  Case& result = section.reading().result;
  OutputInput& output = result.output;
  output.fields = section.flag("fields").value_or(output.fields);
  output.report = section.flag("report").value_or(output.report);
  output.checkpoint_seconds = section.number("checkpoint_seconds").value_or(output.checkpoint_seconds);
  if (const auto seeds = section.entry("streamline_seeds")) {
    const bool flat = result.rows.empty() || result.rows[0].nodes.nk <= 1;
    output.streamline_seeds =
        seeds->points(flat ? 2 : 3, 3, bare_unit(Quantity::length)).value_or(std::vector<Vec3>{});
  }
  if (const auto list = section.entry("traverses")) read_traverses(*list);
  if (const auto list = section.entry("isosurfaces")) {
    if (!list->value.is_list()) list->refuse("a list, such as [{field: mach, level: 1}].");
    for (std::size_t n = 0; list->value.is_list() && n < list->value.items.size(); ++n) {
      output.isosurfaces.push_back(read_isosurface({list->item(n), keys::isosurface()}));
    }
  }
}

/// A later format may have any keys, so nothing else is said of it.
void refuse_newer_format(Reading& reading, Value& root) {
  const Value* format = root.find("format");
  const auto number = format != nullptr ? leading_number(format->text) : std::nullopt;
  if (!number || number->value < 2) return;
  throw InputError(
      fmt::format("{}: format: the case is in format {}, and this version reads format 1. Use a newer "
                  "bladerow.",
                  reading.place_of(*format), excerpt(format->text)));
}

void add_format_and_name(Value& root, const std::filesystem::path& file) {
  std::string stem = as_utf8(file.stem().string());
  std::replace_if(stem.begin(), stem.end(), is_control, ' ');
  if (root.find("format") == nullptr) root.add("format", Kind::scalar, "1");
  if (root.find("name") == nullptr)
    root.add("name", Kind::scalar, trimmed(stem).empty() ? "case" : stem).quoted = true;
}

void put_in_usual_order(Value& root) {
  auto next = root.items.begin();
  for (const Key& key : keys::top()) {
    if (Value* found = root.find(key.name)) std::swap(*next++, *found);
  }
}

[[noreturn]] void throw_faults(const std::vector<std::string>& faults) {
  constexpr std::size_t most = 50;
  std::string message = faults[0];
  for (std::size_t n = 1; n < std::min(faults.size(), most); ++n) message += "\n" + faults[n];
  if (faults.size() > most) message += fmt::format("\nand {} more.", faults.size() - most);
  throw InputError(message);
}

Value tree_of(const std::string& text, const std::filesystem::path& file) {
  const std::string name = as_utf8(file.string());
  Value root = parse_yaml(text, name);
  if (!root.is_map()) {
    throw InputError(
        fmt::format("{}:1: the file {}. A case has the keys rows, inlet and outlet; `bladerow init` writes "
                    "one to start from.",
                    name, root.kind == Kind::empty ? "is empty" : "is not a case"));
  }
  return root;
}

Case case_from(Value root, const std::filesystem::path& file, const std::vector<std::string>& settings,
               bool lenient) {
  Reading reading = {.file = file, .lenient = lenient};
  for (const std::string& setting : settings) {
    try {
      apply_setting(root, setting);
    } catch (const InputError& error) {
      reading.faults.emplace_back(error.what());
    }
  }
  refuse_newer_format(reading, root);
  add_format_and_name(root, file);

  const Section top({reading, root, ""}, keys::top());
  top.whole("format");
  reading.result.name = top.text("name").value_or("");
  read_flow_kind(top);
  read_geometry(top);
  read_flow(top);
  read_solver(top.section("solver", keys::solver()));
  read_output(top.section("output", keys::output()));
  check_sizes(reading);
  check_operating_point(reading);
  check_viscous(reading);
  if (!reading.faults.empty()) throw_faults(reading.faults);
  check_angles(reading);

  put_in_usual_order(root);
  reading.result.resolved_text = write_yaml(root, Tables::whole);
  reading.result.display_text = write_yaml(root, Tables::named);
  return std::move(reading.result);
}

}  // namespace

Case read_case(const std::filesystem::path& file, const std::vector<std::string>& settings) {
  const std::string text = read_text_file(file);
  if (foreign::format_of(text) != foreign::Format::unknown) {
    throw InputError(
        fmt::format("{0} is another program's file, not a case. To make one of it: bladerow import {0}",
                    as_utf8(file.string())));
  }
  return parse_case(text, file, settings);
}

Case parse_case(const std::string& text, const std::filesystem::path& file,
                const std::vector<std::string>& settings) {
  return case_from(tree_of(text, file), file, settings, false);
}

Case case_of_tree(Value map, const std::filesystem::path& file, const std::vector<std::string>& settings) {
  return case_from(std::move(map), file, settings, false);
}

Case parse_stored_case(const std::string& text, const std::filesystem::path& file,
                       const std::vector<std::string>& settings) {
  try {
    return case_from(tree_of(text, file), file, settings, false);
  } catch (const InputError& error) {
    Case setup = case_from(tree_of(text, file), file, settings, true);
    setup.warnings.push_back(fmt::format("a new run would refuse this case: {}", error.what()));
    return setup;
  }
}

}  // namespace bladerow
