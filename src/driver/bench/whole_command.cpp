#include <fmt/format.h>
#include <omp.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "io/output_file.hpp"
#include "mesh/errors.hpp"
#include "src/driver/bench/parts.hpp"
#include "src/driver/solve_case.hpp"
#include "src/driver/stopwatch.hpp"

// The part that times `bladerow run` from the outside, as a shell's `time` would.
namespace bladerow::bench {
namespace {

namespace fs = std::filesystem;

class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = fs::temp_directory_path() / "bladerow-bench-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) fail_to_write(name, std::strerror(errno));
    path = name;
  }
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  fs::path path;
};

/// Under mpirun, the child must not take itself for one of the ranks.
std::vector<char*> child_environment() {
  static char alone[] = "BLADEROW_NO_MPI=1";
  std::vector<char*> variables = {alone};
  for (char** variable = environ; *variable != nullptr; ++variable) variables.push_back(*variable);
  variables.push_back(nullptr);
  return variables;
}

double seconds_to_run(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const std::vector<char*> variables = child_environment();
  const Stopwatch clock;
  pid_t child = 0;
  if (const int error =
          posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(), variables.data())) {
    throw MachineError(fmt::format("cannot start {}: {}", words[0], std::strerror(error)));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0) {
    throw MachineError(fmt::format("it ended with exit code {}",
                                   WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)));
  }
  return clock.seconds();
}

double megabytes_in(const fs::path& folder) {
  double bytes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) bytes += static_cast<double>(entry.file_size());
  }
  return bytes / 1e6;
}

}  // namespace

BenchTable command_table(Harness& harness) {
  BenchTable table{"The whole command",
                   {{"example", "example"},
                    {"mesh", "mesh"},
                    {"backend", "backend"},
                    {"runs", "runs"},
                    {"megabytes", "MB written"},
                    {"first_seconds", "first, s"},
                    {"median_seconds", "median, s"}},
                   {},
                   {"`bladerow run` as a new process, from its start to its exit, with every file written."}};
  const std::optional<BackendKind> kind = harness.fastest();
  if (!kind || harness.program().empty()) return table;
  const ScratchFolder scratch;
  const Case setup = harness.sized(example_case("harrison"));
  const std::string backend(backend_name(*kind));
  const fs::path file = scratch.path / "harrison.yaml";
  const fs::path out = scratch.path / "results";
  replace_file(file, example_text("harrison"));
  std::vector<std::string> words = {harness.program(),
                                    "run",
                                    file,
                                    "--quiet",
                                    "--out",
                                    out,
                                    "--backend",
                                    backend,
                                    "--threads",
                                    std::to_string(omp_get_max_threads())};
  if (harness.quick())
    words.insert(words.end(), {"--steps", "20", "--set", nodes_setting(setup.rows[0].nodes)});
  std::vector<double> times;
  do {
    fs::remove_all(out);
    times.push_back(seconds_to_run(words));
  } while (times.size() < 3 && times.front() < 5 && !harness.quick());
  const double first = times.front();
  std::ranges::sort(times);
  table.rows.push_back({setup.name, mesh_text(setup), backend, static_cast<long>(times.size()),
                        megabytes_in(out), first, times[times.size() / 2]});
  return table;
}

}  // namespace bladerow::bench
