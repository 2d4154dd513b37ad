#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include "io/case_reader.hpp"
#include "mesh/errors.hpp"

namespace bladerow::test {

using Words = std::vector<std::string>;

/// The message of the InputError that the action throws, or "accepted".
inline std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

inline void expect_words(const std::string& message, const Words& words) {
  for (const std::string& word : words) {
    EXPECT_TRUE(message.find(word) != std::string::npos) << "no '" << word << "' in: " << message;
  }
}

/// A folder of input files that lasts as long as this does.
class InputFolder {
 public:
  InputFolder() {
    std::string name = (std::filesystem::temp_directory_path() / "bladerow-input-XXXXXX").string();
    path_ = mkdtemp(name.data());
  }
  InputFolder(const InputFolder&) = delete;
  InputFolder& operator=(const InputFolder&) = delete;
  ~InputFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

inline const std::string cascade = R"(rows:
  - pitch: 35 mm
    profile: {axial_chord: 40 mm, inlet_angle: 30, exit_angle: -65}
inlet:
  total_pressure: 1.435 bar
  total_temperature: 420
  flow_angle: 30
outlet: {static_pressure: 1 bar}
)";

inline Case parse(const std::string& text, const Words& settings = {}) {
  return parse_case(text, "vane.yaml", settings);
}

inline const std::string rotor = R"(passage: {hub: 200 mm, casing: 250 mm}
rows:
  - blade_count: 36
    rpm: 10000
    profile: {axial_chord: 40 mm, inlet_angle: -60, exit_angle: -45}
inlet: {total_pressure: 1 bar, total_temperature: 15 degC}
outlet: {static_pressure: 1.1 bar}
)";

/// A cambered section of unit chord, from the trailing edge round to it again, on a grid of 1e-6.
inline std::vector<Vec2> cambered_section(int intervals) {
  std::vector<Vec2> points;
  for (int n = 0; n <= intervals; ++n) {
    const double angle = 2 * std::numbers::pi * n / intervals;
    const double x = (1 + std::cos(angle)) / 2;
    const double y = x * (0.6 - x) + 0.1 * std::sin(angle);
    points.push_back({std::round(x * 1e6) / 1e6, std::round(y * 1e6) / 1e6});
  }
  return points;
}

/// A line for each point, from a format of x, y and the point's number.
inline std::string table_of(const std::vector<Vec2>& points, const std::string& format) {
  std::string text;
  int n = 0;
  for (const Vec2 point : points) text += fmt::format(fmt::runtime(format), point.x, point.y, ++n);
  return text;
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace bladerow::test
