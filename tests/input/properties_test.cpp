#include <rapidcheck.h>

#include <algorithm>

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
