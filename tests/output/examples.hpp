#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/solution.hpp"

namespace bladerow::test {

enum class Kind { flat, linear, stage };

/// A small result with a blade and a vortical flow, of a real case with this name for itself and its rows.
/// The stage is annular, and its rotor has a tip gap.
Solution example(Kind kind, const std::string& name = "example");

/// A new folder, removed with all that it holds when this goes.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::filesystem::path operator/(const std::string& name) const { return path / name; }

  std::filesystem::path path;
};

std::string contents(const std::filesystem::path& file);

struct Ran {
  bool succeeded = false;
  std::string output;  ///< both streams
};
Ran run_shell(const std::string& command);
bool has_program(const std::string& name);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace bladerow::test
