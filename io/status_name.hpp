#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "io/solution.hpp"

namespace bladerow {

/// In the order of Status.
inline constexpr std::array<std::string_view, 6> status_names = {"converged", "completed", "not_converged",
                                                                 "choked",    "diverged",  "interrupted"};

inline std::string_view status_name(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

inline std::optional<Status> status_named(std::string_view name) {
  for (std::size_t n = 0; n < status_names.size(); ++n) {
    if (status_names[n] == name) return static_cast<Status>(n);
  }
  return std::nullopt;
}

}  // namespace bladerow
