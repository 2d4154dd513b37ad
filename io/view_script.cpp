#include "io/view_script.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "io/plot/assets.hpp"

namespace bladerow {
namespace {

/// A Python literal that holds any bytes, and in which none of them is code.
std::string python_bytes(std::string_view text) {
  std::string literal = "b\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = (byte < 128 && std::isalnum(byte) != 0) ||
                       std::string_view(" ./_-").find(letter) != std::string_view::npos;
    literal += plain ? std::string(1, letter) : fmt::format("\\x{:02x}", byte);
  }
  return literal + '"';
}

std::string python_list(const Vec3& vector) {
  return fmt::format("[{:.3f}, {:.3f}, {:.3f}]", vector.x, vector.y, vector.z);
}

}  // namespace

std::string view_script(const ViewRequest& request) {
  std::string drawings;
  for (const std::string& name : request.drawings) {
    drawings += (drawings.empty() ? "" : ", ") + python_bytes(name);
  }
  const auto truth = [](bool value) { return value ? "True" : "False"; };
  const std::initializer_list<std::pair<const char*, std::string>> entries = {
      {"name", python_bytes(request.name)},
      {"folder", python_bytes(request.folder.native())},
      {"solution", python_bytes(request.solution.native())},
      {"drawings", '[' + drawings + ']'},
      {"shifts", fmt::format("[{}]", fmt::join(request.shifts, ", "))},
      {"loss", fmt::format("{:.2g}", request.highest_loss)},
      {"flat", truth(request.flat)},
      {"moving", truth(request.moving)},
      {"friction", truth(request.friction)},
      {"eddies", truth(request.eddies)},
      {"eye", python_list(request.eye)},
      {"up", python_list(request.up)}};
  std::string table = "{\n";
  for (const auto& [key, value] : entries) table += fmt::format("    \"{}\": {},\n", key, value);
  return boost::replace_first_copy(std::string(plot::view_template()), "{}  # filled in by bladerow",
                                   table + '}');
}

}  // namespace bladerow
