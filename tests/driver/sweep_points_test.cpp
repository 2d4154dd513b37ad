#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <set>

#include "io/sweep/rows.hpp"
#include "mesh/errors.hpp"
#include "src/driver/sweep/workers.hpp"

namespace bladerow {
namespace {

using Words = std::vector<std::string>;
using testing::HasSubstr;
using testing::ThrowsMessage;

Words varied(const std::string& text) {
  Words values;
  for (const Words& point : parse_variation(text).values) values.push_back(point.at(0));
  return values;
}

SweepPoints points_in(const std::string& text) {
  const std::string file = fmt::format("{}points-{}.csv", testing::TempDir(), getpid());
  std::ofstream(file, std::ios::binary) << text;
  const std::shared_ptr<void> tidy(nullptr, [&](void*) { std::remove(file.c_str()); });
  return read_points(file);
}

TEST(SweepPoints, RangesAndListsGiveTheValuesThatAPersonWouldWrite) {
  EXPECT_EQ(varied("a=0.1:0.4:4"), (Words{"0.1", "0.2", "0.3", "0.4"}));
  EXPECT_EQ(varied("a=-0.1:0.2:4"), (Words{"-0.1", "0", "0.1", "0.2"}));
  EXPECT_EQ(varied("a=90kPa : 70 kPa : 3"), (Words{"90 kPa", "80 kPa", "70 kPa"}));
  EXPECT_EQ(varied("a=1, 5:6:2"), (Words{"1", "5", "6"}));
  EXPECT_EQ(varied("a=[81,21],{b: 1, c: 2},'x,y'"), (Words{"[81,21]", "{b: 1, c: 2}", "'x,y'"}));
}

TEST(SweepPoints, ADoubtfulVariationIsRefusedWithItsCause) {
  for (const auto& slip : std::vector<Words>{{"a", "KEY="},
                                             {"a=1,,2", "empty"},
                                             {"a=1:2", "2 parts"},
                                             {"a=1:2:0", "number of points"},
                                             {"a=1:2:1", "both ends"},
                                             {"a=x:2:3", "numbers"},
                                             {"a=70:90 kPa:3", "same unit"},
                                             {"a=1:2:1e12", "at most"}}) {
    EXPECT_THAT([&] { varied(slip[0]); }, ThrowsMessage<InputError>(HasSubstr(slip[1])));
  }
  const auto both = [](const char* a, const char* b) {
    return product(parse_variation(a), parse_variation(b));
  };
  EXPECT_THROW(both("a=1,2", "a=3"), InputError);
  EXPECT_THROW(both("outlet.mass_flow=1", "outlet.isentropic_mach=1"), InputError);
  EXPECT_THROW(both("a=0:1:1000", "b=0:1:1000"), InputError);
}

TEST(SweepPoints, ATableReadsTheSameHoweverItWasSaved) {
  for (const char* text :
       {"a,b\n1.5 mm,\"[3,4]\"\n-2 mm,x\n", "\xEF\xBB\xBF# note\r\na [mm];b;\r\n1,5;[3,4];\r\n;;\r\n-2;x;",
        "\"a (mm)\"\tb\n\n\"1,5\"\t[3,4]\n-2\tx\n"}) {
    const SweepPoints points = points_in(text);
    EXPECT_EQ(points.keys, (Words{"a", "b"})) << text;
    EXPECT_EQ(points.values, (std::vector<Words>{{"1.5 mm", "[3,4]"}, {"-2 mm", "x"}})) << text;
  }
  EXPECT_THAT([] { points_in("a,b\n1,2\n1,5,2\n"); }, ThrowsMessage<InputError>(HasSubstr(".csv:3:")));
  EXPECT_THAT([] { points_in("1,2\n3,4\n"); }, ThrowsMessage<InputError>(HasSubstr("name a key")));
  EXPECT_THAT([] { points_in("a,b\n"); }, ThrowsMessage<InputError>(HasSubstr("no points")));
}

TEST(SweepPoints, AnyTextGivesWholePointsOrAnInputError) {
  std::mt19937 random(1);
  const std::string letters = "ab=::,,;[]{}()\"' \t\n\n#0123.-e";
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = "a=";
    for (int n = random() % 16; n > 0; --n) text += letters[random() % letters.size()];
    try {
      const SweepPoints points = trial % 2 == 0 ? parse_variation(text) : points_in(text);
      for (const Words& point : points.values) ASSERT_EQ(point.size(), points.keys.size()) << text;
      ASSERT_EQ(plan_sweep(points, 2).size(), points.values.size()) << text;
    } catch (const InputError& error) {
      EXPECT_STRNE(error.what(), "");
    }
  }
}

TEST(SweepPlan, EveryPointComesOnceAndStartsFromTheNearestBeforeIt) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const int count = 1 + random() % 70;
    const int ranks = 1 + random() % 5;
    std::vector<int> places(count);
    std::iota(places.begin(), places.end(), 0);
    std::shuffle(places.begin(), places.end(), random);
    SweepPoints points{{"a"}, {}};
    for (const int place : places) {
      points.values.push_back(
          {place % 2 == 0 ? fmt::format("{} bar", place) : fmt::format("{}00 kPa", place)});
    }
    std::map<std::size_t, int> rank_of;
    std::vector<int> loads(ranks);
    int cold = 0;
    for (const PlannedPoint& planned : plan_sweep(points, ranks)) {
      if (planned.parent) {
        EXPECT_EQ(std::abs(places[planned.point] - places[*planned.parent]), 1);
        EXPECT_EQ(rank_of.at(*planned.parent), planned.rank);
      }
      EXPECT_TRUE(rank_of.emplace(planned.point, planned.rank).second);
      cold += planned.parent ? 0 : 1;
      ++loads.at(planned.rank);
    }
    EXPECT_EQ(rank_of.size(), count);
    EXPECT_LE(cold, count / 12 + ranks);
    EXPECT_LE(std::ranges::max(loads) - std::ranges::min(loads), 1 + count / 12);
  }
}

TEST(SweepRow, ComesBackFromItsFileBitForBitOrNotAtAll) {
  const SweepRow row{
      .point = 3, .status = "choked", .message = "a \"b\"\n", .figures = {{"mass_flow", 0.1 + 0.2}}};
  const std::string text = sweep_row_json(row);
  const SweepRow back = parse_sweep_row(text).value_or(SweepRow{});
  EXPECT_EQ(back.figures, row.figures);
  EXPECT_EQ(back.message, row.message);
  EXPECT_FALSE(parse_sweep_row(text.substr(0, text.size() / 2)));
  EXPECT_FALSE(parse_sweep_row(std::string(text).replace(text.find("\"format\": 1"), 11, "\"format\": 2")));
}

}  // namespace
}  // namespace bladerow
