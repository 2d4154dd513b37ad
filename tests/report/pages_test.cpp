#include <fmt/format.h>
#include <gtest/gtest.h>

#include "io/output_file.hpp"
#include "src/post/figures.hpp"
#include "src/post/report/report.hpp"
#include "tests/output/examples.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/given_flow.hpp"

namespace bladerow {
namespace {

using test::contains;
using test::Kind;

const std::string hostile = "</title></svg></script><img src=x onerror=f()>\"'&amp;=1+1,x";

Solution hostile_example(Kind kind) {
  Solution solution = test::example(kind);
  solution.setup.name = solution.setup.display_text = hostile;
  for (RowInput& row : solution.setup.rows) {
    row.name = hostile;
    row.measured = {{hostile, {{.x_over_cx = 0.5, .isentropic_mach = 0.3}}}};
  }
  RunRecord& record = solution.record;
  record.status = Status::not_converged;
  record.message = record.device = hostile;
  record.warnings = {hostile};
  record.settings[hostile] = 1;
  record.oscillations = {{hostile, 1, 0.1}};
  return solution;
}

std::string speed_map() {
  SweepPoints points{{"outlet.static_pressure", hostile}};
  std::vector<SweepRow> rows;
  for (const std::string& speed : {hostile, std::string("90")}) {
    for (const int pressure : {100, 120, 110, 130}) {
      points.values.push_back({std::to_string(pressure) + " kPa", speed});
      rows.push_back({.point = rows.size(),
                      .status = "diverged",
                      .message = hostile,
                      .folder = hostile,
                      .has_report = true});
      if (pressure == 130) continue;
      rows.back().status = "converged";
      rows.back().figures = {
          {"mass_flow", (speed == "90" ? 19 : 21) - 1e-3 * (pressure - 100) * (pressure - 100)},
          {"total_pressure_ratio", pressure / 60.0},
          {"isentropic_efficiency", 0.8 + pressure / 1000.0}};
    }
  }
  Case setup;
  setup.name = hostile;
  return sweep_report_html(setup, points, rows);
}

std::string report_html(const Solution& solution) {
  const FlowFields fields(solution);
  return bladerow::report_html(fields, compute_figures(solution), make_scene(fields));
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST(Pages, OpenInChromiumWithNoErrorNoRequestAndNamesAsText) {
  if (!test::has_program("python3") ||
      !(test::has_program("chromium") || test::has_program("google-chrome"))) {
    GTEST_SKIP() << "needs Chromium and Python";
  }
  const test::Scratch scratch;
  replace_file(scratch / "stage.html", report_html(hostile_example(Kind::stage)));
  replace_file(scratch / "flat.html", report_html(hostile_example(Kind::flat)));
  replace_file(scratch / "sweep.html", speed_map());
  replace_file(scratch / "faulty.html", "<title>faulty</title><img src=missing.png onerror=f()>");
  const test::Ran ran = test::run_shell(fmt::format(
      "cd '{}' && python3 '{}' stage.html flat.html sweep.html faulty.html", scratch.path.string(),
      std::filesystem::absolute(test::source_folder() / "tests/report/browse.py").string()));
  ASSERT_TRUE(ran.succeeded) << ran.output;
  const std::size_t control = ran.output.find("page: faulty.html");
  ASSERT_NE(control, std::string::npos) << ran.output;
  EXPECT_EQ(ran.output.substr(0, control), fmt::format(R"(page: stage.html
title: {0}
headings: {0}|{0}|{0}|{0}|{0}|{0}|{0}
img elements: 0
unreadable images: 0
view drawn: True
view turns: True
view resets: True
parts hide: True
page: flat.html
title: {0}
headings: {0}
img elements: 0
unreadable images: 0
page: sweep.html
title: Sweep of {0}
headings: Sweep of {0}
img elements: 0
unreadable images: 0
)",
                                                       hostile));
  // The same checks do catch a page that breaks the rules.
  for (const char* fault : {"img elements: 1", "Uncaught", "request: file:"}) {
    EXPECT_TRUE(contains(ran.output.substr(control), fault)) << ran.output;
  }
}

TEST(Report, HasTheSectionsOfItsKindWithTheVerdictFirst) {
  for (const Kind kind : {Kind::flat, Kind::linear, Kind::stage}) {
    const std::string page = report_html(hostile_example(kind));
    EXPECT_FALSE(contains(page, "<img"));
    EXPECT_LT(page.find("Not converged"), page.find("<h2>"));
    for (const char* always :
         {"Surface Mach number", "Measured: ", "Schlieren", "Leading edge", "Trailing edge", "<pre>"}) {
      EXPECT_TRUE(contains(page, always)) << always;
    }
    for (const char* in_3d :
         {"<canvas", "35 % axial chord", "70 % axial chord", "100 % axial chord", "Fraction of span"}) {
      EXPECT_EQ(contains(page, in_3d), kind != Kind::flat) << in_3d;
    }
    for (const char* in_stage :
         {"Meridional view", "Relative Mach number at 90 % span", "Mixing-plane mismatch"}) {
      EXPECT_EQ(contains(page, in_stage), kind == Kind::stage) << in_stage;
    }
  }
}

TEST(Report, SizeDoesNotGrowWithTheMeshOrTheHistory) {
  const auto size = [](int ni, int nj, int steps) {
    Solution solution = test::solution_of(
        {{.shape = {ni, nj, nj},
          .pitch = 0.6,
          .shear = 0.5,
          .blade = {ni / 4, 3 * ni / 4, nj},
          .thickness = 0.2}},
        [](const Vec3& at) {
          const Vec2 offset{std::remainder(at.y - 0.3 * at.x * at.x - 0.2, 0.6), at.z - 0.3};
          const double core = std::exp(-dot(offset, offset) / 0.01) * (0.5 + at.x);
          return test::GasAtPoint{1.1e5 - 5e3 * (at.x + core),
                                  303,
                                  {120, 70 * at.x - 300 * core * offset.y, 300 * core * offset.x}};
        });
    for (int step = 0; step < steps; ++step) {
      const double wave = std::sin(step);
      solution.record.history.push_back({step, 1.0 * step, 1.1 + wave, wave, wave, wave, wave});
    }
    return static_cast<double>(report_html(solution).size());
  };
  const double usual = size(121, 41, 1000);
  EXPECT_LT(usual, 2.5e6);
  EXPECT_LT(size(241, 81, 100000), 1.1 * usual);
}

TEST(Report, SizeIsInProportionToTheRows) {
  const auto size = [](int rows) {
    std::vector<test::PassagePlan> plans(rows, {.shape = {41, 9, 1}, .blade = {10, 30, 1}, .thickness = 0.2});
    for (int row = 0; row < rows; ++row) plans[row].start_x = row;
    return report_html(test::solution_of(plans,
                                         [](const Vec3& at) {
                                           return test::GasAtPoint{1e5 - 100 * at.x, 300, {100, 0, 0}};
                                         }))
        .size();
  };
  EXPECT_LT(size(32), 4 * size(8));
}

TEST(Report, SurvivesUniformFlowNoBladeAndValuesThatAreNotNumbers) {
  Solution solution =
      test::solution_of({{.shape = {5, 3, 2}, .annular = true, .pitch = 0.3}}, [](const Vec3&) {
        return test::GasAtPoint{1e5, 300, {100, 0, 0}};
      });
  Solution spoilt = test::example(Kind::linear);
  for (std::size_t node = 0; node < spoilt.flow[0][0].size(); node += 37)
    spoilt.flow[0][node % 5][node] = node % 2 == 0 ? NAN : INFINITY;
  for (const Solution* one : {&solution, &spoilt}) {
    const std::string page = report_html(*one);
    EXPECT_TRUE(contains(page, "<canvas"));
    for (const char* word : {" nan", " -nan", "(nan", ">nan", "\"nan", " inf", ">inf"})
      EXPECT_FALSE(contains(page, word)) << word;
  }
}

TEST(Sweep, PlotsEachKeyAndTheSpeedLinesAndMarksFailures) {
  const std::string page = speed_map();
  EXPECT_FALSE(contains(page, "<img"));
  EXPECT_TRUE(contains(page, "6 converged, 2 diverged"));
  EXPECT_TRUE(contains(page, "<h2>Speed lines"));
  EXPECT_TRUE(contains(page, "outlet.static_pressure (kPa)"));
  EXPECT_EQ(occurrences(page, "class=\"plot\""), 2 + 2 * 3U);
  EXPECT_EQ(occurrences(page, "class=\"failed\""), 2U);
  EXPECT_TRUE(contains(page, "<td>20.600</td>"));
  EXPECT_TRUE(contains(sweep_report_html({}, {{"key"}}, {}), "0 points"));
}

}  // namespace
}  // namespace bladerow
