// libFuzzer target: any bytes as another program's machine, through to the case that `import` writes. The
// first lines pick the reader. An .inf is followed by its three curves, with a NUL before each.
#include <cstdint>

#include "io/case_reader.hpp"
#include "io/import/case_writer.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"

/// Stands in for the real one, so that no made-up path is ever opened.
std::string bladerow::input::read_text_file(const std::filesystem::path& /*file*/) {
  throw InputError("no such file");
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace bladerow;
  using namespace bladerow::foreign;
  const std::string bytes(data, data + size);
  const auto parts = input::split(bytes, '\0');
  std::size_t next = 0;
  const auto open = [&](const std::string& name) {
    return Text{name, input::decode_text(parts[next++ % parts.size()], name)};
  };
  try {
    const Text text = open("machine");
    Machine machine;
    if (format_of(text.contents) == Format::turbogrid) {
      machine = read_turbogrid(text, open, {});
      put_in_order(machine);
    } else {
      machine = read_machine("machine", text);
    }
    parse_case(write_case(machine, "machine").whole_text, "case.yaml");
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
