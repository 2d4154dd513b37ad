// libFuzzer target: any bytes as each kind of table. The last byte picks the reader and its options.
#include <cstdint>

#include "io/input/readers.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace bladerow::input;
  if (size == 0) return 0;
  const unsigned choice = data[size - 1];
  const bool option = (choice & 8U) != 0;
  try {
    TableSource source = {decode_text(std::string(data, data + size - 1), "table"), "table"};
    if ((choice & 16U) != 0) source.length_unit = find_unit("mm");
    if ((choice & 128U) != 0) source.columns = {"span", "x", "y [mm]", "z"};
    std::vector<std::string> warnings;
    switch (choice & 7U) {
      case 0:
        parse_annulus_line(source);
        break;
      case 1:
        parse_measured(source);
        break;
      case 2:
        parse_inlet_profile(source, {.total_pressure = 1e5, .total_temperature = 300}, option, warnings);
        break;
      case 3:
        parse_sections(source, option);
        break;
      default:
        parse_profile(source, option);
    }
  } catch (const bladerow::InputError&) {
    return 0;
  }
  return 0;
}
