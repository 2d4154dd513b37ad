// libFuzzer target: any bytes as the argument of --vary, and as a table of points. Each point must have a
// value for each key.
#include <cstdint>
#include <cstdlib>

#include "io/input/text.hpp"
#include "io/sweep/points.hpp"
#include "mesh/errors.hpp"

namespace {

std::string bytes;

template <class Read>
void check(Read read) {
  try {
    const bladerow::SweepPoints points = read();
    for (const auto& values : points.values) {
      if (values.size() != points.keys.size()) std::abort();
    }
  } catch (const bladerow::InputError&) {
    return;
  }
}

}  // namespace

/// Stands in for the real one, and gives the fuzzer's bytes.
std::string bladerow::input::read_text_file(const std::filesystem::path&) {
  return decode_text(bytes, "points.csv");
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  bytes.assign(data, data + size);
  check([] { return bladerow::parse_variation(bytes); });
  check([] { return bladerow::read_points("points.csv"); });
  return 0;
}
