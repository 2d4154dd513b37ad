#include "src/driver/bench/bench.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/case_reader.hpp"
#include "io/output_file.hpp"
#include "mesh/errors.hpp"
#include "src/cli/console.hpp"
#include "src/cli/options.hpp"

namespace bladerow::cli {
namespace {

bool is_text(const BenchCell& cell) { return std::holds_alternative<std::string>(cell); }

std::string cell_text(const BenchCell& cell) {
  if (is_text(cell)) return std::get<std::string>(cell);
  if (const long* whole = std::get_if<long>(&cell)) return std::to_string(*whole);
  return significant(std::get<double>(cell), 3);
}

void say_hardware(const BenchHardware& machine) {
  say(fmt::format("CPU: {}, {} thread{}, {}", machine.cpu, machine.threads, machine.threads == 1 ? "" : "s",
                  machine.vectors));
  say("GPU: " + (machine.gpu.empty() ? "none in use" : machine.gpu));
}

void say_part(const BenchTable& table) {
  say(fmt::format("\n{} (--only {}; took {})\n", table.title, table.part, duration_text(table.seconds)));
  if (!table.rows.empty()) {
    std::vector<std::vector<std::string>> lines(1);
    for (const BenchColumn& column : table.columns) lines.back().push_back(column.heading);
    for (const std::vector<BenchCell>& row : table.rows) {
      std::ranges::transform(row, std::back_inserter(lines.emplace_back()), cell_text);
    }
    say_table(lines, std::ranges::count_if(table.rows.front(), is_text));
    say();
  }
  for (const std::string& note : table.notes) say(wrapped(note));
}

int run_bench_command(const Arguments& arguments) {
  const BackendOptions backend = backend_options(arguments);
  BenchOptions options{arguments.has("quick"), arguments.all("only"), backend.kind, backend.threads};
  options.program = "/proc/self/exe";
  if (const auto name = arguments.text("case")) {
    options.cpu_case = read_case(*name, arguments.all("set"));
  } else if (arguments.has("set")) {
    throw InputError("--set changes the case that --case names. Give --case FILE too.");
  }
  const std::optional<std::filesystem::path> file = arguments.text("json");
  if (file) {
    if (!file->has_filename() || std::filesystem::is_directory(*file)) {
      throw InputError(
          fmt::format("--json '{}' names no file. Give one such as bench.json.", file->string()));
    }
    require_writable(std::filesystem::absolute(*file).parent_path());
  }
  const BenchReport report = run_bench(options, {say_hardware, [&](const BenchReport& so_far) {
                                                   say_part(so_far.tables.back());
                                                   if (file) replace_file(*file, bench_json(so_far));
                                                 }});
  say(fmt::format("\nMeasured in {}.{}", duration_text(report.seconds),
                  file ? " Wrote " + file->string() : ""));
  if (report.quick) say("The meshes of --quick are too small to say how fast this machine is.");
  for (const std::string& fault : report.faults) complain(fault);
  for (const std::string& failure : report.failures) complain(failure);
  if (!report.failures.empty()) return exit_code::machine_failed;
  return report.faults.empty() ? exit_code::done : exit_code::different;
}

}  // namespace

Command bench_command() {
  return {.name = "bench",
          .fewest_operands = 0,
          .most_operands = 0,
          .summary = "measure how fast this machine solves, and how near that is to its limits",
          .details =
              "Times the built-in examples to convergence, the machine's ceilings, the step at many sizes "
              "and the building blocks, on every backend that is present or on the one that --backend "
              "names. Run it on an idle machine. The part huge runs only if it is named, and so does "
              "large if there is no GPU.",
          .options = shared_options(
              {"backend", "threads", "set", "quiet"},
              {{"json", "FILE", "also write the figures and the hardware to this file, after each part"},
               {"case", "FILE", "the case for the part cpu, in place of its own turbine"},
               {"only", fmt::format("{}", fmt::join(bench_parts(), "|")), "measure only this part", true},
               {"quick", "", "use tiny meshes, to see that everything works"}}),
          .run = run_bench_command};
}

}  // namespace bladerow::cli
