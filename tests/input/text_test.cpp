#include "io/input/text.hpp"

#include "io/input/readers.hpp"
#include "tests/input/helpers.hpp"

namespace bladerow::test {
namespace {

using input::decode_text;

std::string as_utf16(std::u16string_view text, bool little_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(little_endian ? unit : unit >> 8);
    bytes += static_cast<char>(little_endian ? unit >> 8 : unit);
  }
  return bytes;
}

TEST(Text, EveryUnicodeFormGivesTheSameText) {
  const std::string text = "x [µm]\n−15 °C 翼 😀\n";
  const std::u16string units = u"x [µm]\r\n−15 °C 翼 😀\r\n";
  for (const std::string& bytes :
       {text, "\xEF\xBB\xBF" + text, as_utf16(u"\uFEFF" + units, true), as_utf16(u"\uFEFF" + units, false)}) {
    EXPECT_EQ(decode_text(bytes, "t"), text);
  }
  for (const std::string tiny : {"", "1", "é", "1\n"}) EXPECT_EQ(decode_text(tiny, "t"), tiny);
}

TEST(Text, ALoneWindowsSignIsReadWhereverItStands) {
  const std::vector<std::pair<std::string, std::string>> signs = {
      {"\xB0", "°"}, {"\xB5", "µ"}, {"\xE9", "é"}, {"\xC5", "Å"}};
  for (const auto& [byte, sign] : signs) {
    for (const std::string form : {"@C\n", "15 @", "x [@m]\n1 2\n"}) {
      EXPECT_EQ(decode_text(replaced(form, "@", byte), "t"), replaced(form, "@", sign));
      EXPECT_EQ(input::as_utf8(replaced(form, "@", byte)), replaced(form, "@", sign));
    }
  }
}

TEST(Text, WindowsUnitSignsGiveTheirNumbers) {
  const std::string degree_sign = "\xB0";
  const Case read = parse_case(replaced(rotor, "degC", degree_sign + "C"), "rotor.yaml");
  EXPECT_DOUBLE_EQ(read.inlet.total_temperature, 288.15);
  const auto line = input::parse_annulus_line({decode_text("x [\xB5m];r [\xB5m]\r\n\x96"
                                                           "500000;250000\r\n0;125000",
                                                           "t"),
                                               "t"});
  EXPECT_TRUE(line == (std::vector<Vec2>{{-0.5, 0.25}, {0, 0.125}}));
}

TEST(Text, AFileOfTwoEncodingsKeepsItsNumbersOrIsRefused) {
  const auto line = [](const std::string& bytes) {
    return input::parse_annulus_line({decode_text(bytes, "t"), "t"});
  };
  EXPECT_TRUE(line("# café\n# caf\xE9\n1 2\n3 4\n") == (std::vector<Vec2>{{1, 2}, {3, 4}}));
  expect_words(refusal([&] { line("# caf\xE9\n-2.5 2.5\n−1.5 2.5\n3.5 4.5\n"); }), {"t:3", "not a number"});
  expect_words(refusal([&] { line("\uFEFF1 2\n# 15 \xB0\n3 4\n"); }), {"mixes encodings"});
  expect_words(refusal([&] { line(as_utf16(u"1 2\n3 4\n", true)); }), {"not text", "UTF-8"});
}

TEST(Text, ZerosInsideAFileAreRefused) {
  expect_words(refusal([] { decode_text("1 2\n3 4" + std::string(8, '\0') + "5\n", "t"); }),
               {"t:2", "not text"});
}

TEST(Text, ATablesCommasDoNotCountAsTheCasesValues) {
  std::string rows;
  for (int n = 0; n < 5000; ++n) rows += "      " + std::to_string(n) + ",0.2" + std::string(201, ',') + "\n";
  const std::string passage = "passage:\n  casing: 0.25\n  hub:\n    table: |\n" + rows;
  EXPECT_EQ(refusal([&] { parse_case(passage + rotor.substr(rotor.find("rows:")), "t"); }), "accepted");
}

}  // namespace
}  // namespace bladerow::test
