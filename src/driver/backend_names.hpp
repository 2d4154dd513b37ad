#pragma once

#include <array>
#include <string>
#include <string_view>

#include "mesh/errors.hpp"
#include "src/driver/solve_case.hpp"

// Backends and precisions as users spell them. The readers throw InputError for any other word.
namespace bladerow {

/// In the order of BackendKind.
inline constexpr std::array<std::string_view, 4> backend_names = {"auto", "cuda", "cpu", "reference"};

inline std::string_view backend_name(BackendKind kind) {
  return backend_names.at(static_cast<std::size_t>(kind));
}

inline std::string_view precision_name(Precision precision) {
  return precision == Precision::single ? "single" : "double";
}

inline BackendKind backend_named(const std::string& name) {
  for (std::size_t n = 0; n < backend_names.size(); ++n) {
    if (backend_names[n] == name) return static_cast<BackendKind>(n);
  }
  throw InputError("There is no backend '" + name + "'. Choose one of: auto, cuda, cpu, reference.");
}

inline Precision precision_named(const std::string& name) {
  if (name == "single") return Precision::single;
  if (name == "double") return Precision::double_;
  throw InputError("There is no precision '" + name + "'. Choose single or double.");
}

}  // namespace bladerow
