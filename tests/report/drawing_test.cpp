#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "io/plot/canvas.hpp"
#include "io/plot/model.hpp"
#include "io/plot/plot.hpp"
#include "io/plot/scan.hpp"
#include "tests/report/pixels.hpp"

namespace bladerow::plot {
namespace {

TEST(Markup, EscapesAnyBytesToPlainAscii) {
  EXPECT_EQ(escape("<a b='c' d=\"e\">&"), "&lt;a b=&#39;c&#39; d=&quot;e&quot;&gt;&amp;");
  EXPECT_EQ(escape("é€😀"), "&#233;&#8364;&#128512;");
  EXPECT_EQ(escape("\xc0\xbc|\xe2<"),
            "&#192;&#188;|&#226;&lt;");  // an overlong '<', and one hidden after a lead byte
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string bytes(random() % 12, ' ');
    for (char& byte : bytes) byte = static_cast<char>(random());
    for (const char letter : escape(bytes))
      ASSERT_TRUE(letter > 0 && std::string_view("<>\"'").find(letter) == std::string::npos);
  }
  EXPECT_EQ(file_link("javascript:f()#/a b", "<").markup(),
            "<a href=\"./javascript%3Af%28%29%23/a%20b\">&lt;</a>");
}

TEST(Markup, Base64MatchesItsStandard) {
  EXPECT_EQ(base64("foob"), "Zm9vYg==");
  EXPECT_EQ(base64("fooba"), "Zm9vYmE=");
  EXPECT_EQ(base64("foobar"), "Zm9vYmFy");
  EXPECT_EQ(base64("\xff\xfe\xfd"), "//79");
}

double cie_lightness(Colour colour) {
  const auto linear = [](double byte) {
    return byte <= 10 ? byte / 3294.6 : std::pow((byte / 255 + 0.055) / 1.055, 2.4);
  };
  const double y = 0.2126 * linear(colour.red) + 0.7152 * linear(colour.green) + 0.0722 * linear(colour.blue);
  return y > 0.008856 ? 116 * std::cbrt(y) - 16 : 903.3 * y;
}

TEST(Colours, LightnessChangesEvenly) {
  struct Run {
    ColourMap map;
    double from, to;
  };
  for (const auto [map, from, to] : {Run{ColourMap::sequential, 0, 1},
                                     {ColourMap::heat, 0, 1},
                                     {ColourMap::greys, 0, 1},
                                     {ColourMap::diverging, 0, 0.5},
                                     {ColourMap::diverging, 0.5, 1}}) {
    const auto lightness = [&, map = map, from = from, to = to](int n) {
      return cie_lightness(map_colour(map, std::lerp(from, to, n / 12.0)));
    };
    const double mean_step = (lightness(12) - lightness(0)) / 12;
    EXPECT_GT(std::abs(mean_step), 4);
    for (int n = 0; n < 12; ++n)
      EXPECT_NEAR((lightness(n + 1) - lightness(n)) / mean_step, 1, 0.2) << static_cast<int>(map);
  }
}

double number_in(const std::string& label) {
  return label.starts_with("−") ? -std::stod(label.substr(3)) : std::stod(label);
}

TEST(Scales, TickLabelsTellTheTruthAtAnyMagnitude) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> unit(-1, 1);
  for (int trial = 0; trial < 2000; ++trial) {
    const double low = unit(random) * std::pow(10, 12 * unit(random));
    ColourScale scale{.range = {low, low + std::abs(low) * std::pow(10, 8 * unit(random) - 5)}};
    const Range given = scale.range;
    scale.round_off();
    ASSERT_TRUE(scale.bands >= 12 && scale.bands <= 34) << scale.bands;
    ASSERT_TRUE(scale.range.fraction(given.low) > -1e-6 && scale.range.fraction(given.high) < 1 + 1e-6);

    const Ticks ticks = ticks_every(scale.range, round_step(scale.range.size() / 8));
    ASSERT_GE(ticks.values.size(), 3U);
    const double step = ticks.values[1] - ticks.values[0];
    const double factor = step / (number_in(ticks.labels[1]) - number_in(ticks.labels[0]));
    const int exponent = static_cast<int>(std::lround(std::log10(factor)));
    ASSERT_EQ(ticks.factor.empty(), exponent == 0);
    for (std::size_t n = 0; n < ticks.values.size(); ++n) {
      ASSERT_NEAR(number_in(ticks.labels[n]) * std::pow(10, exponent), ticks.values[n], 1e-6 * step);
    }
  }
  EXPECT_EQ(ticks_every({0, 4e7}, 2e7).factor, " ×10⁶");
  EXPECT_EQ(fixed(-1e-9, 3, Signs::typeset), "0.000");
  EXPECT_EQ(significant(-0.67412, 3, Signs::typeset), "−0.674");
}

TEST(Pixels, TrianglesOfAWarpedGridCoverEachPixelOnce) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> jitter(-2, 2);
  std::array<std::array<Vec2, 9>, 9> grid;
  for (int a = 0; a < 9; ++a) {
    for (int b = 0; b < 9; ++b) grid[a][b] = {10 * a - 10 + jitter(random), 10 * b - 10 + jitter(random)};
  }
  std::vector<int> visits(60 * 60);
  for (int a = 0; a < 8; ++a) {
    for (int b = 0; b < 8; ++b) {
      for (const Vec2 corner : {grid[a + 1][b], grid[a][b + 1]}) {
        scan_triangle({grid[a][b], corner, grid[a + 1][b + 1]}, 60, 60,
                      [&](std::size_t pixel, double second, double third) {
                        ++visits[pixel];
                        const Vec2 at =
                            (1 - second - third) * grid[a][b] + second * corner + third * grid[a + 1][b + 1];
                        EXPECT_NEAR(at.x, static_cast<double>(pixel % 60) + 0.5, 1e-9);
                      });
      }
    }
  }
  EXPECT_EQ(std::ranges::count(visits, 1), 60 * 60);
}

TEST(Pixels, ShapesAndLinesTakeTheirOwnAreaOfInk) {
  const auto inked_area = [](const PixelCanvas& canvas) {
    const Image image = test::decode_png(encode_png(canvas.pixels()));
    const double total = std::accumulate(image.bytes.begin(), image.bytes.end(), 0.0);
    return (image.width * image.height - total / (3 * 255)) / (PixelCanvas::scale * PixelCanvas::scale);
  };
  PixelCanvas shape({50, 50});
  shape.fill({{5.3, 4.1}, {45.3, 4.1}, {17.7, 34.1}}, {});
  EXPECT_NEAR(inked_area(shape), 40 * 30 / 2.0, 2);
  PixelCanvas line({50, 50});
  line.clip(Box{{10, 0}, {40, 50}});
  line.line({{-30, -35}, {25, 38.333}, {60, 85}}, {{}, 2});
  EXPECT_NEAR(inked_area(line), 2 * 31.667 / 0.8, 1);  // from x = 10 to y = 50, at a slope of 4 in 3
}

TEST(Model, NearerPartsHideFartherOnesAndLowValuesAreCutAway) {
  const auto square = [](double x, double half) {
    return ModelPart{.points = {{x, -half, -half}, {x, half, -half}, {x, half, half}, {x, -half, half}},
                     .triangles = {{0, 1, 2}, {0, 2, 3}}};
  };
  Model model{.parts = {square(1, 1), square(0, 2)}, .scale = {.range = {0, 1}, .bands = 2}};
  model.parts[0].values = {-0.4, 0.4, 0.4, -0.4};  // leaves its half at greater y, in the first band
  model.parts[1].values = {2, 2, 2, 2};
  const Image image = test::decode_png(model_png(model));
  const auto in_view = [&](int band) { return test::region_of(image, model.scale.colour(band), 2 * 1060); };
  const test::Region near = in_view(0);
  const test::Region far = in_view(1);
  EXPECT_NEAR(near.count / (near.count + far.count), 2.0 / 16, 0.002);
  EXPECT_NEAR(near.x.low, far.x.middle(), 2);  // seen from +x, y runs to the right
  EXPECT_NEAR(far.x.size(), far.y.size(), 2);
}

}  // namespace
}  // namespace bladerow::plot
