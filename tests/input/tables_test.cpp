#include <algorithm>

#include "io/input/readers.hpp"
#include "io/input/text.hpp"
#include "tests/input/helpers.hpp"
#include "tests/support/folders.hpp"

namespace bladerow::test {
namespace {

using namespace input;
using Doubles = std::vector<double>;

TableSource source(const std::string& bytes, const Words& columns = {}) {
  return {.text = decode_text(bytes, "t.csv"), .name = "t.csv", .columns = columns};
}

std::vector<Vec2> profile(const std::string& bytes, const Words& columns = {}) {
  return parse_profile(source(bytes, columns), false).points;
}

std::string as_utf16(const std::string& ascii, bool little_endian) {
  std::string bytes;
  for (const char c : ascii) bytes += little_endian ? std::string{c, '\0'} : std::string{'\0', c};
  return bytes;
}

const std::vector<Vec2> section = cambered_section(24);
const std::string clean = table_of(section, "{0} {1}\n");

TEST(ProfileTable, OrdinaryFilesGiveTheCleanFilesPoints) {
  const std::string commas = table_of(section, "{0},{1}\n");
  const std::vector<std::pair<const char*, std::string>> files = {
      {"tabs", table_of(section, "\t{0}\t\t{1}\n")},
      {"commas", "X,Y\n" + commas},
      {"quotes", "\"x\",\"y\"\n" + table_of(section, "\"{0}\",\"{1}\"\n")},
      {"semicolons", "x;y\n" + replaced(table_of(section, "{0};{1};\n"), ".", ",")},
      {"decimal commas and spaces", replaced(clean, ".", ",")},
      {"quoted decimal commas", replaced(table_of(section, "\"{0}\",\"{1}\"\n"), ".", ",")},
      {"Fortran", replaced(table_of(section, " {0:+.7E} {1:+.7E}\n"), "E", "D")},
      {"byte-order mark and CRLF", "\xEF\xBB\xBF" + replaced(clean, "\n", "\r\n") + "\x1A"},
      {"CR", replaced(clean, "\n", "\r")},
      {"UTF-16LE", "\xFF\xFE" + as_utf16(commas, true)},
      {"UTF-16BE", "\xFE\xFF" + as_utf16(commas, false)},
      {"Windows-1252 title", "Aube n\xB0 3\n" + clean},
      {"titles", "NACA 2408, 12\npitch 0.8\n\n25\nx y\n" + clean + "END\n"},
      {"comments", "# one\n% two\n" + table_of(section, "{0} {1} ! point {2}\n\n")},
      {"trailing text", table_of(section, "{0} {1} point number {2}\n")},
      {"empty rows", ",\n" + replaced(commas, "\n", "\n,\n")},
      {"constant third column", table_of(section, "{0} {1} 0.25\n")},
      {"numbered", table_of(section, "{2} {0} {1}\n")},
      {"numbered, with z", table_of(section, "{2} {0} {1} 0\n")},
      {"fixed width", table_of(section, "{0:9.6f}{1:9.6f}\n")},
      {"brackets", table_of(section, "[{0}, {1}],\n")},
      {"columns swapped", "Y [m],X [m]\n" + table_of(section, "{1},{0}\n")},
      {"typographic minus", replaced(clean, "-", "\u2212")},
      {"full-width digits", replaced(commas, "1", "\uFF11")},
      {"no last newline", clean.substr(0, clean.size() - 1)}};
  EXPECT_TRUE(profile(clean) == section);
  for (const auto& [name, bytes] : files) {
    std::vector<Vec2> points;
    EXPECT_EQ(refusal([&, &text = bytes] { points = profile(text); }), "accepted") << name;
    EXPECT_TRUE(points == section) << name;
  }
}

TEST(ProfileTable, AHeaderGivesTheUnit) {
  for (const std::string header : {"x [mm], y [mm]\n", "x_mm,y_mm\n", "x y\nmm mm\n", "# x y (mm)\n"}) {
    EXPECT_DOUBLE_EQ(profile(header + clean)[0].x, 0.001) << header;
  }
}

TEST(ProfileTable, TwoSurfacesBecomeOneLoop) {
  const std::vector<Vec2> upper(section.rbegin() + 12, section.rend());
  const std::vector<Vec2> lower(section.begin() + 12, section.end());
  std::vector<Vec2> loop(upper.rbegin(), upper.rend());
  for (const Vec2& point : lower) loop.push_back(point);
  const std::string first = table_of(upper, "{0} {1}\n");
  const std::string second = table_of(lower, "{0} {1}\n");
  EXPECT_TRUE(profile("LEDNICER\n 13. 13.\n\n" + first + "\n" + second) == loop);
  EXPECT_TRUE(profile(first + second) == loop);
  std::string side_by_side = "x,y_upper,y_lower\n";
  for (int n = 0; n < 13; ++n) side_by_side += fmt::format("{},{},{}\n", upper[n].x, upper[n].y, lower[n].y);
  EXPECT_TRUE(profile(side_by_side) == loop);
}

TEST(ProfileTable, MisesGivesItsPitch) {
  const ProfileTable table = parse_profile(source("blade\n0.6 999 1.0 1.0 0.79 ! SINL\n" + clean), false);
  EXPECT_TRUE(table.points == section);
  EXPECT_EQ(table.pitch, 0.79);
}

TEST(ProfileTable, DamageAndDoubtAreNamed) {
  const std::string commas = table_of(section, "{0},{1}\n");
  const std::string four = table_of(section, "{2} 0.001 {1} {0}\n");
  const std::vector<std::pair<std::string, Words>> files = {
      {"", {"t.csv", "empty"}},
      {"0 0\n1 1\n", {"at least 3"}},
      {clean + "0.5 NaN\n", {"t.csv:26", "NaN"}},
      {clean + "0.5\n" + clean, {"t.csv:26", "column 2 is empty"}},
      {"#DIV/0!,0.1\n" + commas, {"t.csv:1", "#DIV/0!"}},
      {"x,y\nabout 0.9,0.1\n" + commas, {"t.csv:2", "about 0.9"}},
      {clean + "0.5 O.1\n" + clean, {"t.csv:26", "O.1"}},
      {clean + "0.5 0.1 0.2\n", {"t.csv:26", "column 3"}},
      {clean + "999 999\n", {"t.csv:26", "far from"}},
      {table_of({section.begin(), section.begin() + 13}, "{0} {1}\n"), {"missing", "fit: linear"}},
      {"LE 0.9 0.1\n" + clean, {"t.csv:1", "'LE 0.9 0.1'"}},
      {replaced(table_of(section, "{0:.6f},{1:.6f}\n"), ".", ","), {"t.csv:6", "0,629410,0,078082"}},
      {four, {"4 numbers", "`columns`"}},
      {clean + "1,234 0.5\n", {"t.csv:26", "thousands"}},
      {"x [bar],y [bar]\n" + commas, {"'bar'", "a length"}},
      {"PK\x03\x04", {"Save the sheet as CSV"}},
      {clean + "\x01", {"t.csv:26", "not text"}},
      {std::string(1'000'001, '\n'), {"1000001 lines", "limit"}}};
  for (const auto& [bytes, words] : files)
    expect_words(refusal([&, &text = bytes] { profile(text); }), words);
  EXPECT_TRUE(profile(four, {"skip", "skip", "y", "x"}) == section);
}

TEST(ProfileTable, AHundredThousandPoints) {
  const auto many = cambered_section(100'000);
  EXPECT_TRUE(profile(table_of(many, "{0},{1}\n")) == many);
}

TEST(ProfileTable, PublishedFormats) {
  if (data_folder().empty()) GTEST_SKIP() << "no data folder";
  const auto read = [](const char* name, const Words& columns = {}) {
    return parse_profile(source(read_text_file(data_folder() / name), columns), false);
  };
  const auto selig = read("formats/selig.dat").points;
  EXPECT_EQ(selig.size(), 35U);
  EXPECT_TRUE(selig[0] == (Vec2{1, 0.00084}));
  const auto lednicer = read("formats/lednicer.dat").points;
  ASSERT_EQ(lednicer.size(), 28U);
  EXPECT_TRUE(lednicer[0].x == 1 && lednicer[13] == Vec2{} && lednicer[27] == (Vec2{1, -0.0006}));
  EXPECT_EQ(read("formats/blade.mises").points.size(), 318U);
  EXPECT_EQ(read("formats/blade.mises").pitch, 0.790391);
  expect_words(refusal([&] { read("formats/ls89_point_cloud.txt"); }), {"`columns`"});
  const auto cloud = read("formats/ls89_point_cloud.txt", {"index", "z", "y", "x"}).points;
  for (const Vec2 point : read("ls89/profile.dat").points) {
    EXPECT_TRUE(
        std::any_of(cloud.begin(), cloud.end(), [&](Vec2 other) { return norm(other - point) < 1e-8; }));
  }
}

TEST(SectionsTable, PolarRowsBecomeCartesianLoopsHubFirst) {
  const std::string rows = "2,0,2,0,0\n2,0.5,2,30,-30\n2,1,2,0,0\n1,0,1,0,0\n1,0.5,1,30,-30\n1,1,1,0,0\n";
  const auto loops = parse_sections(source("Section,X,R,theta1_deg,theta2_deg\n" + rows), true);
  ASSERT_EQ(loops.size(), 2U);
  EXPECT_LT(norm(loops[0][1] - Vec3{0.5, std::sqrt(0.75), 0.5}), 1e-15);
  EXPECT_LT(norm(loops[1][4] - Vec3{0.5, std::sqrt(3.0), -1}), 1e-15);
  expect_words(refusal([&] { parse_sections(source(rows), true); }), {"t.csv:2", "radians", "theta1_deg"});
  expect_words(refusal([&] { parse_sections(source(rows), false); }), {"passage.hub"});
}

TEST(SectionsTable, LoopsAreToldApartWithoutLabels) {
  const std::string hub = table_of(section, "{0} {1} 0\n");
  const auto loops = parse_sections(source(hub + table_of(section, "{0} {1} 0.5\n")), false);
  ASSERT_EQ(loops.size(), 2U);
  EXPECT_EQ(loops[1].size(), section.size());
  EXPECT_EQ(loops[1][3].z, 0.5);
  expect_words(refusal([&] { parse_sections(source(hub), false); }), {"`section` column"});
  const std::vector<Vec2> half(section.begin(), section.begin() + 13);
  const std::string halves = table_of(half, "1 {0} {1} 0\n") + table_of(half, "2 {0} {1} 1\n");
  expect_words(refusal([&] { parse_sections(source(halves), false); }), {"t.csv:1", "one surface"});
}

TEST(AnnulusTable, RunsWithRisingX) {
  const std::vector<Vec2> line = {{0, 0.2}, {0.1, 0.25}};
  EXPECT_TRUE(parse_annulus_line(source("Radius (mm);Z (mm)\n250,0;100\n200;0\n200;0\n")) == line);
  expect_words(refusal([] { parse_annulus_line(source("0 1\n2 1\n1 1\n3 1\n")); }), {"t.csv:3", "Sort"});
  expect_words(refusal([] { parse_annulus_line(source("0 1\n2 -1\n")); }), {"t.csv:2", "above 0"});
}

InletProfile inlet(const std::string& text, bool extend = false) {
  Words warnings;
  return parse_inlet_profile(source(text), {.total_pressure = 2e5, .total_temperature = 400}, extend,
                             warnings);
}

TEST(InletTable, ColumnsComeBackInSi) {
  const auto read =
      inlet("Span [%],Total Pressure Ratio,T0 [degC],FLOW_ANGLE\n100,1,26.85,45\n0,0.5,126.85,0\n");
  EXPECT_EQ(read.span, (Doubles{0, 1}));
  EXPECT_EQ(read.total_pressure, (Doubles{1e5, 2e5}));
  EXPECT_NEAR(read.total_temperature[0], 400, 1e-12);
  EXPECT_DOUBLE_EQ(read.flow_angle[1], std::atan(1.0));
  EXPECT_TRUE(read.velocity_ratio.empty());
}

TEST(InletTable, BadRowsAreNamedAndNothingIsExtrapolatedUnasked) {
  const std::string header = "span,velocity_ratio\n";
  const std::vector<std::pair<std::string, Words>> files = {
      {header + "0,0\n0.6,1\n0.3,1\n1,1\n", {"t.csv:4", "Sort"}},
      {header + "0,0\n0.5,1\n0.5,0.9\n1,1\n", {"t.csv:4", "repeated"}},
      {header + "0.1,0.8\n0.9,1\n", {"t.csv:2", "0.1 to 0.9", "extend: true"}},
      {header + "0,0\n100,1\n", {"t.csv:3", "per cent"}},
      {"0,0\n1,1\n", {"header", "`columns`"}},
      {"span,velocty_ratio\n0,0\n1,1\n", {"Did you mean 'velocity_ratio'"}},
      {"span,total_pressure\n0,1.9\n1,2\n", {"t.csv:2", "[bar]"}},
      {"span,velocity_ratio,p0\n0,1,2e5\n1,1,2e5\n", {"same thing"}}};
  for (const auto& [text, words] : files) expect_words(refusal([&, &bytes = text] { inlet(bytes); }), words);
  const auto extended = inlet(header + "0.1,0.8\n0.9,1\n", true);
  EXPECT_EQ(extended.span, (Doubles{0, 0.1, 0.9, 1}));
  EXPECT_EQ(extended.velocity_ratio, (Doubles{0.8, 0.8, 1, 1}));
}

TEST(MeasuredTable, ReadsUnitsAndSidesAndLeavesOutDeadTaps) {
  const auto points =
      parse_measured(source("surface,x_mm,p_bar\nSS,10,1.5\nSS,15,\nPressure side,20,1.25\n"));
  ASSERT_EQ(points.size(), 2U);
  EXPECT_EQ(points[0].side, "suction");
  EXPECT_EQ(points[1].side, "pressure");
  EXPECT_EQ(points[1].x, 0.02);
  EXPECT_EQ(points[1].pressure, 1.25e5);
  EXPECT_FALSE(points[1].isentropic_mach);
}

}  // namespace
}  // namespace bladerow::test
