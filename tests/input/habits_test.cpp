// Tables that are easily misread, or refused for the wrong cause.
#include "io/input/readers.hpp"
#include "io/input/text.hpp"
#include "io/sweep/points.hpp"
#include "mesh/outline.hpp"
#include "tests/input/helpers.hpp"

namespace bladerow::test {
namespace {

using namespace input;

class Habits : public testing::Test {
 protected:
  TableSource source(const std::string& text, const Words& columns = {}) {
    warnings.clear();
    return {.text = text, .name = "t", .columns = columns, .warn = [&](const std::string& said) {
              warnings += said;
            }};
  }
  std::vector<Vec2> profile(const std::string& text) { return parse_profile(source(text), false).points; }
  InletProfile inlet(const std::string& text) {
    Words unused;
    return parse_inlet_profile(source(text), {.total_pressure = 1e5, .total_temperature = 300}, false,
                               unused);
  }

  std::string warnings;
  const std::vector<Vec2> section = cambered_section(24);
  const std::string clean = table_of(section, "{0} {1}\n");
};

TEST_F(Habits, AListKeepsItsFirstAndLastRows) {
  std::string rows = table_of(section, "[{0}, {1}],\n");
  rows.resize(rows.size() - 2);
  for (const std::string& text :
       {"[" + rows + "]", "xy = np.array([" + rows + "])\n", "{\"points\": [" + rows + "]}",
        "[" + clean.substr(0, clean.size() - 1) + "];"}) {
    EXPECT_TRUE(profile(text) == section) << text;
  }
  expect_words(refusal([&] { profile("[" + rows + "], dtype=float32)"); }), {"t:25"});
}

TEST_F(Habits, NoNumbersAreDroppedInSilence) {
  expect_words(refusal([&] { profile(clean + "<0.5|0.1>\n"); }), {"t:26"});
  EXPECT_TRUE(profile(clean + "\npeak at x=0.5 y=0.1\n") == section);
  expect_words(warnings, {"t:27", "holds numbers"});
  EXPECT_TRUE(profile("x y curvature\n" + table_of(section, "{0} {1} 0.{2}\n")) == section);
  expect_words(warnings, {"column 3", "not used"});
  expect_words(
      refusal([&] { parse_measured(source("side,x,mach\nss,about 0.1,0.4\nss,0.2,0.5\nss,0.9,0.3\n")); }),
      {"t:2"});
}

TEST_F(Habits, AHeaderIsUnderstoodOrSaidNotToBe) {
  const std::string swapped = table_of(section, "{1},{0}\n");
  for (const std::string header :
       {"Y1,X1", "CoordinateY,CoordinateX", "Points:1,Points:0", "rt,z", "# YCoord,XCoord"}) {
    EXPECT_TRUE(profile(header + "\n" + swapped) == section) << header;
    EXPECT_EQ(warnings, "") << header;
  }
  for (const std::string header : {"b,a", "Hoehe,Laenge", "Dim2 Dim1"}) {
    profile(header + "\n" + table_of(section, "{0:f}e1 {1:f}e1\n"));
    expect_words(warnings, {"t:1", "not understood"});
  }
  EXPECT_TRUE(profile("#Group Point X_cord Y_cord Z_cord\n" + table_of(section, "1 {2} {0} {1} 0\n")) ==
              section);
  for (const auto& [header, unit] :
       std::vector<std::pair<std::string, double>>{{"x (centimetres),y (centimetres)", 0.01},
                                                   {"X (in.),Y (in.)", 0.0254},
                                                   {"x millimeters y millimeters", 0.001}}) {
    EXPECT_DOUBLE_EQ(profile(header + "\n" + clean)[0].x, unit) << header;
  }
  expect_words(refusal([&] { profile("x in chords,y in chords\n" + clean); }), {"'chords'"});
}

TEST_F(Habits, ASeligFilesFirstLineIsATitle) {
  for (const std::string title :
       {"FS4409 9%", "AB 63-K-127/24", "CLARK X", "Y AIRFOIL", "FX 63-IN", "12.5% JOUKOWSKI", "NACA 64 0.5",
        "4412 12.5 thick", "MH 32 8.71%", "20-32C AIRFOIL", "FAN SECTION"}) {
    EXPECT_TRUE(profile(title + "\n" + clean) == section) << title;
    EXPECT_EQ(warnings, "") << title;
  }
}

TEST_F(Habits, CountsOfPointsAndSectionsAreCheckedAndPassedOver) {
  const std::string hub = table_of(section, "{0} {1} 0.25\n");
  const std::string tip = table_of(section, "{0} {1} 0.5\n");
  for (const std::string& text : {"25 2\n" + hub + tip, "2 25 1\n" + hub + tip, "50\n" + hub + tip,
                                  "2\n25\n" + hub + "25\n" + tip, "1 25\n" + hub + "2 25\n" + tip}) {
    const auto loops = parse_sections(source(text), false);
    ASSERT_EQ(loops.size(), 2U);
    EXPECT_TRUE(loops[0].size() == 25 && loops[1].size() == 25 && loops[0][0].x == 1);
  }
  expect_words(refusal([&] { parse_sections(source("26 2\n" + hub + tip), false); }),
               {"t:1", "column 3 is empty"});
}

TEST_F(Habits, BothThetasAreFoundUnderTheirUsualHeadings) {
  const std::string rows = "1 0 1 0 0\n1 0.5 1 0.1 -0.2\n1 1 1 0 0\n2 0 2 0 0\n2 0.5 2 0.1 -0.2\n2 1 2 0 0\n";
  for (const std::string header :
       {"SECTION  X  R  THETA 1  THETA 2", "section x r theta 1 theta 2", "section,x,r,theta_ss,theta_ps"}) {
    EXPECT_DOUBLE_EQ(parse_sections(source(header + "\n" + rows), true)[1][4].z, 2 * std::sin(-0.2))
        << header;
  }
}

TEST_F(Habits, SwappedNeighboursArePutInOrderAndOtherCrossingsNamedByLine) {
  const std::vector<Vec2> fine = cambered_section(60);
  std::vector<Vec2> points = fine;
  std::swap(points[9], points[10]);
  EXPECT_TRUE(profile(table_of(points, "{0} {1}\n")) == fine);
  expect_words(warnings, {"t:10", "line 11"});
  points = fine;
  points[14].y -= 0.5;
  expect_words(refusal([&] { profile(table_of(points, "{0} {1}\n")); }), {"crosses itself", "t:1", "line 4"});
}

TEST_F(Habits, ASharpEdgeMayOverlapByRounding) {
  for (const double overlap : {2e-5, 2e-4, 5e-3}) {
    Polyline points;
    for (int n = 0; n <= 80; ++n) {
      const double angle = 2 * std::numbers::pi * n / 80;
      points.push_back({(1 + std::cos(angle)) / 2, 0.05 * std::sin(angle) * (1.2 - std::cos(angle))});
    }
    points.front().y = -overlap / 2;
    points.back().y = overlap / 2;
    EXPECT_EQ(find_crossing(points).has_value(), overlap > 1e-3);
    if (overlap > 1e-3) continue;
    const Polyline loop = tidy_outline(points, 1e-6);
    EXPECT_EQ(loop.size(), 80U);
    EXPECT_LT(norm(std::ranges::max(loop, {}, &Vec2::x) - Vec2{1, 0}), 1e-12);
  }
}

TEST_F(Habits, ASecondMisesBladeIsNamed) {
  expect_words(refusal([&] { profile("tandem\n0.6 999 1 1 0.8\n" + clean + "999.0 999.0\n" + clean); }),
               {"t:28", "second blade"});
}

TEST_F(Habits, AHubMayLieInSpaceOrMeetTheAxis) {
  const std::string rows = "0,0.3,0.4\n1,0.3,0.4\n";
  const std::vector<Vec2> line = {{0, 0.5}, {1, 0.5}};
  EXPECT_TRUE(parse_annulus_line(source("x,y,z\n" + rows)) == line);
  EXPECT_TRUE(parse_annulus_line(source("0,0.3,0.4\n1,0.4,0.3\n", {"x", "y", "z"})) == line);
  EXPECT_TRUE(parse_annulus_line(source("r_hub,x_hub\n0.5,0\n0.5,1\n")) == line);
  EXPECT_TRUE(parse_annulus_line(source("0 0\n0 0.5\n1 0.5\n1 0\n")) == line);
  expect_words(refusal([&] { parse_annulus_line(source(rows)); }), {"`columns", "[x, y, z]"});
  const Case read = parse_case(rotor, "c", {"passage.hub=[[-0.3, 0], [-0.1, 0.2], [0.3, 0.2]]"});
  EXPECT_TRUE(read.passage.hub[0].y == 0 && read.warnings.empty());
}

TEST_F(Habits, InletHeadingsAndNumbersAsPeopleTypeThem) {
  for (const char* text :
       {"span,Total pressure kPa,Total temperature C\n0,97,36.85\n1,98,20\n",
        "span,p0 in kilopascals,T0 deg C\n0,97,36.85\n1,98,20\n",
        "% span,p0,t0\n0,97000,310\n100,98000,300\n", "% span,p0,t0\n0,97000,310\n1,98000,300\n",
        "Span   Total Pressure   Total Temperature\n0 97000 310\n1 98000 300\n",
        "span;p0;t0\n0;97 000;310\n1;98 000,5;300\n",
        "span,p0,t0\n0,\"97,000.0\",310\n1,\"98,000.5\",300\n"}) {
    const InletProfile read = inlet(text);
    EXPECT_EQ(read.span, (std::vector<double>{0, 1})) << text;
    EXPECT_NEAR(read.total_pressure.at(0), 97000, 1e-9) << text;
    EXPECT_NEAR(read.total_temperature.at(0), 310, 1e-9) << text;
  }
}

TEST_F(Habits, InletAnglesThatLookLikeRadiansAreDoubted) {
  inlet("span,flow_angle\n0,0.436\n1,0.262\n");
  expect_words(warnings, {"radians", "15.0 to 25.0"});
  for (const char* text : {"span,flow_angle [deg]\n0,0.436\n1,0.262\n", "span,flow_angle\n0,0.5\n1,0\n",
                           "span,flow_angle\n0,0.436\n1,20\n"}) {
    inlet(text);
    EXPECT_EQ(warnings, "") << text;
  }
}

TEST_F(Habits, AProfileMayBeABareListOfPoints) {
  const Case read =
      parse_case(cascade, "c", {"rows.0.profile=[[0, 0], [0.02, 0.003], [0.04, 0], [20 mm, -3 mm]]"});
  EXPECT_TRUE(std::get<Outline>(read.rows[0].blade).points[3] == (Vec2{0.02, -0.003}));
  EXPECT_EQ(parse_case(read.resolved_text, "c").resolved_text, read.resolved_text);
}

TEST_F(Habits, AStoredCaseOpensAsItWasSolvedThoughItsTableIsNowDoubted) {
  const std::string text = replaced(rotor, "200 mm", "{table: \"0 0.2 0.1\\n1 0.2 0.1\"}");
  expect_words(refusal([&] { parse_case(text, "c"); }), {"`columns"});
  const Case stored = parse_stored_case(text, "c");
  EXPECT_TRUE(stored.passage.hub == (std::vector<Vec2>{{0, 0.2}, {1, 0.2}}));
  expect_words(stored.warnings.back(), {"a new run would refuse"});
}

TEST_F(Habits, TheLimitsNameTheirLine) {
  std::string row;
  for (int n = 0; n < 200; ++n) row += "1,";
  std::string text;
  for (int n = 0; n < 40'001; ++n) text += row + "\n";
  expect_words(refusal([&] { profile(text); }), {"t:40001", "8000000 cells"});
  expect_words(refusal([&] { profile(clean + row + row); }), {"t:26", "256 columns"});
}

TEST_F(Habits, PointsOfASweepAreReadAsOtherTablesAre) {
  const InputFolder folder;
  const auto points = [&](const std::string& text) {
    return read_points(
        folder.write("p.csv", replaced(replaced(text, "@1", "inlet.flow_angle"), "@2", "rows.Rotor.pitch")));
  };
  for (const char* text :
       {"Test matrix\n@1 [deg],@2 [mm]\n10,55.5\n20,60\n", "sep=;\n@1;@2\ndeg;mm\n10;55,5\n20;60\n",
        "INLET.FLOW ANGLE (deg)\tROWS.Rotor.PITCH_MM\n10\t55.5 ! first\n// none\n20\t60\n",
        ",@1,@2\n0,10 deg,55.5 mm\n1,20 deg,60 mm\n", "# @1 [deg] @2 [mm]\n10 55.5\n20 60\n",
        "| @1 [deg] | @2 [mm] |\n|---|---|\n| 10 | 55.5 |\n| 20 | 60 |\n",
        "Run,@1 [deg],@2 [mm],Remarks\n1,10,55.5,design\n2,20,60\n"}) {
    const SweepPoints read = points(text);
    EXPECT_EQ(read.keys, (Words{"inlet.flow_angle", "rows.Rotor.pitch"})) << text;
    EXPECT_EQ(read.values, (std::vector<Words>{{"10 deg", "55.5 mm"}, {"20 deg", "60 mm"}})) << text;
  }
  for (const auto& [text, words] : std::vector<std::pair<std::string, Words>>{
           {"@1,@2\n10,1\n#N/A,2\n", {"p.csv:3", "#N/A"}},
           {"@1,@2\n10,#DIV/0!\n", {"p.csv:2", "#DIV/0!"}},
           {"@1\n10\n#WERT!\n", {"p.csv:3"}},
           {"@1,Re\n10,0.5\n", {"'Re'", "holds numbers"}},
           {"@1,rows.0.rpm\n10,\"10,000\"\n", {"p.csv:2", "thousands"}}}) {
    expect_words(refusal([&, &bytes = text] { points(bytes); }), words);
  }
}

}  // namespace
}  // namespace bladerow::test
