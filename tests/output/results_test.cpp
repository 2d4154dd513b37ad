#include <fmt/format.h>
#include <gtest/gtest.h>
#include <omp.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <future>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "io/cgns/solution_reader.hpp"
#include "io/csv_writer.hpp"
#include "io/output_file.hpp"
#include "mesh/errors.hpp"
#include "src/driver/write_results.hpp"
#include "tests/output/examples.hpp"
#include "tests/support/folders.hpp"

namespace bladerow::test {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;
using Names = std::set<std::string>;

/// Every file in a folder, with its bytes. Folders, which should be there only if asked for, have none.
Files files_in(const fs::path& folder) {
  Files files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    files[entry.path().filename()] = entry.is_directory() ? "" : contents(entry.path());
  }
  return files;
}

Names names_in(const fs::path& folder) {
  Names names;
  for (const auto& [name, bytes] : files_in(folder)) names.insert(name);
  return names;
}

Solution with_status(Solution solution, Status status) {
  solution.record.status = status;
  return solution;
}

TEST(Results, AreTheFilesThatTheCaseAsksFor) {
  const Scratch scratch;
  write_results(example(Kind::linear), scratch / "a");
  EXPECT_EQ(names_in(scratch / "a"),
            (Names{"summary.json", "surface.csv", "span.csv", "history.csv", "solution.cgns", "view.py",
                   "streamlines.vtp", "isosurface-lambda2.vtp"}));
  EXPECT_TRUE(contents(scratch / "a/surface.csv")
                  .starts_with("row,span,side,x,x_over_cx,y,pressure,isentropic_mach"));
  EXPECT_TRUE(contents(scratch / "a/span.csv")
                  .starts_with("span,flow_angle,total_pressure,total_temperature,mach,loss_coefficient"));
  EXPECT_TRUE(contains(contents(scratch / "a/history.csv"), "\n10,15.25,0.1,1,2,-60,0.01,0.99,\n"));

  Solution reported = example(Kind::stage);
  reported.setup.output = {.fields = false, .report = true};
  write_results(reported, scratch / "reported");
  EXPECT_EQ(names_in(scratch / "reported"), (Names{"summary.json", "surface.csv", "span.csv", "span-row1.csv",
                                                   "span-row2.csv", "history.csv", "report.html"}));

  Solution bare = example(Kind::flat);
  bare.setup.output.fields = false;
  write_results(bare, scratch / "b");
  EXPECT_EQ(names_in(scratch / "b"), (Names{"summary.json", "surface.csv", "history.csv"}));
  write_results(with_status(bare, Status::interrupted), scratch / "c");
  EXPECT_EQ(read_solution(scratch / "c/solution.cgns").record.status, Status::interrupted);
}

TEST(Results, TheSummaryHasTheContractsKeys) {
  const Scratch scratch;
  const WrittenResults written = write_results(example(Kind::linear), scratch / "row");
  const auto summary = nlohmann::json::parse(contents(scratch / "row/summary.json"));
  EXPECT_EQ(summary.at("format"), 1);
  EXPECT_EQ(summary.at("status"), "converged");
  EXPECT_EQ(summary.at("nodes"), 21 * 9 * 7);
  EXPECT_GT(summary.at("seconds").at("total"), 0.3);
  EXPECT_EQ(summary.at("loss_coefficient"), written.figures.loss_coefficient);
  EXPECT_EQ(summary.at("mass_flow_basis"), "per passage");
  EXPECT_TRUE(summary.at("power").is_null() && summary.at("rows").at(0).at("reaction").is_null());
  for (const char* key :
       {"mass_flow", "total_pressure", "total_temperature", "static_pressure", "mach", "flow_angle"}) {
    EXPECT_TRUE(summary.at("inlet").at(key).is_number() && summary.at("outlet").at(key).is_number()) << key;
  }

  write_results(example(Kind::stage), scratch / "stage");
  const auto stage = nlohmann::json::parse(contents(scratch / "stage/summary.json"));
  EXPECT_TRUE(stage.at("loss_coefficient").is_null() && stage.at("compressor_loss_coefficient").is_null());
  EXPECT_TRUE(stage.at("power").is_number() && stage.at("isentropic_efficiency").is_number());
  EXPECT_TRUE(stage.at("rows").at(1).at("loss_coefficient").is_number());
  EXPECT_EQ(stage.at("mass_flow_basis"), "whole annulus");
}

const std::string hostile_name = "=1+1,x \"\"\"); raise SystemExit(7) # \\ <img src=x onerror=f()> é";

TEST(Results, AUsersTextStaysText) {
  EXPECT_EQ(csv_line({"=1+1,x", "-a", " @b", "say \"so\"", "plain", -1.5}),
            "\"'=1+1,x\",'-a,' @b,\"say \"\"so\"\"\",plain,-1.5\n");
  const Scratch scratch;
  write_results(example(Kind::flat, hostile_name), scratch.path);
  EXPECT_TRUE(contains(contents(scratch / "surface.csv"), "\n\"'=1+1,x "));
  const auto summary = nlohmann::json::parse(contents(scratch / "summary.json"));
  EXPECT_EQ(summary.at("name"), hostile_name);
  EXPECT_EQ(summary.at("rows").at(0).at("name"), hostile_name);
}

TEST(Results, AConvergedOneIsNeverLost) {
  const Scratch scratch;
  const Solution good = example(Kind::linear);
  write_results(good, scratch.path);
  const Files result = files_in(scratch.path);

  Solution wrecked = with_status(good, Status::diverged);
  wrecked.flow[0][0][40] = std::numeric_limits<double>::quiet_NaN();
  write_checkpoint(good, scratch.path);
  write_results(wrecked, scratch.path);
  EXPECT_TRUE(std::isnan(read_solution(scratch / "diverged.cgns").flow[0][0][40]));
  Files now = files_in(scratch.path);
  EXPECT_EQ(now.erase("diverged.cgns") + now.erase("checkpoint.cgns"), 2U);
  EXPECT_TRUE(now == result);

  write_file(scratch / "notes.txt", {"mine"});
  for (const Status status :
       {Status::not_converged, Status::completed, Status::choked, Status::interrupted}) {
    const WrittenResults written = write_results(with_status(example(Kind::flat), status), scratch.path);
    EXPECT_EQ(written.notes.size(), status == Status::not_converged ? 1U : 0U);
    EXPECT_TRUE(files_in(scratch / "previous") == result);
    EXPECT_EQ(names_in(scratch.path), (Names{"summary.json", "surface.csv", "history.csv", "solution.cgns",
                                             "view.py", "notes.txt", "previous"}));
  }
}

TEST(Results, AStoredFlowIsKeptWhenTheNextRunStoresNone) {
  const Scratch scratch;
  Solution solution = example(Kind::flat);
  write_results(solution, scratch.path);
  const Files result = files_in(scratch.path);
  solution.setup.output.fields = false;
  write_results(solution, scratch.path);
  EXPECT_FALSE(fs::exists(scratch / "solution.cgns"));
  EXPECT_TRUE(files_in(scratch / "previous") == result);

  // It outlasts an unconverged run too, as do the figures that came between.
  const std::string figures = contents(scratch / "summary.json");
  write_results(with_status(solution, Status::not_converged), scratch.path);
  for (const auto& [name, bytes] : result)
    EXPECT_TRUE(contents(scratch / "previous" / name) == bytes) << name;
  EXPECT_EQ(contents(scratch / "previous/without-fields/summary.json"), figures);

  write_results(example(Kind::linear), scratch.path);
  write_results(with_status(solution, Status::not_converged), scratch.path);
  EXPECT_FALSE(read_outline(scratch / "previous/solution.cgns").mesh[0].two_dimensional());
  EXPECT_FALSE(fs::exists(scratch / "previous/without-fields"));
}

TEST(Results, AConvergedFlowIsKeptWhateverSummaryLiesBesideIt) {
  const Scratch scratch;
  const Solution solution = example(Kind::flat);
  write_results(solution, scratch / "other");
  write_results(with_status(solution, Status::not_converged), scratch.path);
  fs::rename(scratch / "other/solution.cgns", scratch / "solution.cgns");
  write_results(with_status(solution, Status::not_converged), scratch.path);
  EXPECT_EQ(read_run_record(scratch / "previous/solution.cgns").status, Status::converged);
}

/// While this lives, a write beyond this size of file fails as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    ::getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    ::setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEST(Results, AFullDiskKeepsTheOldResultAndTheNextWriteWorks) {
  const Scratch scratch;
  const Solution solution = example(Kind::linear);
  write_results(solution, scratch.path);
  const Files result = files_in(scratch.path);
  const std::size_t whole = result.at("solution.cgns").size();
  for (std::size_t room = 0; room < whole; room = std::min(3 * room + 50, (room + whole) / 2 + 5000)) {
    std::string message;
    try {
      const FileSizeLimit limit(room);
      write_results(with_status(solution, Status::not_converged), scratch.path);
    } catch (const MachineError& error) {
      message = error.what();
    }
    EXPECT_TRUE(contains(message, "File too large") && !contains(message, "partial"))
        << room << ": " << message;
    EXPECT_TRUE(files_in(scratch.path) == result) << room;
  }
  write_results(example(Kind::flat), scratch.path);
  EXPECT_TRUE(read_solution(scratch / "solution.cgns").mesh[0].two_dimensional());
}

TEST(Results, AnUnwritableFolderIsFoundWithoutWriting) {
  const Scratch scratch;
  const Case setup = example(Kind::flat).setup;
  check_output(setup, scratch / "new/deeper");
  EXPECT_TRUE(names_in(scratch.path).empty());
  write_file(scratch / "file", {"text"});
  EXPECT_THROW(check_output(setup, scratch / "file"), MachineError);
  EXPECT_THROW(check_output(setup, scratch / "file/under"), MachineError);
  EXPECT_THROW(check_output(setup, scratch / std::string(300, 'x')), MachineError);
}

TEST(Results, AKillAtAnyMomentLeavesAWholeResultAndAConvergedOne) {
  const Scratch scratch;
  const Solution good = example(Kind::flat);
  const Solution unfinished = with_status(good, Status::not_converged);
  write_results(good, scratch.path);
  std::mt19937 random(6);
  for (int trial = 0; trial < 50; ++trial) {
    const pid_t child = ::fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      omp_set_num_threads(1);  // the parent's threads are not here
      try {
        for (int n = trial; n < trial + 1000; ++n)
          write_results(n % 3 == 0 ? good : unfinished, scratch.path);
      } catch (const std::exception&) {
        ::_exit(1);
      }
      ::_exit(0);
    }
    ::usleep(random() % 60000);
    ::kill(child, SIGKILL);
    int ending = 0;
    ::waitpid(child, &ending, 0);
    ASSERT_TRUE(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL);
    const Solution last = read_solution(scratch / "solution.cgns");
    EXPECT_TRUE(last.flow == good.flow);
    EXPECT_TRUE(nlohmann::json::accept(contents(scratch / "summary.json")));
    if (last.record.status == Status::converged) continue;
    EXPECT_EQ(read_run_record(scratch / "previous/solution.cgns").status, Status::converged);
  }
}

TEST(Results, SeveralThreadsMayWriteAtOnce) {
  const Scratch scratch;
  const Solution solution = example(Kind::linear);
  std::vector<std::future<bool>> writers;
  for (const char* folder : {"a", "b", "c", "a"}) {
    writers.push_back(std::async(std::launch::async, [&, folder] {
      write_results(solution, scratch / folder);
      return read_solution(scratch / folder / "solution.cgns").flow == solution.flow;
    }));
  }
  for (auto& writer : writers) EXPECT_TRUE(writer.get());
}

TEST(ParaView, ViewScriptsShowVectorsPatchesAndDrawings) {
  if (!has_program("pvpython") || !has_program("xvfb-run")) GTEST_SKIP() << "needs pvpython and xvfb-run";
  const Scratch scratch;
  write_results(example(Kind::flat, hostile_name), scratch / "flat");
  write_results(example(Kind::linear), scratch / "written");
  fs::rename(scratch / "written", scratch / "linear");
  const Solution stage = example(Kind::stage);
  write_results(stage, scratch / "stage");
  write_post(stage, scratch / "stage/solution.cgns", scratch / "post");
  write_post(stage, scratch / "stage/solution.cgns", scratch / "passages", {.passages = 2});
  write_file(scratch / "name", {hostile_name});
  const Ran ran = run_shell(fmt::format("xvfb-run -a -s '-screen 0 1600x1000x24 -noreset' pvpython '{}' '{}'",
                                        (source_folder() / "tests/output/check_views.py").string(),
                                        scratch.path.string()));
  EXPECT_TRUE(ran.succeeded && contains(ran.output, "all views checked")) << ran.output;
  EXPECT_FALSE(contains(ran.output, "ERR|") || contains(ran.output, "WARN|")) << ran.output;
}

}  // namespace
}  // namespace bladerow::test
