#include <rapidcheck.h>

#include <algorithm>
#include <numeric>

#include "io/input/readers.hpp"
#include "io/input/text.hpp"
#include "tests/input/fingerprint.hpp"
#include "tests/input/helpers.hpp"

namespace bladerow::test {
namespace {

void check(int trials, const std::function<void()>& property) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = trials;
  std::ostringstream message;
  const auto result = rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata{}, params);
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

int below(std::size_t end) { return *rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(end))); }
std::string one_of(const Words& choices) { return choices[below(choices.size())]; }

TEST(InputProperty, AnyMixOfHabitsGivesTheSamePoints) {
  check(400, [] {
    std::vector<Vec2> points = cambered_section(12 + below(40));
    points.pop_back();
    std::rotate(points.begin(), points.begin() + below(points.size()), points.end());
    if (below(2) == 1) std::reverse(points.begin(), points.end());
    if (below(2) == 1) points.push_back(points[0]);
    if (const int twice = below(points.size()); twice % 2 == 1)
      points.insert(points.begin() + twice, points[twice]);

    const std::string gap = one_of({" ", "   ", "\t", ",", ", ", ";", " ; "});
    const std::string style = one_of({"", ":.6f", ":+.8e", ":14.7E"});
    const std::string third = one_of({"", gap + "0", gap + "0.5"});
    std::string rows = table_of(points, "{0" + style + "}" + gap + "{1" + style + "}" + third +
                                            one_of({"\n", "\n\n", " # {2}\n", gap + "\n", gap + "wall\n"}));
    if (gap[0] != ',' && below(2) == 1) rows = replaced(rows, ".", ",");
    if (below(2) == 1) rows = replaced(rows, "E", "D");
    const std::string header = "X" + gap + "y" + (third.empty() ? "" : gap + "Z") + "\n";
    std::string text =
        one_of({"", "\xEF\xBB\xBF"}) + one_of({"", "Rotor 3\n", "# 1 2\n\n"}) + one_of({"", header}) + rows;
    text = replaced(text, "\n", one_of({"\n", "\r\n", "\r"}));
    RC_LOG(text);
    RC_ASSERT(input::parse_profile({input::decode_text(text, "t"), "t"}, false).points == points);
  });
}

/// A table in a random mix of ordinary habits, which need not suit each other, and perhaps with a damaged
/// cell.
std::string ordinary_table(const std::vector<Words>& names, const std::vector<std::vector<double>>& rows) {
  std::vector<std::size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  const bool headed = names.size() > 2 || below(4) > 0;
  if (headed) std::rotate(order.begin(), order.begin() + below(order.size()), order.end());
  const std::string gap = one_of({" ", "   ", "\t", ",", ", ", ";", " | "});
  const std::string style = one_of({"{}", "{:.6f}", "{:+.9e}", "\"{}\"", "{:14.8E}"});
  const bool decimal_comma = gap[0] != ',' && below(3) == 0;
  const bool numbered = below(4) == 0;
  const int damaged =
      below(4) == 0 ? std::array{0, below(rows.size()), static_cast<int>(rows.size()) - 1}[below(3)] : -1;
  const auto [open, each_open, each_close, close] =
      std::vector<std::array<std::string, 4>>{{},
                                              {},
                                              {},
                                              {},
                                              {"[", "[", "],", "]]"},
                                              {"points = array([", "(", "),", ")])"},
                                              {"[", "", ";", "];"},
                                              {"{", "{", "},", "}};"},
                                              {"", "", " # note", ""},
                                              {"", "", "\n", ""}}[below(10)];

  std::string text = one_of({"", "", "FS4409 9%\n", "AB 63-K-127/24\n", "CLARK X\n", "sep=;\n", "Rotor 3\n\n",
                             "# 1 2\n", std::to_string(rows.size()) + "\n"});
  if (headed) {
    text += one_of({"", "", "# "}) + (numbered ? "n" + gap : "");
    for (const std::size_t column : order)
      text += one_of(names[column]) + (column == order.back() ? "\n" : gap);
  }
  text += open;
  for (int n = 0; n < std::ssize(rows); ++n) {
    text += each_open + (numbered ? std::to_string(n + 1) + gap : "");
    const std::size_t spoilt = n == damaged ? below(order.size()) : order.size();
    for (const std::size_t column : order) {
      std::string cell = fmt::format(fmt::runtime(style), rows[n][column]);
      if (column == spoilt) cell = one_of({"#N/A", "NaN", "#WERT!", "********", "Err:502"});
      text += (decimal_comma ? replaced(cell, ".", ",") : cell) + (column == order.back() ? "" : gap);
    }
    text += (n + 1 < std::ssize(rows) ? each_close : close) + "\n";
  }
  return one_of({"", "\xEF\xBB\xBF"}) +
         replaced(text + one_of({"", "END\n", "\n\n"}), "\n", one_of({"\n", "\r\n"}));
}

TEST(InputProperty, AnOrdinaryTableGivesTheCleanNumbersOrIsRefused) {
  const Words x = {"x", "X1", "CoordinateX", "x [m]", "X (metres)", "Points:0"};
  const Words y = {"y", "Y1", "CoordinateY", "y_m", "Y_cord", "Points:1"};
  std::array<int, 4> accepted{};
  check(4000, [&] {
    const int kind = below(4);
    const std::vector<Vec2> section = cambered_section(12 + below(20));
    std::vector<std::vector<double>> rows;
    if (kind == 0) {
      for (const Vec2 point : section) rows.push_back({point.x, point.y});
    } else if (kind == 1) {
      for (const double z : {0.25, 0.75}) {
        for (const Vec2 point : section) rows.push_back({point.x, point.y, z});
      }
    } else {
      for (int n = 0; n <= 8; ++n) rows.push_back({n / 8.0, 0.5 + n * n / 64.0, 97000.0 + 250 * n});
      for (auto& row : rows) row.resize(kind);
    }
    const std::vector<std::vector<Words>> names = {
        {x, y},
        {x, y, {"z", "Z1", "Points:2"}},
        {{"x", "x_hub", "Z", "Axial Position"}, {"r", "r_hub", "Radius (m)"}},
        {{"span", "Span"},
         {"total_temperature_ratio", "T0 Ratio"},
         {"p0", "Total Pressure", "total pressure Pa"}}};
    const std::string text = ordinary_table(names[kind], rows);
    RC_LOG(text);
    std::vector<std::vector<double>> read;
    const std::string message = refusal([&] {
      const input::TableSource source{input::decode_text(text, "t"), "t"};
      Words warnings;
      if (kind == 1) {
        for (const auto& loop : input::parse_sections(source, false)) {
          for (const Vec3& point : loop) read.push_back({point.x, point.y, point.z});
        }
      } else if (kind == 3) {
        const InletProfile inlet = input::parse_inlet_profile(
            source, {.total_pressure = 1e5, .total_temperature = 256}, false, warnings);
        for (std::size_t n = 0; n < inlet.span.size(); ++n)
          read.push_back({inlet.span[n], inlet.total_temperature.at(n) / 256, inlet.total_pressure.at(n)});
      } else {
        for (const Vec2 point :
             kind == 0 ? input::parse_profile(source, false).points : input::parse_annulus_line(source))
          read.push_back({point.x, point.y});
      }
    });
    if (message != "accepted") return;
    ++accepted[kind];
    RC_ASSERT(read == rows);
  });
  for (const int count : accepted) EXPECT_GT(count, 600);
}

TEST(InputProperty, ADamagedCaseIsRefusedWithItsPlaceOrStandsAlone) {
  const Words pieces = {"",   " ", "\n", "\t", ":", ",", "-", "[", "]", "{", "}",
                        "\"", "'", "#",  "|",  "0", "9", ".", "e", "é", "~"};
  int accepted = 0;
  check(3000, [&] {
    std::string text = one_of({cascade, rotor}) + "name: a b\n";
    for (int edits = 1 + below(2); edits > 0; --edits) {
      const int at = below(text.size());  // drawn in turn, since compilers order arguments differently
      const int length = below(3);
      text.replace(at, length, one_of(pieces));
    }
    RC_LOG(text);
    Case read;
    const std::string message = refusal([&] { read = parse_case(text, "c.yaml"); });
    if (message != "accepted") {
      for (const std::string_view line : input::split(message, '\n')) RC_ASSERT(line.starts_with("c.yaml:"));
      return;
    }
    ++accepted;
    RC_ASSERT(fingerprint(parse_case(read.resolved_text, "other.yaml")) == fingerprint(read));
  });
  EXPECT_GT(accepted, 50);
}

}  // namespace
}  // namespace bladerow::test
