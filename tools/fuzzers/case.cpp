// libFuzzer target: any bytes as a case, with a --set after each NUL. What is accepted must resolve to a text
// that is accepted too, and resolves to itself.
#include <cstdint>
#include <cstdlib>

#include "io/case_reader.hpp"
#include "io/input/text.hpp"
#include "mesh/errors.hpp"

/// Stands in for the real one, so that no made-up path is ever opened.
std::string bladerow::input::read_text_file(const std::filesystem::path& file) {
  if (file.extension() == ".dat") return "0 0\n0.04 0.01\n0.04 -0.01\n";
  if (file.extension() == ".csv") return "span,x,r,mach,velocity_ratio\n0,0,0.2,0.5,0\n1,0.1,0.21,0.6,1\n";
  throw InputError("no such file");
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace bladerow;
  const std::string bytes(data, data + size);
  const auto parts = input::split(bytes, '\0');
  std::string resolved;
  try {
    resolved = parse_case(std::string(parts[0]), "case.yaml", {parts.begin() + 1, parts.end()}).resolved_text;
  } catch (const InputError&) {
    return 0;
  }
  if (parse_case(resolved, "other.yaml").resolved_text != resolved) std::abort();
  return 0;
}
