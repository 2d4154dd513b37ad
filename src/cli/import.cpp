#include <fmt/format.h>

#include "io/case_reader.hpp"
#include "io/import/case_writer.hpp"
#include "io/import/lines.hpp"
#include "io/input/text.hpp"
#include "io/output_file.hpp"
#include "mesh/errors.hpp"
#include "src/cli/command.hpp"
#include "src/cli/console.hpp"
#include "src/driver/build_mesh.hpp"

namespace bladerow::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* case_name = "case.yaml";

/// Reads and meshes the case as `check` will, and gives the warnings.
std::vector<std::string> checked(const foreign::CaseFiles& files, const fs::path& place,
                                 const std::string& source) {
  try {
    const Case setup = parse_case(files.whole_text, place);
    std::vector<std::string> warnings = plan_mesh(setup).warnings;
    warnings.insert(warnings.begin(), setup.warnings.begin(), setup.warnings.end());
    return warnings;
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{} was read, but the case that it gives would be refused:\n{}\nNothing was written. "
                    "To write it as it is, and mend it by hand, add --unchecked.",
                    source, error.what()));
  }
}

/// An earlier import may have been edited since.
void require_room(const fs::path& folder, const std::vector<foreign::Text>& files) {
  std::error_code error;
  if (fs::exists(folder, error) && !fs::is_directory(folder, error))
    throw InputError(fmt::format("{} is a file, but --out needs a folder.", folder.string()));
  for (const foreign::Text& file : files) {
    const fs::path path = folder / file.name;
    if (!fs::exists(fs::symlink_status(path, error))) continue;
    if (fs::file_size(path, error) == file.contents.size() && input::read_text_file(path) == file.contents)
      continue;
    throw InputError(fmt::format(
        "{} is already there, and differs. Nothing was written: choose another folder with --out.",
        path.string()));
  }
}

int import_machine(const Arguments& arguments) {
  const fs::path file = arguments.operands[0];
  const foreign::Text text = {input::as_utf8(file.string()), input::read_text_file(file)};
  const foreign::Machine machine =
      foreign::read_machine(file, text, foreign::length_named(arguments.text("units").value_or("")));
  const foreign::CaseFiles files = foreign::write_case(machine, input::excerpt(file.stem().string()));
  const fs::path folder = arguments.text("out").value_or(file.stem().string());
  const fs::path place = folder / case_name;
  const auto warnings =
      arguments.has("unchecked") ? std::vector<std::string>{} : checked(files, place, text.name);

  std::vector<foreign::Text> all = files.tables;
  all.push_back({case_name, files.text});
  require_room(folder, all);
  StagedFiles staged(folder);
  for (const foreign::Text& each : all) write_file(staged.add(each.name), {each.contents});
  staged.commit();

  say(fmt::format("Read {} row{} from the {} {}.", machine.rows.size(), machine.rows.size() == 1 ? "" : "s",
                  machine.format, text.name));
  for (const std::string& note : files.notes) say("  " + note);
  for (const std::string& warning : warnings) warn(warning);
  say(fmt::format("Wrote {0} and {1} tables. To solve it: bladerow run {0}", place.string(),
                  files.tables.size()));
  return exit_code::done;
}

}  // namespace

Command import_command() {
  return {.name = "import",
          .operands = "FILE",
          .summary = "turn a Multall deck, a geomTurbo file or a TurboGrid .inf into a case",
          .details =
              "Writes case.yaml and its tables, for you to run or edit. It prints what it had to assume and "
              "what it "
              "left out, and says the same in comments in the case. It never replaces a file.",
          .options = {{"out", "DIR", "where to write; a folder named after the file by default"},
                      {"units", "m|cm|mm|um|in|ft", "the unit of length, in place of what the file says"},
                      {"unchecked", "", "write the case even if `check` would refuse it"}},
          .run = import_machine};
}

}  // namespace bladerow::cli
